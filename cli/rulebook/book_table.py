"""The rulebook as a table, with each rule's replay."""

from collections.abc import Iterable
from typing import get_args

from cli import workspace
from cli.text import count, one_line, say, table
from cli.workspace import Workspace
from daemon.findings import hits
from daemon.ingest.history import History
from daemon.rulebook.backtest import Hit
from daemon.rulebook.book import REPO, Entry, State

_ORDER = ("active", *get_args(State))


def ordered(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: _ORDER.index(entry.state))


def replayed(opened: Workspace, entries: list[Entry], history: History) -> dict[str, list[Hit]]:
    """Newest first."""
    rules = {entry.id: entry.rule for entry in entries if not entry.erased}
    return {entry.id: [] for entry in entries} | hits.of(
        opened.store, rules, opened.sync.settings.wrappers, history.sessions
    )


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
