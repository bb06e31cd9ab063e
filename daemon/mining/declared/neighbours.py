"""What the sentences around a directive add to it: an exception, or a condition."""

import re

from daemon.engine import patterns
from daemon.mining.declared import areas, lazy, limits, samples
from daemon.mining.declared.areas import AREAS
from daemon.mining.declared.drafts import CONDITIONAL, Draft, Limits, UnfitError
from daemon.mining.declared.frames import Frame
from daemon.mining.declared.sentences import Clause, Sentence
from daemon.mining.declared.terms import CODE, COMMAND, PATH, Lexicon, Term, kind_of

MAX_EXCEPTIONS = 10
_VAGUE = "It has an exception that a check cannot tell apart."

_WRAPS = lazy.compile(r"(?!(?:npm|yarn|bun|pnpm|go|cargo|docker) run)(?:[a-z-]+ ){1,2}(?:run|exec)\b")
_WAIVES = lazy.compile(
    r"optional$|(?:you (?:can|may) )?skip (?:it|this|them)\b"
    r"|if you (?:really |absolutely )?(?:must|have to) (?!.*\b(?:use|run|ask|check with)\b)"
)
# A remark beside a directive that holds it to some cases: "(CI only)", "this applies to release branches".
_LIMITS_THE_RULES = (
    r"(?:th(?:is|at|ese)(?: \w+)?|it|the (?:following|below|above|rules?)(?: \w+)?) (?:only )?"
    r"(?:appl(?:y|ies)|holds?|goes for|(?:is|are) (?:only )?(?:meant|relevant)|(?<=rule )is for|(?<=rules )are for)\b"
    r"(?!.*\b(?:all|any|every\w*|whole|entire|too|also|even|both|equally|as well|always|regardless|throughout)\b)"
)
_SCOPES = lazy.compile(_LIMITS_THE_RULES)
_NARROWS = lazy.compile(
    rf"{_LIMITS_THE_RULES}|(?:[a-z-]+ ){{1,3}}(?<!read )only$|(?:but )?(?:at least|sometimes|occasionally)\b"
    r"|(?:production|prod|staging|ci|windows|macos|linux)$|(?:\w+ (?:it|them|this) only|only \w+ (?:it|them|this))\b"
    r"|.*\b(?:a different|another) (?:matter|story)$"
    r"|(?:small|minor|trivial|tiny|quick|temporary|one-off|occasional) .*\b(?:can|may|ok|okay|fine|allowed|need)\b"
)
# What follows a ban and gives some of it back, in words that name no place.
_CONCEDES = lazy.compile(
    r", though$|^(?:however|although|that said)\b|\b(?:one|only) (?:case|time|place) (?:where|when)\b"
    r"|(?<!n't)(?<!not)(?<!never)(?<!rarely)(?<!nothing)(?<!nobody) (?:still )?(?:requires?|needs?) (?:it|them)$"
)
_WARNS = lazy.compile(
    r"\b(?:especially|even|includ\w+|too|also|same|worse?|danger\w*|destr\w+|wipes?|loses?|breaks?)\b"
)
_EXCEPTION = lazy.compile(r"(?i)\W*(?:the )?(?:only |one )?exceptions?\b")
_PERMITS = lazy.compile(
    r"(?:\b(?:is|are)|'s|'re) (?:\w+ ){0,2}(?:fine|ok|okay|allowed|permitted|acceptable|exempt|safe|welcome"
    r"|editable|yours|fair game|right|appropriate)\b"
    r"|\b(?:(?:may|can) (?:still |also )?(?:use|be (?:used|edited|run)|edit|run|call|import|do)|feel free|exceptions?"
    r"|except|unless|(?:does not|doesn't) apply|allowed|only (?:\w+ ){0,3}(?:when|if))\b"
    r"|\b(?:ok|fine|freely)$|^(?:fine|ok) "
)
_DENIES = lazy.compile(r"\b(?:no|not|never|without) (?:\w+ )?(?:except|allowed|permitted|ok|fine|safe|accept)")
_ABOUT_THE_RULE = lazy.compile(
    r"(?:the )?(?:only |one |sole )?except|(?:it|this|that|they|only)\b|.* (?:it|them|this)\b"
)
_OFFERS = lazy.compile(r"(?:always |instead,? |only )?(?:use|run|prefer|call|import|go through)\b|only §|.*\binstead$")
_SOURCE_FILE = lazy.compile(r"\w\.(?:[cm]?[jt]sx?|py|go|rs|rb|php|java|kt|swift|cs|exs?)$")
_SAMPLE_ARGUMENT = lazy.compile(r" (?:-- )?(?:\w+=|[\w.-]+/|\w+\.\w)")
_AREA = lazy.compile(rf"(?<![\w§]){AREAS}(?!\w| (?:files? )?(?:that|which|with|whose)\b)")
_ON_REQUEST = lazy.compile(rf"\b(?:if|when|with|after|unless) .*\b{limits.ASKING}")


class Neighbours:
    """Those of one section."""

    def __init__(self, sentences: list[Sentence], lexicon: Lexicon) -> None:
        self._sentences, self._lexicon = sentences, lexicon
        self._exceptions = [at for at, sentence in enumerate(sentences) if _EXCEPTION.match(sentence.text)]
        said = [(at, clause) for at, sentence in enumerate(sentences) for clause in sentence.clauses]
        self._scoped_from = next(
            (at for at, clause in said if _SCOPES.match(clause.whole) and not sentences[at].passage.continues),
            len(sentences),
        )
        offered = (term for _, clause in said if not clause.is_ban for term in lexicon.terms(clause.words))
        self._wrapped = {_inner(term.text): term for term in offered if _WRAPS.match(term.text)}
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
        sentence, previous = self._sentences[at], before(self._sentences, at)
        given = Limits(likely=list(sentence.frame.likely))
        own = {term.text for term in self._lexicon.terms(clause.words)} if clause.is_ban else set()
        if at > self._scoped_from:
            raise UnfitError(CONDITIONAL)
        earlier = [other.whole for other in previous]
        for words in self._near(at, clause):
            if (_SCOPES if words in earlier else _NARROWS).match(words) and not self._is_told_apart(words):
                raise UnfitError(CONDITIONAL)
            if clause.is_ban and words not in earlier and _CONCEDES.search(words) and not permits(words):
                raise UnfitError(_VAGUE)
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
            if not _WARNS.search(words):
                self._spare_parts(own, self._lexicon.terms(words), given)
        given.allowed += [self._wrapped[inner] for inner in map(_inner, sorted(own)) if inner in self._wrapped]
        named = self._lexicon.terms(" ".join([*(other.words for other in sentence.clauses), *sentence.labels]))
        given.topic = [Term(COMMAND, term.text.split(" -")[0]) for term in named if term.kind == COMMAND]
        unbanned = [other.whole for other in [*previous, *sentence.clauses] if not other.is_ban]
        around = self._lexicon.terms(" ".join(unbanned))
        given.mentioned = [areas.of_path(term.text) for term in around if term.kind == PATH]
        said = f"{sentence.text} {self._sentences[at - 1].text}" if previous else sentence.text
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

    @staticmethod
    def _spare_parts(banned: set[str], named: list[Term], given: Limits) -> None:
        """A file inside a banned folder, or a longer form of a banned command, is named to be used."""
        for term in named:
            if term.kind == PATH and any(text[-1:] == "/" and _extends(term.text, text) for text in banned):
                given.outside.append(areas.of_path(term.text))
            elif term.kind == PATH and _SOURCE_FILE.search(term.text) and CODE in map(kind_of, banned):
                given.allowed.append(term)
            elif term.kind == COMMAND and (base := next((t for t in banned if _extends(term.text, f"{t} ")), "")):
                given.allowed.append(term)
                given.bare |= bool(_SAMPLE_ARGUMENT.match(term.text, len(base)))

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

    def _spared(self, words: str) -> list[areas.Area]:
        """A language's name is too often a passing word: "small fixes can go without"."""
        return [area for area in self._places(words) if not area.is_file_type or "`" in area.name]

    def _is_told_apart(self, words: str) -> bool:
        """Whether a permission names a place, a request or a flag that a check can see."""
        return bool(self._spared(words) or _ON_REQUEST.search(words) or "§f" in words)

    def _except(self, words: str, given: Limits) -> None:
        terms = self._lexicon.terms(words)
        given.allowed += [term for term in terms if term.kind != PATH]
        places = self._places(words)
        given.outside += self._spared(words)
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


def _extends(text: str, start: str) -> bool:
    return text.startswith(start) and text != start


def _inner(command: str) -> str:
    """Without its wrapper, so that two ways to start one command compare equal."""
    return _WRAPS.sub("", command, 1).strip().replace("python3", "python")


def _stands_apart(words: str) -> bool:
    """A permission in the next paragraph or list item, where "unless" and "except" are about that one's own rule."""
    return permits(words) and not re.search(r".\b(?:unless|except|only)\b", words)
