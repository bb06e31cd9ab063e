"""Handing the engine a payload's steps, cleaned and chosen as replay's are."""

from daemon.engine.evaluate import evaluate
from daemon.engine.ruleset import RuleSet
from daemon.engine.state import Fire
from daemon.hook.memory import Memory
from daemon.hosts.dialect import Heard
from daemon.ingest.clean import clean
from daemon.rulebook.replay import as_seen
from store.steps import Step


def fires(rules: RuleSet, memory: Memory, heard: Heard) -> list[tuple[Step | None, Fire]]:
    """What fires at each step. A session's start is no step."""
    if heard.moment in ("start", "resume", "compact"):
        if heard.moment != "resume":  # a resumed conversation still holds its notes
            memory.engine.told -= set(rules.notes)
        memory.engine, notes, _ = evaluate(rules, memory.engine, None)
        return [(None, note) for note in notes]
    found: list[tuple[Step | None, Fire]] = []
    result = clean(heard.result) if heard.result else None
    for step in filter(None, (as_seen(clean(step)) for step in heard.steps)):
        if getattr(step, "branch", ""):
            memory.engine.switched = None  # replay's guess. The checkout also shows moves that the hook never saw
        memory.engine, fired, _ = evaluate(rules, memory.engine, step, result)
        found += [(step, fire) for fire in fired]
    return found
