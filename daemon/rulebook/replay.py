"""Running rules over a session as the hooks would have seen it."""

from collections.abc import Iterator
from typing import NamedTuple

from daemon.engine.evaluate import evaluate
from daemon.engine.ruleset import RuleSet
from daemon.engine.state import Fire, State
from daemon.ingest import folders
from store.sessions import Session
from store.steps import Edit, Prompt, Result, Run, Say, Skill, Step


class Moment(NamedTuple):
    at_step: int
    """The place in the session's entries, or -1 as it starts."""
    fires: list[Fire]
    kept: list[str]


def as_seen(step: Step) -> Say | Prompt | Run | Edit | None:
    """What the rules are shown of a step, in replay and in the live hook alike."""
    if type(step) is Run or type(step) is Edit or type(step) is Prompt:
        return step
    if type(step) is Say:
        return None if step.via == "rejection" else step  # no hook sees that reason
    return Say(step.id, f"/{step.name} {step.args}".strip()) if type(step) is Skill and step.by_person else None


def replay(rules: RuleSet, session: Session, repo: str | None = None) -> Iterator[Moment]:
    """Each of the session's own steps at which a rule fires or is kept. Copied history only sets the state."""
    state = State(folders.project_top(session.cwd, session.worktree), repo)
    state, notes, _ = evaluate(rules, state, None)
    if notes:
        yield Moment(-1, notes, [])
    for index, entry in enumerate(session.entries):
        if (step := as_seen(entry.step)) is None:
            continue
        state, fires, kept = evaluate(rules, state, step)
        if type(step) is Run or type(step) is Edit:
            state, later, _ = evaluate(rules, state, step, entry.result or Result(step.id, "unknown"))
            fires += later
        if (fires or kept) and entry.own:
            yield Moment(index, fires, kept)
