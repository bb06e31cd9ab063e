"""The words that a text must hold for a rule to care about it, so that most calls need no parsing.

It may let too much through, but never too little.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from re import _parser  # type: ignore[attr-defined]
from typing import TYPE_CHECKING, Any

from daemon.engine import writes
from daemon.engine.patterns import PatternSet
from daemon.engine.specs import Spec

if TYPE_CHECKING:
    from daemon.engine.schema import Matcher

Needs = list[frozenset[str]]
"""All the words of any one set."""

ANYTHING: Needs = [frozenset()]
_MOST_SETS = 48
_SMALL_CLASS = 3
_WORD = re.compile(r"[!#-&(-\[\]-~]+")  # ASCII, less spaces, quotes and backslashes


def words(text: str) -> frozenset[str]:
    return frozenset(map(str.lower, _WORD.findall(text)))


def both(first: Needs, second: Needs) -> Needs:
    if len(first) * len(second) > _MOST_SETS:
        return first if first != ANYTHING else second
    return [one | other for one in first for other in second]


def of_command(matcher: "Matcher") -> Needs:
    named = [
        words(" ".join([spec.program, *spec.subcommands, *(flag for flag in spec.flags if flag.startswith("--"))]))
        for spec in map(Spec.parse, matcher.command)
    ]
    named = (named + of_pattern(matcher.command_rx) if matcher.command_rx else named) or ANYTHING
    for pattern in (matcher.unquoted_rx, matcher.feeds_rx, matcher.piped_to_rx):
        named = both(named, of_pattern(pattern))
    return both(named, [words("`")]) if matcher.backticks else named


def of_pattern(pattern: str | None) -> Needs:
    """RE2 does not show its parse. Python's parser reads a pattern the same way or refuses it, but for `[:alpha:]`."""
    if not pattern or "[:" in pattern:
        return ANYTHING
    try:
        with warnings.catch_warnings(action="error"):
            return _of_sequence(_parser.parse(pattern))
    except (re.error, Warning, RecursionError):
        return ANYTHING


def _of_sequence(nodes: Iterable[tuple[Any, Any]]) -> Needs:
    needs, spelled = ANYTHING, ""
    for kind, value in nodes:
        spelled += chr(value) if kind is _parser.LITERAL else " "
        if kind is _parser.BRANCH:
            needs = both(needs, [each for branch in value[1] for each in _of_sequence(branch)])
        elif kind is _parser.SUBPATTERN or (kind in (_parser.MAX_REPEAT, _parser.MIN_REPEAT) and value[0]):
            needs = both(needs, _of_sequence(value[-1]))
        elif kind is _parser.IN and len(value) <= _SMALL_CLASS and all(item[0] is _parser.LITERAL for item in value):
            needs = both(needs, [words(chr(letter)) for _, letter in value])
    return [each | words(spelled) for each in needs]


class Screen:
    def __init__(self, needs: Needs, *, or_writes: bool) -> None:
        self._or_writes = or_writes
        self._open = frozenset() in needs
        self._by_word: dict[str, list[set[str]]] = defaultdict(list)
        wanted = [] if self._open else [set(map(re.escape, each)) for each in set(needs)]
        for each in wanted:
            self._by_word[max(each, key=len)].append(each)
        self._words = PatternSet(sorted(set().union(*wanted)))

    def passes(self, command: str) -> bool:
        if self._open:
            return True
        if "$'" in command:  # it may open a quotation, or close one
            command += " " + command.replace("$'", "")
        # As a shell reads it: with continued lines joined, and without quoting.
        text = command.replace("\\\n", "").replace("\\", "").replace('"', "").replace("'", "").lower()
        held = set(self._words.matching(text))
        if any(each <= held for word in self._by_word.keys() & held for each in self._by_word[word]):
            return True
        return self._or_writes and writes.may_write(text)
