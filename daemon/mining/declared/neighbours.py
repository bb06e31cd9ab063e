"""What the sentences around a directive add to it: exceptions, a condition, and what "it" stands for."""

import re
from itertools import takewhile

from daemon.engine import patterns
from daemon.mining.declared import areas, clauses, limits, samples
from daemon.mining.declared.areas import AREAS
from daemon.mining.declared.drafts import NOTHING_NAMED, Draft, Limits, UnfitError
from daemon.mining.declared.frames import Frame
from daemon.mining.declared.sentences import Clause, Sentence
from daemon.mining.declared.terms import COMMAND, PATH, TERMS, Lexicon, Term

MAX_EXCEPTIONS = 10

_PRONOUN = re.compile(
    r"^(never(?: [a-z -]+?)?) (?:(?:it|them|they)(?: back)?|(?:anything|files) (?:in |under )?(?:there|here|it)"
    r"|(?:this|that|these|those)(?: (?:files?|folders?|director(?:y|ies)|commands?|ones?|flags?|scripts?))?)(?= |,|$)"
    r"|^(never make (?:any )?changes) there"
    r"|^(never (?:edit|modify|touch|commit|hand-edit|run|use))(?=$| by hand| manually| directly$)"
)
# What something comes "from" or is made "by" is its source, and the very thing to use in its place.
_SUBJECT = re.compile(
    rf"(?!(?:always )?(?:{clauses.VERBS}|see|never)\b)"
    rf"(?:(?!from |by |with |using |via |through )[a-z',-]+ ){{0,9}}?({TERMS})"
)
_PRODUCT = re.compile(
    rf" (?:writes|generates|produces|creates|regenerates|overwrites|owns|manages) (?:the )?({TERMS})$"
)
_RIVAL = re.compile(
    r"\b(?:replac\w+|supersed\w+|wraps|calls|runs|unlike|than|over|not|instead of|successor (?:to|of))(?: \w+)? §"
    r"|(?<=\d) (?!is|are|was|will|can|and|or|in|under|like|\w+s\b|\w+ed\b)[a-z-]+(?: [a-z-]+){0,2} /"
)
_RUN_IT = re.compile(r"^(always |)(?:run (?:it|this)\b|(?<=always )\b(?=with §f))")
_LOCKED = re.compile(r"(?:read-only|off[- ]limits)(?:$|, the )")
_WRAPS = re.compile(r"(?!(?:npm|yarn|bun|pnpm|go|cargo|docker) run)(?:[a-z-]+ ){1,2}(?:run|exec)\b")
_REPLACED = re.compile(rf" (?:has )?(?:replace[sd]|supersede[sd]) ({TERMS})")
_REPLACES = re.compile(rf"(?:always )?(?:use|run|prefer|call|import) {TERMS}(?: instead)?")
_GONE = re.compile(
    rf"(?:the )?({TERMS})(?: \w+)? (?:is|are|has been|was) (?:now )?(?:deprecated|obsolete|legacy|broken|removed|gone"
    r"|unsupported|not supported|no longer (?:used|supported)|not used)(?: here| in this \w+)?"
)
_EXCEPTION = re.compile(r"(?i)\W*(?:the )?(?:only |one )?exceptions?\b")
_PERMITS = re.compile(
    r"(?:\b(?:is|are)|'s|'re) (?:\w+ ){0,2}(?:fine|ok|okay|allowed|permitted|acceptable|exempt|safe|welcome"
    r"|editable|right|appropriate)\b"
    r"|\b(?:(?:may|can) (?:still |also )?(?:use|be (?:used|edited|run)|edit|run|call|import|do)|feel free|exceptions?"
    r"|except|unless|(?:does not|doesn't) apply|allowed|only (?:\w+ ){0,3}(?:when|if))\b|\b(?:ok|fine)$|^(?:fine|ok) "
)
_DENIES = re.compile(r"\b(?:no|not|never|without) (?:\w+ )?(?:except|allowed|permitted|ok|fine|safe|accept)")
_ABOUT_THE_RULE = re.compile(r"(?:the )?(?:only |one |sole )?except|(?:it|this|that|they|only)\b|.* (?:it|them|this)\b")
_OFFERS = re.compile(r"(?:always |instead,? |only )?(?:use|run|prefer|call|import|go through)\b|only §|.*\binstead$")
_AREA = re.compile(rf"(?<![\w§]){AREAS}(?!\w| (?:files? )?(?:that|which|with|whose)\b)")
_ON_REQUEST = re.compile(rf"\b(?:if|when|with|after|unless) .*\b{limits.ASKING}")


class Neighbours:
    """Those of one section."""

    def __init__(self, sentences: list[Sentence], lexicon: Lexicon) -> None:
        self._sentences, self._lexicon = sentences, lexicon
        self._exceptions = [at for at, sentence in enumerate(sentences) if _EXCEPTION.match(sentence.text)]
        self._prescribed: dict[str, str] = {}
        for sentence in sentences:
            if sentence.passage.blocks and (place := sentence.frame.opening).startswith("in "):
                lines = samples.shown(sentence.passage)
                self._prescribed[place] = "\n".join([self._prescribed.get(place, ""), *lines.right, *lines.unmarked])

    def follows_a_condition(self, at: int) -> bool:
        return any(Frame().under(clause.opening).conditional for clause in self._before(at)[:1] if clause.opening)

    def limits(self, at: int, clause: Clause) -> Limits:
        if len(self._exceptions) + len(self._prescribed) > MAX_EXCEPTIONS:
            raise UnfitError(f"Its section has more than {MAX_EXCEPTIONS} exceptions. Split the section.")
        sentence = self._sentences[at]
        given = Limits(likely=list(sentence.frame.likely))
        for words in self._near(at, clause):
            if _permits(words):
                self._except(words, given)
            elif _OFFERS.match(words):
                given.allowed += self._lexicon.terms(words)
            else:  # a wrapper that is named beside a ban is how the banned program should be started
                given.allowed += [term for term in self._lexicon.terms(words) if _WRAPS.match(term.text)]
        named = self._lexicon.terms(" ".join([*(other.words for other in sentence.clauses), *sentence.labels]))
        given.topic = [Term(COMMAND, term.text.split(" -")[0]) for term in named if term.kind == COMMAND]
        before = self._lexicon.terms(
            " ".join(other.whole for other in [*self._before(at), *sentence.clauses] if not other.is_ban)
        )
        given.mentioned = [areas.of_path(term.text) for term in before if term.kind == PATH]
        said = " ".join([sentence.text, *(self._sentences[at - 1].text for _ in self._before(at)[:1])])
        given.about_branch = (
            branch[0] if (branch := re.search(r"\b(?:main|master|develop|trunk)\b(?!\.\w)", said)) else ""
        )
        return given

    def resolved(self, at: int, clause: Clause) -> str:
        """With "it" or "this file" replaced by the subject of the nearest clause that has one."""
        if not (pronoun := _PRONOUN.match(clause.words)) or re.match(
            r" (?:with|like) §c", clause.words[pronoun.end() :]
        ):
            return clause.words
        sentence = self._sentences[at]
        earlier = [*self._before(at), *takewhile(lambda other: other != clause, sentence.clauses)]
        verb = pronoun[1] or pronoun[3] or "never edit"
        kinds = "§p|§w" if re.search(r"edit|modify|touch|change|write", verb) else "§"
        for words in [*(other.words for other in reversed(earlier)), *sentence.labels[:2]]:
            if not (subject := _SUBJECT.match(words)):
                continue
            if successor := _REPLACED.match(words, subject.end()):
                subject = successor if not re.search(r" (?:it|this|that)\b", pronoun[0]) else None
            elif not re.match(kinds, subject[1]):
                subject = _PRODUCT.match(words, subject.end())
            if not subject or _permits(words) or _RIVAL.search(words, subject.end()):
                break  # the pronoun may as well stand for something else
            return f"{verb} {subject[1]}{clause.words[pronoun.end() :]}"
        if pronoun[3] == "never commit":
            return clause.words
        raise UnfitError(NOTHING_NAMED)

    def with_subject(self, at: int, clause: Clause) -> str:
        """The order in "`make lint`: run it before you push"."""
        earlier = [*self._before(at), *takewhile(lambda other: other != clause, self._sentences[at].clauses)][-1:]
        subject = re.match(r"§c\d+(?!.*§)", earlier[0].words) if earlier else None
        return _RUN_IT.sub(rf"\1run {subject[0]} ", clause.words).replace("  ", " ") if subject else clause.words

    def quote(self, at: int, drafts: list[Draft]) -> str:
        """The sentence, after the one that names what it is about if it does not itself."""
        sentence = self._sentences[at]
        names = [name for draft in drafts for name in draft.names if name]
        if not any(name in sentence.text for name in names):
            before = [self._sentences[at - 1].passage.text] if sentence.passage.continues else []
            for text in [*before, *sentence.passage.leads[-1:], self._sentences[0].text]:
                if any(name in text for name in names):
                    return f"{text}{'' if text.endswith(('.', ':', '!')) else ':'} {sentence.text}"
        return sentence.text

    def replaced(self, at: int, clause: Clause) -> str | None:
        """The ban in "X is deprecated. Use Y instead"."""
        sentence = self._sentences[at]
        earlier = [*self._before(at), *sentence.clauses[: sentence.clauses.index(clause)]][-1:]
        if (
            earlier
            and _permits(earlier[0].whole)
            and (denied := re.fullmatch(rf"({TERMS}) (?:is not|isn't|are not)", clause.words))
        ):
            return f"never use {denied[1]}"
        if earlier and _LOCKED.match(clause.words) and (path := re.fullmatch(r"(§p\d+)(?: files)?", earlier[0].whole)):
            return f"never edit {path[1]}"
        if earlier and _REPLACES.fullmatch(clause.words) and (gone := _GONE.fullmatch(earlier[0].whole)):
            return f"never use {gone[1]}"
        return None

    def spare_what_is_prescribed(self, draft: Draft) -> Draft:
        """The same section may show the banned code as the right way for another folder."""
        matcher = draft.body.get("matcher", {})
        if not (banned := matcher.get("content_rx")) or matcher.get("content_not_rx"):
            return draft
        for place, sample in self._prescribed.items():
            if patterns.found(banned, sample):
                spared = [matcher.get("path_not_rx"), areas.either(areas.named(place, self._lexicon))]
                matcher["path_not_rx"] = "|".join(filter(None, spared))
        return draft

    def _before(self, at: int) -> list[Clause]:
        return self._sentences[at - 1].clauses if self._sentences[at].passage.continues else []

    def _near(self, at: int, clause: Clause) -> list[str]:
        sentence = self._sentences[at]
        near = [other for other in sentence.clauses if other is not clause]
        near += [other for other in self._before(at) if not _permits(other.whole)]
        is_joined = True
        for distance, other in enumerate(self._sentences[at + 1 : at + 4]):
            is_joined = is_joined and (other.passage.continues or sentence.passage.text in other.passage.leads[-1:])
            near += [said for said in other.clauses if is_joined or (not distance and _stands_apart(said.whole))]
        words = [other.whole for other in near if not other.is_ban and other.words != "exception"]
        for start in (start for start in self._exceptions if start != at):
            told = [s for s in self._sentences[start : start + 2] if s.passage.continues or s is self._sentences[start]]
            whole = (said.whole for other in told for said in other.clauses if said.words != "exception")
            words.append(" ".join(["except", *whole]))
        return words

    def _except(self, words: str, given: Limits) -> None:
        terms = self._lexicon.terms(words)
        given.allowed += [term for term in terms if term.kind != PATH]
        phrases = _AREA.findall(re.sub(r"§[^p]\d+", "_", words))
        places = [area for phrase in phrases for area in areas.named(phrase, self._lexicon)]
        given.outside += [area for area in places if not area.is_file_type or "`" in area.name]
        has_condition = re.search(r"\b(?:if|when|unless)\b", words)
        is_vague = "unless" in words or (not places and _ABOUT_THE_RULE.match(words) and (has_condition or not terms))
        names_the_exception = any(term.kind not in (PATH, COMMAND) for term in terms[1:])
        if _ON_REQUEST.search(words):
            given.unless_asked = True
        elif is_vague and not names_the_exception:
            raise UnfitError("It has an exception that a check cannot tell apart.")


def _permits(words: str) -> bool:
    return bool(_PERMITS.search(words)) and not _DENIES.search(words)


def _stands_apart(words: str) -> bool:
    """A permission in the next paragraph or list item, where "unless" and "except" are about that one's own rule."""
    return _permits(words) and not re.search(r".\b(?:unless|except|only)\b", words)
