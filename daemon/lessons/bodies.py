"""Trying a rule that a reader wrote."""

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import MAX_TITLE, Rule
from daemon.lessons.wording import cut
from daemon.mining.people.drafts import within
from daemon.rulebook import cases, citations


def failures(rule: Rule) -> list[str]:
    """Its own examples that it fails, in words that its reader can act on."""
    trials = cases.try_examples(RuleSet({"": rule}), "") if rule.examples else []
    return [
        f"it should {'fire' if trial.should_fire else 'stay silent'} on {cut(citations.as_text(trial.case), 200)}."
        for trial in trials
        if not trial.passed
    ]


def title(text: str) -> str:
    """A model cannot count characters, so a long title is shortened and not refused."""
    return within(" ".join(text.split()).rstrip(".。") or text, MAX_TITLE)
