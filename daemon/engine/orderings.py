"""A green X after the last edit and before Y; or a change to B beside a change to A, before Y."""

from __future__ import annotations

from typing import TYPE_CHECKING

from daemon.engine import outcome, patterns
from daemon.engine.ruleset import Facts
from daemon.engine.shell import Script
from daemon.engine.state import State
from store.steps import Result

if TYPE_CHECKING:  # pydantic would double the time of a hook with no service
    from daemon.engine.schema import Ordering


def is_armed(state: State, id: str, ordering: Ordering) -> bool:
    if ordering.required_path_rx and state.cleared.get(id):
        return False  # the two changes may come in either order
    from_the_start = ordering.min_edits if "session" in ordering.armed_by_events and id not in state.cleared else 0
    return state.armed.get(id, 0) + from_the_start >= ordering.min_edits


def on_prompt(state: State, id: str, ordering: Ordering, text: str) -> None:
    if ordering.armed_by_rx and patterns.found(f"(?i){ordering.armed_by_rx}", text):
        state.armed[id] = ordering.min_edits


def on_change(state: State, id: str, ordering: Ordering, path_hits: set[str], in_scope: bool) -> bool:
    """Whether the change arms it."""
    if ordering.required_path_rx in path_hits:
        state.cleared[id] = True
        return False
    watched = in_scope and (not ordering.path_rx or ordering.path_rx in path_hits)
    # Hosts differ on what is an edit and what a write, so either name means any change to a file.
    by_files = "edit" in ordering.armed_by_events or "write" in ordering.armed_by_events
    if not (watched and by_files) or ordering.path_not_rx in path_hits:
        return False
    state.armed[id] = state.armed.get(id, 0) + 1
    return True


def is_gated(ordering: Ordering, facts: Facts) -> bool:
    if ordering.gated_command_rx not in facts.starts or ordering.required_command_rx in facts.starts:
        return False
    return not (ordering.gated_not_rx and any(patterns.found(ordering.gated_not_rx, f) for f in facts.command.forms))


def on_finished(state: State, id: str, ordering: Ordering, facts: Facts, script: Script, result: Result) -> None:
    is_check = ordering.required_command_rx in facts.starts
    ends_the_pair = ordering.required_path_rx and is_gated(ordering, facts)  # the next change needs its own partner
    if (is_check or ends_the_pair) and (colour := outcome.colour(facts.command, script, result)) != "red":
        state.armed[id], state.cleared[id] = 0, is_check and colour == "green"
