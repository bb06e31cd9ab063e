"""The words without which a rule cannot care about a call, so that the client can answer most calls alone.

It may let too much through to the engine, but never too little.
"""

import re
import warnings
from collections.abc import Iterable
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from daemon.engine.schema import Matcher, Ordering, Rule
from daemon.engine.specs import Spec
from daemon.hook.client import Triggers

Needs = list[frozenset[str]]
"""All the words of any one set."""

_ANYTHING: Needs = [frozenset()]
_MOVES: Needs = [frozenset(["cd "]), frozenset(["pushd "])]  # the hook must note where such a call began
_MOST_SETS = 24
_FROM_REDACTION = "secret private key token authorization password credential"


def triggers(rules: Iterable[Rule], *, sends_output: bool) -> Triggers:
    before: Needs = []
    after: Needs = []
    for rule in rules:
        before += _before(rule)
        after += _after(rule, sends_output)
    moves = _MOVES if after else []
    ended = _encoded(after + moves)
    return {b"pretooluse": _encoded(before + moves), b"posttooluse": ended, b"posttoolusefailure": ended}


def _encoded(needs: Needs) -> list[list[bytes]]:
    return [[word.encode() for word in sorted(words, key=len)[::-1]] for words in sorted(set(needs), key=len)]


def _before(rule: Rule) -> Needs:
    if rule.ordering:
        return of_pattern(rule.ordering.gated_command_rx)
    if rule.matcher and rule.lane == "edit":
        return _both(of_pattern(rule.matcher.path_rx), of_pattern(rule.matcher.content_rx))
    if rule.matcher and rule.lane == "command":
        return _of_command(rule.matcher)
    return [_words(anchor) for anchor in rule.anchors]


def _after(rule: Rule, sends_output: bool) -> Needs:
    if rule.ordering:
        return _of_ordering(rule.ordering)
    if rule.matcher and rule.lane == "error":
        return _both(_of_command(rule.matcher), of_pattern(rule.matcher.content_rx if sends_output else None))
    return _ANYTHING if rule.matcher and (rule.matcher.body_rx or rule.matcher.body_not_rx) else []


def _of_ordering(ordering: Ordering) -> Needs:
    """What arms or clears it."""
    arming = of_pattern(ordering.path_rx) if {"edit", "write"} & set(ordering.armed_by_events) else []
    if ordering.required_path_rx:
        return [*arming, *of_pattern(ordering.required_path_rx), *of_pattern(ordering.gated_command_rx)]
    return [*arming, *of_pattern(ordering.required_command_rx)]


def _of_command(matcher: Matcher) -> Needs:
    named = [
        _words(" ".join([spec.program, *spec.subcommands, *(flag for flag in spec.flags if flag.startswith("--"))]))
        for spec in map(Spec.parse, matcher.command)
    ]
    return (named + of_pattern(matcher.command_rx) if matcher.command_rx else named) or _ANYTHING


def _words(text: str) -> frozenset[str]:
    return frozenset(word for word in map(str.lower, re.findall("[A-Za-z0-9]+", text)) if word not in _FROM_REDACTION)


def _both(first: Needs, second: Needs) -> Needs:
    if len(first) * len(second) > _MOST_SETS:
        return first if first != _ANYTHING else second
    return [one | other for one in first for other in second]


def of_pattern(pattern: str | None) -> Needs:
    """RE2 does not show its parse. Python's parser reads a pattern the same way or refuses it, but for `[:alpha:]`."""
    if not pattern or "[:" in pattern:
        return _ANYTHING
    try:
        with warnings.catch_warnings(action="error"):
            return _of_sequence(_parser.parse(pattern))
    except (re.error, Warning, RecursionError):
        return _ANYTHING


def _of_sequence(nodes: Iterable[tuple[Any, Any]]) -> Needs:
    needs, spelled = _ANYTHING, ""
    for kind, value in nodes:
        spelled += chr(value) if kind is _parser.LITERAL else " "
        if kind is _parser.BRANCH:
            needs = _both(needs, [words for branch in value[1] for words in _of_sequence(branch)])
        elif kind is _parser.SUBPATTERN or (kind in (_parser.MAX_REPEAT, _parser.MIN_REPEAT) and value[0]):
            needs = _both(needs, _of_sequence(value[-1]))
    return [words | _words(spelled) for words in needs]
