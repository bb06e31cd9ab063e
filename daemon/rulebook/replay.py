"""Running rules over a session as the hooks would have seen it."""

from collections.abc import Iterator
from typing import NamedTuple

from daemon.engine.evaluate import evaluate
from daemon.engine.ruleset import RuleSet
from daemon.engine.state import Fire, State
from daemon.ingest import folders
from store.sessions import Session
from store.steps import Edit, Prompt, Result, Run, Say, Skill


class Moment(NamedTuple):
    at_step: int
    """The place in the session's entries, or -1 as it starts."""
    fires: list[Fire]
    kept: list[str]


def replay(rules: RuleSet, session: Session, repo: str | None = None) -> Iterator[Moment]:
    """Each of the session's own steps at which a rule fires or is kept. Copied history only sets the state."""
    state = State(folders.project_top(session.cwd, session.worktree), repo)
    state, notes, _ = evaluate(rules, state, None)
    if notes:
        yield Moment(-1, notes, [])
    for index, entry in enumerate(session.entries):
        step = entry.step
        if type(step) is Run or type(step) is Edit:
            state, fires, kept = evaluate(rules, state, step)
            state, later, _ = evaluate(rules, state, step, entry.result or Result(step.id, "unknown"))
            fires += later
        elif type(step) is Prompt or (type(step) is Say and step.via != "rejection"):  # no hook sees that reason
            state, fires, kept = evaluate(rules, state, step)
        elif type(step) is Skill and step.by_person:
            state, fires, kept = evaluate(rules, state, Say(step.id, f"/{step.name} {step.args}"))
        else:
            continue
        if (fires or kept) and entry.own:
            yield Moment(index, fires, kept)
