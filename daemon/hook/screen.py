"""The words without which a rule cannot care about a call, so that the client can answer most calls alone.

It may let too much through to the engine, but never too little.
"""

import re
from collections.abc import Iterable

from daemon.engine.needs import ANYTHING, Needs, both, of_command, of_pattern, words
from daemon.engine.schema import Ordering, Rule
from daemon.hook.client import Triggers

_MOVES: Needs = [frozenset(["cd "]), frozenset(["pushd "])]  # the hook must note where such a call began
_FROM_REDACTION = "secret private key token authorization password credential"


def triggers(rules: Iterable[Rule], *, sends_output: bool) -> Triggers:
    before: Needs = []
    after: Needs = []
    for rule in rules:
        before += _unredacted(_before(rule))
        after += _unredacted(_after(rule, sends_output))
    moves = _MOVES if after else []
    ended = _encoded(after + moves)
    return {b"pretooluse": _encoded(before + moves), b"posttooluse": ended, b"posttoolusefailure": ended}


def _encoded(needs: Needs) -> list[list[bytes]]:
    return [[word.encode() for word in sorted(each, key=len)[::-1]] for each in sorted(set(needs), key=len)]


def _unredacted(needs: Needs) -> Needs:
    """What of them a raw payload must hold. Redaction writes words of its own, and JSON has its own punctuation."""
    pieces = (re.findall("[a-z0-9]+", " ".join(each)) for each in needs)
    return [frozenset(word for word in each if word not in _FROM_REDACTION) for each in pieces]


def _before(rule: Rule) -> Needs:
    if rule.ordering:
        return of_pattern(rule.ordering.gated_command_rx)
    if rule.matcher and rule.lane == "edit":
        return both(of_pattern(rule.matcher.path_rx), of_pattern(rule.matcher.content_rx))
    if rule.matcher and rule.lane == "command":
        return of_command(rule.matcher)
    return [words(anchor) for anchor in rule.anchors]


def _after(rule: Rule, sends_output: bool) -> Needs:
    if rule.ordering:
        return _of_ordering(rule.ordering)
    if rule.matcher and rule.lane == "error":
        return both(of_command(rule.matcher), of_pattern(rule.matcher.content_rx if sends_output else None))
    return ANYTHING if rule.matcher and (rule.matcher.body_rx or rule.matcher.body_not_rx) else []


def _of_ordering(ordering: Ordering) -> Needs:
    """What arms or clears it."""
    arming = of_pattern(ordering.path_rx) if {"edit", "write"} & set(ordering.armed_by_events) else []
    if ordering.required_path_rx:
        return [*arming, *of_pattern(ordering.required_path_rx), *of_pattern(ordering.gated_command_rx)]
    return [*arming, *of_pattern(ordering.required_command_rx)]
