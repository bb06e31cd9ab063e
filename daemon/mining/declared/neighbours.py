"""What the sentences around a directive add to it: an exception, or a condition."""

import re

from daemon.engine import patterns
from daemon.mining.declared import areas, limits, samples
from daemon.mining.declared.areas import AREAS
from daemon.mining.declared.drafts import Draft, Limits, UnfitError
from daemon.mining.declared.frames import Frame
from daemon.mining.declared.sentences import Clause, Sentence
from daemon.mining.declared.terms import COMMAND, PATH, Lexicon, Term

MAX_EXCEPTIONS = 10
_VAGUE = "It has an exception that a check cannot tell apart."

_WRAPS = re.compile(r"(?!(?:npm|yarn|bun|pnpm|go|cargo|docker) run)(?:[a-z-]+ ){1,2}(?:run|exec)\b")
_WAIVES = re.compile(
    r"optional$|(?:you (?:can|may) )?skip (?:it|this|them)\b"
    r"|if you (?:really |absolutely )?(?:must|have to) (?!.*\b(?:use|run|ask|check with)\b)"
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
        return any(
            Frame().under(clause.opening).conditional for clause in before(self._sentences, at)[:1] if clause.opening
        )

    def limits(self, at: int, clause: Clause) -> Limits:
        if len(self._exceptions) + len(self._prescribed) > MAX_EXCEPTIONS:
            raise UnfitError(f"Its section has more than {MAX_EXCEPTIONS} exceptions. Split the section.")
        sentence = self._sentences[at]
        given = Limits(likely=list(sentence.frame.likely))
        own = {term.text for term in self._lexicon.terms(clause.words)} if clause.is_ban else set()
        for words in self._near(at, clause):
            is_offered = permits(words) or re.match(r"(?:for|in) .* use §", words)
            takes_it_back = is_offered and any(term.text in own for term in self._lexicon.terms(words))
            if _WAIVES.match(words) or (takes_it_back and not (permits(words) and self._is_told_apart(words))):
                raise UnfitError(_VAGUE)
            if permits(words):
                self._except(words, given)
            elif _OFFERS.match(words):
                given.allowed += self._lexicon.terms(words)
            else:  # a wrapper that is named beside a ban is how the banned program should be started
                given.allowed += [term for term in self._lexicon.terms(words) if _WRAPS.match(term.text)]
        named = self._lexicon.terms(" ".join([*(other.words for other in sentence.clauses), *sentence.labels]))
        given.topic = [Term(COMMAND, term.text.split(" -")[0]) for term in named if term.kind == COMMAND]
        around = self._lexicon.terms(
            " ".join(other.whole for other in [*before(self._sentences, at), *sentence.clauses] if not other.is_ban)
        )
        given.mentioned = [areas.of_path(term.text) for term in around if term.kind == PATH]
        said = " ".join([sentence.text, *(self._sentences[at - 1].text for _ in before(self._sentences, at)[:1])])
        given.about_branch = (
            branch[0] if (branch := re.search(r"\b(?:main|master|develop|trunk)\b(?!\.\w)", said)) else ""
        )
        return given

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

    def _near(self, at: int, clause: Clause) -> list[str]:
        sentence = self._sentences[at]
        near = [other for other in sentence.clauses if other is not clause]
        near += [other for other in before(self._sentences, at) if not permits(other.whole)]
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

    def _places(self, words: str) -> list[areas.Area]:
        phrases = _AREA.findall(re.sub(r"§[^p]\d+", "_", words))
        return [area for phrase in phrases for area in areas.named(phrase, self._lexicon)]

    def _is_told_apart(self, words: str) -> bool:
        """Whether a permission names a place, a request or a flag that a check can see."""
        return bool(self._places(words) or _ON_REQUEST.search(words) or "§f" in words)

    def _except(self, words: str, given: Limits) -> None:
        terms = self._lexicon.terms(words)
        given.allowed += [term for term in terms if term.kind != PATH]
        places = self._places(words)
        given.outside += [area for area in places if not area.is_file_type or "`" in area.name]
        has_condition = re.search(r"\b(?:if|when|unless)\b", words)
        is_vague = "unless" in words or (not places and _ABOUT_THE_RULE.match(words) and (has_condition or not terms))
        names_the_exception = any(term.kind not in (PATH, COMMAND) for term in terms[1:])
        if _ON_REQUEST.search(words):
            given.unless_asked = True
        elif is_vague and not names_the_exception:
            raise UnfitError(_VAGUE)


def before(sentences: list[Sentence], at: int) -> list[Clause]:
    """The clauses of the sentence before it in its paragraph."""
    return sentences[at - 1].clauses if sentences[at].passage.continues else []


def permits(words: str) -> bool:
    return bool(_PERMITS.search(words)) and not _DENIES.search(words)


def _stands_apart(words: str) -> bool:
    """A permission in the next paragraph or list item, where "unless" and "except" are about that one's own rule."""
    return permits(words) and not re.search(r".\b(?:unless|except|only)\b", words)
