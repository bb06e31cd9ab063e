"""Is a person's turn a correction, and does it state a lasting standard? By keywords and what came just before."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from daemon.ingest.signals.pasted import own_words
from store.sessions import Entry
from store.steps import Interrupt, Reply, Say

__all__ = ["VERSION", "Flags", "own_words", "states_standard", "turns"]

VERSION = "1"
_OPENING = 400

_CORRECTION = re.compile(
    r"^\W*(?:no(?! (?:worries|problem|rush|need))|nope|nah|wait|stop|hold on|hang on|actually|but|hmm+|ugh|why)\b"
    r"|\b(?:don['’]?t|do not|never|instead|revert|undo|wrong|incorrect|not what|i (?:said|told|asked|meant)"
    r"|you (?:forgot|missed|didn['’]?t|did not|broke|should|shouldn['’]?t|haven['’]?t)|why (?:did|are|do) (?:you|we)"
    r"|still (?:fail|not|see|get|broken|do)\w*|(?:is|are) failing|fails|(?:doesn['’]?t|does not|didn['’]?t) work"
    r"|shouldn['’]?t|failed|fail|errors?)\b|不要|不对|错了|違う|やめて"
)
_STANDARD = re.compile(
    r"\b(?:always|never|from now on|in (?:the )?future|going forward|every time|as a rule"
    r"|by default|remember (?:to|that))\b"
    r"|以后|总是|今後|必ず"
)


class Flags(NamedTuple):
    correction: bool
    standard: bool


def states_standard(sentence: str) -> bool:
    return bool(_STANDARD.search(sentence.lower()))


def turns(entries: list[Entry]) -> Iterator[tuple[Entry, Flags]]:
    """Each of the person's turns, copied ones included."""
    stopped = False
    for entry in entries:
        step = entry.step
        if isinstance(step, Say):
            opening = step.text[:_OPENING].lower()
            correction = stopped or bool(_CORRECTION.search(opening))
            yield entry, Flags(correction, bool(_STANDARD.search(opening)))
            stopped = False
        elif isinstance(step, Interrupt) or (entry.result and entry.result.status == "rejected"):
            stopped = True
        elif isinstance(step, Reply):
            stopped = False
