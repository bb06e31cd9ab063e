"""What the person typed in a session, cut into sentences, and the turns of phrase that several miners look for."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from daemon.engine import patterns
from daemon.ingest.signals import own_words
from daemon.mining.miner import Scene
from store.steps import Say

MAX_SENTENCE = 240
_MAX_TURN = 4000
_MAX_WORDS = 1200
"""In characters. A longer turn is a brief for one task, of which only the opening is read."""

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
CLAUSE_END = re.compile(r"[,;] (?:and )?|[，、；(]| [-–—]+>? | (?:and then|and|then|but|because|und|et|puis) ")

_ORDERS_NOT = (
    r"(?:^|[,;:.!–—-]\s*|\b(?:please|and|but|just|so|also|no|ok|oh|now|on) )(?:don['’]?t|do not|never|stop|quit|no more"
    r"|(?:you|we) (?:should|must)(?:n['’]?t| not| never)|we (?:don['’]?t|do not|never)|(?:let['’]?s|can we) not)"
    r"(?: ever)?\b|不要|别|禁止|ないで|지 ?마|никогда"
)
FOR_NOW = (
    r"\b(?:(?:for|right|just) now|yet|today|this time|(?:for|at) the moment|for (?:this|that)|until|till|first|here"
    r"|in this (?:branch|pr|case|commit|session|task|one)|on this|this once|anything|erstmal|jetzt|pour l['’]instant"
    r"|por ahora)\b|\bnow\W*$|暂时|这次|先别|先不|今は|今回|まだ"
)


class Turn(NamedTuple):
    at: int
    """Its place in the entries."""
    text: str
    """As it was sent, with whatever was pasted into it."""
    words: str
    sentences: list[str]
    """Each is an exact part of the turn."""
    brief: bool


@lru_cache(maxsize=1)
def turns(scene: Scene) -> list[Turn]:
    return [_turn(at, entry.step.text) for at, entry in enumerate(scene.entries) if type(entry.step) is Say]


def _turn(at: int, text: str) -> Turn:
    text = text[:_MAX_TURN]
    words = own_words(text)
    brief = len(words) > _MAX_WORDS
    words = words[:_MAX_WORDS]
    parts = [part.strip() for part in _SENTENCE_END.split(words)]
    whole = parts[:-1] if brief else parts
    return Turn(at, text, words, [part for part in whole if 1 < len(part) <= MAX_SENTENCE], brief)


def says(pattern: str, text: str) -> bool:
    return bool(_in_any_case(pattern).matching(text))


@cache
def _in_any_case(pattern: str) -> patterns.PatternSet:
    return patterns.PatternSet([f"(?i){pattern}"])


def saying(pattern: str, turn: Turn) -> list[str]:
    """The turn's sentences that match."""
    return [sentence for sentence in turn.sentences if says(pattern, sentence)] if says(pattern, turn.words) else []


def is_named(name: str, text: str) -> bool:
    """Whether the text holds the name as it is, and not inside a longer one."""
    return bool(re.search(rf"(?<![\w/-]){re.escape(name)}(?![\w-])", text, re.ASCII | re.IGNORECASE))


def governed(cue: str, sentence: str, most: int = 4) -> list[str]:
    """The words that a cue such as "don't" governs, as far as the end of its clause."""
    if not (spans := patterns.captures(f"(?i)({cue})", data := sentence.encode())):
        return []
    start, end = spans[0]
    if not data[start:end].isascii():  # Japanese puts the verb first
        return next((clause for clause in CLAUSE_END.split(sentence) if says(cue, clause)), "").split()
    return CLAUSE_END.split(data[end:].decode())[0].split()[:most]


def forbidden(sentence: str) -> str:
    """What the sentence tells the agent not to do. "If we don't have one" tells it nothing."""
    return " ".join(governed(_ORDERS_NOT, sentence))
