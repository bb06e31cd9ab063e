"""What one fire cost. Only trouble that is about the rule, and near the fire, counts."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from daemon.engine import patterns
from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Matcher, Rule
from daemon.ingest import signals
from daemon.mining.check import Weighing
from daemon.mining.lexicon import SENTENCE_END
from store.sessions import Entry
from store.steps import Run, Say

_COMMANDS_NEAR = 6
_TURNS_NEAR = 2
_STEPS_NEAR = 300
_MAX_QUOTE = 160
_ASSENT = re.compile(r"(?i)(?:(?:y|yes|yeah|yep|ok|okay|sure|please|go ahead|do it|proceed)\W*){1,3}")


class Stakes(NamedTuple):
    """What counts as a cost, besides what the rule itself says."""

    dangerous: bool = False
    undo_rx: str | None = None
    retry_of_rx: str | None = None

    @classmethod
    def of(cls, weighing: Weighing) -> "Stakes":
        return cls(weighing.harm == "irreversible", weighing.undo_rx, weighing.retry_of_rx)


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


def of(
    rule: Rule, stakes: Stakes, entries: list[Entry], index: int, corrections: set[int], wrappers: tuple[str, ...]
) -> Cost:
    result = entries[index].result
    following = entries[index + 1 : index + 1 + _STEPS_NEAR]
    failure = _failure(rule, stakes, entries, index)
    quote, quoted_at = _complaint(rule, following, corrections)
    # Most refusals are about timing or design, so one counts only if the act is dangerous or the reason is on topic.
    rejected = bool(result and result.status == "rejected" and (stakes.dangerous or quote))
    predicts = bool(rule.matcher and rule.matcher.predicts_rx)
    worked = predicts and not failure and bool(result and result.status == "ok" and result.output)
    undo = _undo(_undoing(stakes.undo_rx, wrappers), following) if stakes.undo_rx and (not result or result.ran) else ""
    return Cost(failure, worked, rejected, undo, quote, quoted_at, _agreed(entries, index))


def _failure(rule: Rule, stakes: Stakes, entries: list[Entry], index: int) -> str:
    matcher, result = rule.matcher, entries[index].result
    if not (matcher and result and result.ran):
        return ""
    if pattern := matcher.content_rx if matcher.event == "output" else matcher.predicts_rx:
        return (patterns.line_with(pattern, result.output) or "").strip()
    if pattern := stakes.retry_of_rx:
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


@lru_cache(maxsize=64)
def _undoing(pattern: str, wrappers: tuple[str, ...]) -> RuleSet:
    return RuleSet(
        {"": Rule(title="Undo", statement="Undo", matcher=Matcher(event="bash", command_rx=pattern))}, wrappers
    )


def _undo(undoing: RuleSet, following: list[Entry]) -> str:
    for command in islice((entry.step.command for entry in following if isinstance(entry.step, Run)), _COMMANDS_NEAR):
        for facts in undoing.call(command).facts:
            if facts.rules:
                return facts.command.text
    return ""


def _complaint(rule: Rule, following: list[Entry], corrections: set[int]) -> tuple[str, int]:
    if not rule.quote_rx:
        return "", 0
    topic = f"(?i){rule.quote_rx}"
    turns = ((entry, entry.step.text) for entry in following if isinstance(entry.step, Say))
    for entry, text in islice(turns, _TURNS_NEAR):
        if entry.key in corrections and (line := patterns.line_with(topic, signals.own_words(text))):
            if len(line) > _MAX_QUOTE:
                line = next((part for part in SENTENCE_END.split(line) if patterns.found(topic, part)), line)
            return line.strip(), entry.at
    return "", 0
