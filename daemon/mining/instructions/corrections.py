"""The sentence whose obeying makes a command fail, and what it should say."""

import re
import shlex
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import takewhile

from daemon.engine import programs, shell
from daemon.mining.check import Declaration, Prescription

_SEPARATOR = re.compile(r" ?(?:&&|\|\|?|;) ")
_SAMPLE = re.compile(r"(?!-).*[<\[{/.'\"]|[A-Z_]+$")


def of(prescriptions: Iterable[Prescription], failed: str, repair: str) -> tuple[Declaration, str] | None:
    """Given a command that fails and the one that then worked, the sentence that comes closest to giving the first."""
    if not (changed := _changed(failed, repair)):
        return None
    found = [(length, each.sentence, text) for each in prescriptions for length, text in _corrected(each, *changed)]
    return max(found, key=lambda each: each[0])[1:] if found else None


def _changed(failed: str, repair: str) -> tuple[list[str], list[str]] | None:
    """The simple command that the repair changed, before and after."""
    before, after = (
        [c.source.words for c in shell.parse(text, programs.wrappers()).commands if c.argvs]
        for text in (failed, repair)
    )
    pairs = [(bad, good) for bad in before[:20] if bad not in after for good in after[:20] if good not in before]
    return max(pairs, key=lambda pair: SequenceMatcher(None, pair[0][:40], pair[1][:40]).ratio(), default=None)


def _corrected(given: Prescription, bad: list[str], good: list[str]) -> Iterator[tuple[int, str]]:
    """Each rewording, with how many words of the failing command the sentence gave."""
    text, prefix = given.sentence.text, given.prefix.split()
    if prefix and _shared(prefix, bad) == len(prefix) < len(bad) and _shared(bad, good) <= len(prefix):
        failing, program = " ".join(bad[: len(prefix) + 1]), bad[len(prefix)]
        rest = f"except `{program}`: `{failing}` fails, so run `{' '.join(good[:3])}`."
        yield len(prefix) + 1, f"{text.rstrip('.: ')}, {rest}"
    for command in (part for line in given.commands for part in _SEPARATOR.split(line)):
        named = command.split()
        if fixed := _with_new_start(named, bad, good) or _with_new_flags(named, bad, good):
            spelled = " ".join(fixed).removesuffix(" --").replace("\\", r"\\")
            reworded = re.sub(rf"(?<![\w-]){re.escape(command)}(?![\w-])(?! -)", spelled, text)
            if reworded != text:
                yield len(set(named).intersection(bad)), reworded


def _with_new_start(named: list[str], bad: list[str], good: list[str]) -> list[str] | None:
    """If the repair changed the part that was given, and not just what the agent put after it."""
    given = _shared([word.strip("'\"") for word in named], bad)
    own = bad[given:]
    if not given or _shared(bad, good) >= given or not all(map(_SAMPLE.match, named[given:])):
        return None
    if _shared(own[::-1], good[::-1]) < len(own) or len(good) == len(own):
        return None
    return [*map(_spelled, good[: len(good) - len(own)]), *named[given:]]


def _with_new_flags(named: list[str], bad: list[str], good: list[str]) -> list[str] | None:
    """If the repair dropped or replaced a flag that was given, wherever the agent put it."""
    start = list(takewhile(lambda word: word[0] != "-", named[1:]))
    start = [named[0], *takewhile(lambda word: not _SAMPLE.match(word), start)]
    if _shared(start, bad) < len(start) or _shared(start, good) < len(start):
        return None
    for _, first, last, new_first, new_last in SequenceMatcher(None, bad[:40], good[:40]).get_opcodes():
        lost, gained = bad[first:last], good[new_first:new_last]
        lost = lost[1:] if lost[:1] == ["--"] else lost
        at = next((at for at in range(len(named)) if named[at : at + len(lost)] == lost), 0)
        if lost and at and lost[0][:1] == "-" and lost[0] not in good:
            flags = gained if gained and gained[0][:1] == "-" else []
            return [*named[:at], *map(_spelled, flags), *named[at + len(lost) :]]
    return None


def _shared(ours: list[str], theirs: list[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(ours, theirs, strict=False))))


def _spelled(word: str) -> str:
    return shlex.quote(word) if " " in word else word
