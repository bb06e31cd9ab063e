"""What one fire cost. Only trouble that is about the rule, and near the fire, counts."""

import re
from itertools import islice
from typing import NamedTuple

from daemon.engine import patterns
from daemon.engine.ruleset import RuleSet
from daemon.engine.state import Fire
from daemon.mining.catalogue import Check
from store.sessions import Entry
from store.steps import Run, Say

_COMMANDS_NEAR = 6
_TURNS_NEAR = 2
_STEPS_NEAR = 300
_MAX_QUOTE = 160
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


class Cost(NamedTuple):
    failure: str = ""
    """The line of output that shows it went wrong."""
    worked: bool = False
    """It ran to a known end without the failure that the rule predicts."""
    rejected: bool = False
    undo: str = ""
    quote: str = ""
    quoted_at: int = 0


def of(check: Check, fire: Fire, entries: list[Entry], index: int, corrections: set[int], undoing: RuleSet) -> Cost:
    result = entries[index].result
    following = entries[index + 1 : index + 1 + _STEPS_NEAR]
    failure = _failure(check, fire, entries, index)
    quote, quoted_at = _complaint(check, following, corrections)
    # Most refusals are about timing or design, so one counts only if the act is dangerous or the reason is on topic.
    dangerous = check.weighing.harm == "irreversible"
    rejected = bool(result and result.status == "rejected" and (dangerous or quote))
    predicts = bool(check.rule.matcher and check.rule.matcher.predicts_rx)
    worked = predicts and not failure and bool(result and result.status == "ok" and result.output)
    undo = _undo(check, following, undoing) if not result or result.ran else ""
    return Cost(failure, worked, rejected, undo, quote, quoted_at)


def _failure(check: Check, fire: Fire, entries: list[Entry], index: int) -> str:
    matcher, result = check.rule.matcher, entries[index].result
    if check.rule.lane == "error":
        return fire.detail
    if matcher and matcher.predicts_rx and result and result.ran:
        return patterns.line_with(matcher.predicts_rx, result.output) or ""
    if pattern := check.weighing.after_rx:
        earlier = (entry.result for entry in reversed(entries[:index]) if isinstance(entry.step, Run) and entry.result)
        lines = (patterns.line_with(pattern, result.output) for result in islice(earlier, _COMMANDS_NEAR))
        return next(filter(None, lines), "")
    return ""


def _undo(check: Check, following: list[Entry], undoing: RuleSet) -> str:
    if check.id not in undoing.rules:
        return ""
    for command in islice((entry.step.command for entry in following if isinstance(entry.step, Run)), _COMMANDS_NEAR):
        for facts in undoing.call(command).facts:
            if check.id in facts.rules:
                return facts.command.text
    return ""


def _complaint(check: Check, following: list[Entry], corrections: set[int]) -> tuple[str, int]:
    if not check.rule.quote_rx:
        return "", 0
    topic = f"(?i){check.rule.quote_rx}"
    turns = ((entry, entry.step.text) for entry in following if isinstance(entry.step, Say))
    for entry, text in islice(turns, _TURNS_NEAR):
        if entry.key in corrections and (line := patterns.line_with(topic, text)):
            if len(line) > _MAX_QUOTE:
                line = next((part for part in _SENTENCE_END.split(line) if patterns.found(topic, part)), line)
            return line.strip(), entry.at
    return "", 0
