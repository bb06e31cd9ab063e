"""The rulebook as a table, with each rule's replay."""

from collections.abc import Iterable
from typing import get_args

from cli import workspace
from cli.text import count, one_line, say, table
from cli.workspace import Workspace
from daemon.findings import fires
from daemon.ingest.history import History
from daemon.rulebook.backtest import Hit, backtest
from daemon.rulebook.book import REPO, Entry, State

_ORDER = ("active", *get_args(State))


def ordered(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: _ORDER.index(entry.state))


def replayed(opened: Workspace, entries: list[Entry], history: History) -> dict[str, list[Hit]]:
    """Newest first. The replay of a rule that is off is not stored, so it is done now."""
    hits: dict[str, list[Hit]] = {entry.id: [] for entry in entries}
    selected = {row.key for row in history.sessions}
    for entry in (entry for entry in entries if entry.in_play):
        stored = (fire for fire in reversed(fires.of_rule(opened.store, entry.rule)) if fire.session in selected)
        hits[entry.id] = [Hit(entry.id, fire.session, fire.at, fire.detail, fire.step) for fire in stored]
    if off := {entry.id: entry.rule for entry in entries if not (entry.in_play or entry.erased)}:
        for hit in backtest(opened.store, off, opened.sync.settings.wrappers, history.sessions):
            hits[hit.rule].append(hit)
    return hits


def show(entries: list[Entry], sessions: dict[str, int], history: History, notices: list[str]) -> None:
    if not entries:
        say("Your rulebook is empty. Next: run `rules report`, then `rules propose`.", bold=True)
        return
    table(
        ("ID", "STATE", "MODE", "SESSIONS", "TITLE", "REPOS"),
        [
            (
                entry.id,
                entry.state,
                entry.mode if entry.state == "active" else "",
                f"{sessions[entry.id]:,}" if entry.id in sessions else "",
                one_line(entry.rule.title),
                one_line(", ".join(entry.rule.scope_repos), 28) + " (.rules/)" * (entry.book == REPO) or "all",
            )
            for entry in entries
        ],
    )
    among = f"{count(len(history.sessions), 'session')} {workspace.scope(history)}"
    say(f"SESSIONS: those it fires in, of {among}." if history.sessions else workspace.why_empty(history), dim=True)
    for notice in notices:
        say(notice, fg="yellow")
    waiting = any(entry.state == "proposed" for entry in entries)
    say(f"Next: `rules show ID`{', or `rules activate ID` to turn one on' if waiting else ''}.", bold=True)
