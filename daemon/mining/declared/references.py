"""What a directive leaves to the words before it: what "it" stands for, and what "instead" replaces."""

import re
from itertools import takewhile

from daemon.mining.declared import clauses, lazy
from daemon.mining.declared.drafts import NOTHING_NAMED, Draft, UnfitError
from daemon.mining.declared.neighbours import before, permits
from daemon.mining.declared.sentences import Clause, Sentence
from daemon.mining.declared.terms import TERMS

_PRONOUN = lazy.compile(
    r"^(never(?: [a-z -]+?)?) (?:(?:it|them|they)(?: back)?|(?:anything|files) (?:in |under )?(?:there|here|it)"
    r"|(?:this|that|these|those)(?: (?:files?|folders?|director(?:y|ies)|commands?|ones?|flags?|scripts?))?)(?= |,|$)"
    r"|^(never make (?:any )?changes) there"
    r"|^(never (?:edit|modify|touch|commit|hand-edit|run|use))(?=$| by hand| manually| directly$)"
)
# What something comes "from" or is made "by" is its source, and the very thing to use in its place.
_SUBJECT = lazy.compile(
    rf"(?!(?:always )?(?:{clauses.VERBS}|see|never)\b)"
    rf"(?:(?!from |by |with |using |via |through )[a-z',-]+ ){{0,9}}?({TERMS})"
)
_PRODUCT = lazy.compile(
    rf" (?:writes|generates|produces|creates|regenerates|overwrites|owns|manages) (?:the )?({TERMS})$"
)
_RIVAL = lazy.compile(
    r"\b(?:replac\w+|supersed\w+|wraps|calls|runs|unlike|than|over|not|instead of|successor (?:to|of))(?: \w+)? §"
    r"|(?<=\d) (?!is|are|was|will|can|and|or|in|under|like|\w+s\b|\w+ed\b)[a-z-]+(?: [a-z-]+){0,2} /"
)
_SOURCES = lazy.compile(rf"\b(?:from|by|with|using|via|in|under|like) (?:[a-z]+ ){{0,2}}{TERMS}")
_REPLACED = lazy.compile(rf" (?:has )?(?:replace[sd]|supersede[sd]) ({TERMS})")
_RUN_IT = lazy.compile(r"^(always |)(?:run (?:it|this)\b|(?<=always )\b(?=with §f))")
_LOCKED = lazy.compile(r"(?:read-only|off[- ]limits)(?:$|, the )")
_REPLACES = lazy.compile(rf"(?:always )?(?:use|run|prefer|call|import) {TERMS}(?: instead)?")
_GONE = lazy.compile(
    rf"(?:the )?({TERMS})(?: \w+)? (?:is|are|has been|was) (?:now )?(?:deprecated|obsolete|legacy|broken|removed|gone"
    r"|unsupported|not supported|no longer (?:used|supported)|not used)(?: here| in this \w+)?"
)


class References:
    """Those of one section."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self._sentences = sentences

    def resolved(self, at: int, clause: Clause) -> str:
        """With "it" or "this file" replaced by the subject of the nearest clause that has one."""
        if not (pronoun := _PRONOUN.match(clause.words)) or re.match(
            r" (?:with|like) §c", clause.words[pronoun.end() :]
        ):
            return clause.words
        sentence, earlier = self._sentences[at], self._earlier(at, clause)
        verb = pronoun[1] or pronoun[3] or "never edit"
        kinds = "§p|§w" if re.search(r"edit|modify|touch|change|write", verb) else "§"
        for words in [*(other.words for other in reversed(earlier)), *sentence.labels[:2]]:
            if not (subject := _SUBJECT.match(words)):
                continue
            if successor := _REPLACED.match(words, subject.end()):
                subject = successor if not re.search(r" (?:it|this|that)\b", pronoun[0]) else None
            elif (product := _PRODUCT.match(words, subject.end())) or not re.match(kinds, subject[1]):
                subject = product
            elif subject[1][:2] in _SOURCES.sub("", words[subject.end() :]):
                subject = None
            if not subject or permits(words) or _RIVAL.search(words, subject.end()):
                break  # the pronoun may as well stand for something else
            return f"{verb} {subject[1]}{clause.words[pronoun.end() :]}"
        if pronoun[3] == "never commit":
            return clause.words
        raise UnfitError(NOTHING_NAMED)

    def with_subject(self, at: int, clause: Clause) -> str:
        """The order in "`make lint`: run it before you push"."""
        earlier = self._earlier(at, clause)[-1:]
        subject = re.match(r"§c\d+(?!.*§)", earlier[0].words) if earlier else None
        return _RUN_IT.sub(rf"\1run {subject[0]} ", clause.words).replace("  ", " ") if subject else clause.words

    def quote(self, at: int, drafts: list[Draft]) -> str:
        """The sentence, after the one that names what it is about if it does not itself."""
        sentence = self._sentences[at]
        names = [name for draft in drafts for name in draft.names if name]
        if not any(name in sentence.text for name in names):
            previous = [self._sentences[at - 1].passage.text] if sentence.passage.continues else []
            for text in [*previous, *sentence.passage.leads[-1:], self._sentences[0].text]:
                if any(name in text for name in names):
                    return f"{text}{'' if text.endswith(('.', ':', '!')) else ':'} {sentence.text}"
        return sentence.text

    def replaced(self, at: int, clause: Clause) -> str | None:
        """The ban in "X is deprecated. Use Y instead"."""
        earlier = self._earlier(at, clause)[-1:]
        if (
            earlier
            and permits(earlier[0].whole)
            and (denied := re.fullmatch(rf"({TERMS}) (?:is not|isn't|are not)", clause.words))
        ):
            return f"never use {denied[1]}"
        if earlier and _LOCKED.match(clause.words) and (path := re.fullmatch(r"(§p\d+)(?: files)?", earlier[0].whole)):
            return f"never edit {path[1]}"
        if earlier and _REPLACES.fullmatch(clause.words) and (gone := _GONE.fullmatch(earlier[0].whole)):
            return f"never use {gone[1]}"
        return None

    def _earlier(self, at: int, clause: Clause) -> list[Clause]:
        """The clauses before it, from the previous sentence of its paragraph on."""
        return [*before(self._sentences, at), *takewhile(lambda other: other != clause, self._sentences[at].clauses)]
