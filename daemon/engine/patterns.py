"""Patterns that run in linear time, through RE2. `^` and `$` match at each line."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import re2

MAX_LENGTH = 2000
MAX_INSTRUCTIONS = 100_000

_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_OPTIONS.max_mem = 32 << 20

# RE2 either refuses these with an obscure reason, or takes them and means something else.
_PITFALLS = [
    (r"\(\?<?[=!]", "lookaround cannot run in linear time. Put the exception in the matching _not_ field"),
    (r"\\[1-9]|\(\?P=", "a backreference cannot run in linear time. Spell out the alternatives"),
    (r"\\Z", r"write \z for the end of the text"),
    (r"\\u[0-9a-fA-F]{4}", r"write the character itself, or \x{XXXX}"),
    (r"\{,\d+\}", "write {0,N} instead of {,N}"),
    (r"\\b[^\x00-\x7f]|[^\x00-\x7f]\\b", r"\b knows only ASCII letters. Write (^|\PL) and (\PL|$) instead"),
    (r"\x08", r"it holds a backspace. Write \\b in JSON, or use 'single quotes' in TOML"),
]


def problem(pattern: str) -> str | None:
    """Why the pattern cannot be used, and what to write instead."""
    if not 0 < len(pattern) <= MAX_LENGTH:
        return f"a pattern has 1 to {MAX_LENGTH} characters"
    unescaped = re.sub(r"\\[\\({]", "_", pattern)
    for pitfall, remedy in _PITFALLS:
        if re.search(pitfall, unescaped):
            return remedy
    try:
        if _compiled(pattern).programsize > MAX_INSTRUCTIONS:
            return "it is too large once its repeats are spelled out. Write + or * for a long repeat"
    except re2.error as error:
        return f"not a valid pattern ({error.args[0].decode(errors='replace')}). See RE2's syntax"
    return None


@lru_cache(maxsize=4096)
def _compiled(pattern: str) -> Any:
    return re2.compile(f"(?m){pattern}".encode(), _OPTIONS)


def found(pattern: str, text: str) -> bool:
    return bool(_alone(pattern).matching(text))  # a set skips the costly search for the match's place


@lru_cache(maxsize=4096)
def _alone(pattern: str) -> "PatternSet":
    return PatternSet([pattern])


def line_with(pattern: str, text: str) -> str | None:
    """The line on which the first match starts."""
    data = text.encode()
    if (match := _compiled(pattern).search(data)) is None:
        return None
    start = match.start() + len(match[0]) - len(match[0].lstrip())
    return data[data.rfind(b"\n", 0, start) + 1 :].partition(b"\n")[0].decode()


def captures(pattern: str, data: bytes) -> list[tuple[int, int]]:
    """The span of the group that took part in each match. A match in which none did is left out."""
    return [match.span(match.lastindex) for match in _compiled(pattern).finditer(data) if match.lastindex]


class PatternSet:
    """Many patterns, tried in one pass."""

    def __init__(self, patterns: Iterable[str], *, at_start: bool = False) -> None:
        self._parts = _compile_set(list(dict.fromkeys(patterns)), at_start)

    def matching(self, text: str) -> list[str]:
        data, hits = text.encode(), []
        for match, patterns in self._parts:
            if indexes := match(data):
                hits += [patterns[index] for index in sorted(indexes)]
        return hits


def _compile_set(patterns: list[str], at_start: bool) -> list[tuple[Any, list[str]]]:
    if not patterns:
        return []
    compiled = re2.Set.MatchSet(_OPTIONS) if at_start else re2.Set.SearchSet(_OPTIONS)
    try:
        for pattern in patterns:
            compiled.Add(f"(?m){pattern}")
        compiled.Compile()
    except re2.error:  # too big for one automaton
        if len(patterns) == 1:
            alone = _compiled(patterns[0]).match if at_start else _compiled(patterns[0]).search
            return [(lambda data: alone(data) and [0], patterns)]
        half = len(patterns) // 2
        return _compile_set(patterns[:half], at_start) + _compile_set(patterns[half:], at_start)
    return [(compiled.Match, patterns)]
