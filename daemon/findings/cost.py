"""What one fire cost. Only trouble that is about the rule, and near the fire, counts."""

import re
from itertools import islice
from typing import NamedTuple

from daemon.engine import patterns
from daemon.engine.ruleset import RuleSet
from daemon.mining.check import Check
from store.sessions import Entry
from store.steps import Run, Say

_COMMANDS_NEAR = 6
_TURNS_NEAR = 2
_STEPS_NEAR = 300
_MAX_QUOTE = 160
_ASSENT = re.compile(r"(?i)(?:(?:y|yes|yeah|yep|ok|okay|sure|please|go ahead|do it|proceed)\W*){1,3}")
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
    agreed: bool = False


def of(check: Check, entries: list[Entry], index: int, corrections: set[int], undoing: RuleSet) -> Cost:
    result = entries[index].result
    following = entries[index + 1 : index + 1 + _STEPS_NEAR]
    failure = _failure(check, entries, index)
    quote, quoted_at = _complaint(check, following, corrections)
    # Most refusals are about timing or design, so one counts only if the act is dangerous or the reason is on topic.
    dangerous = check.weighing.harm == "irreversible"
    rejected = bool(result and result.status == "rejected" and (dangerous or quote))
    predicts = bool(check.rule.matcher and check.rule.matcher.predicts_rx)
    worked = predicts and not failure and bool(result and result.status == "ok" and result.output)
    undo = _undo(check, following, undoing) if not result or result.ran else ""
    return Cost(failure, worked, rejected, undo, quote, quoted_at, _agreed(entries, index))


def _failure(check: Check, entries: list[Entry], index: int) -> str:
    matcher, result = check.rule.matcher, entries[index].result
    if not (matcher and result and result.ran):
        return ""
    if pattern := matcher.content_rx if matcher.event == "output" else matcher.predicts_rx:
        return (patterns.line_with(pattern, result.output) or "").strip()
    if pattern := check.weighing.retry_of_rx:
        runs = ((entry.step, entry.result) for entry in reversed(entries[:index]) if isinstance(entry.step, Run))
        for run, outcome in islice(runs, _COMMANDS_NEAR):
            if outcome and patterns.found(pattern, run.command):
                return (patterns.line_with(pattern, run.command) or "") if outcome.status == "failed" else ""
    return ""


def _agreed(entries: list[Entry], index: int) -> bool:
    """The person has just said yes to what the agent offered to do."""
    for entry in reversed(entries[max(index - 2 * _COMMANDS_NEAR, 0) : index]):
        if isinstance(entry.step, Say):
            return bool(_ASSENT.fullmatch(entry.step.text))
    return False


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
