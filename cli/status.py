"""`rules status`. It reads one precomputed row and imports little, so that it answers at once."""

from typing import Any

import click

from cli import damage, options
from cli.text import HOST_TITLES, ago, count, day, per_host, print_json, say, short_path
from daemon import paths
from daemon.hook.calling import is_running
from daemon.service import health
from store.errors import RulesError
from store.format import RULE_COUNTS, SUMMARY, SWEEP, peek_note

_STATES = ("active", "proposed", "retired", "superseded")
_ACTIONS = ("advised", "paused", "overridden", "blocked")
_STAGES = {
    "erase": "erasing sessions",
    "read": "reading transcripts",
    "mine": "mining sessions",
    "replay": "replaying rules",
}
_BEFORE_THE_FIRST_SYNC: dict[str, Any] = {
    "synced_at": None,
    "mined_at": None,
    "steps": 0,
    "damaged": 0,
    "backlog": 0,
    "proposals": 0,
    "sessions": {},
}


@click.command(epilog="Example: rules status")
@options.as_json
def status(as_json: bool) -> None:
    """Show what is running, what is stored, and what is new."""
    path = paths.store_file()
    service = health.read(paths.service_file()) if (running := is_running(path)) else None
    try:
        notes = {name: peek_note(path, name) or {} for name in (SUMMARY, RULE_COUNTS, SWEEP)}
    except RulesError:
        if not as_json:
            _show_service(service)
        raise
    summary = _BEFORE_THE_FIRST_SYNC | notes[SUMMARY]
    rules = dict.fromkeys(_STATES, 0) | notes[RULE_COUNTS]
    if as_json:
        sessions = dict.fromkeys(HOST_TITLES, 0) | summary["sessions"]
        print_json({"running": running, **summary, "sessions": sessions, "rules": rules, "service": service})
        return
    _show_service(service)
    if summary["synced_at"] is None:
        say("Nothing has been read yet.")
        say("Next: run `rules report` to read your sessions and see the rules worth having.", bold=True)
        return
    _show_history(summary, service)
    _show_rules(summary, rules)
    if undelivered := notes[SWEEP].get("undelivered"):
        _row("Sweep", undelivered, fg="yellow")
    for sentence in damage.sentences(summary):
        _row("Damage", sentence, fg="yellow")
    for line in damage.files(summary):
        _row("", line)
    if not summary["steps"]:
        say("Next: use your agent for a while, or see `rules report --demo`.", bold=True)
    elif rules["proposed"]:
        say("Next: run `rules list` to see the proposed rules that are not on yet.", bold=True)
    else:
        say(f"Next: run `rules report{' --all --all-repos' if summary['proposals'] else ''}`.", bold=True)


def _row(label: str, text: str, **style: str) -> None:
    say(text, label.ljust(11), **style)


def _show_service(service: dict[str, Any] | None) -> None:
    if service is None:
        _row("Service", "stopped; start it with `rules setup`, or in a terminal with `rules daemon`", fg="yellow")
        return
    work = service.get("work") or {}
    doing = f"; {_STAGES[work['stage']]}, {min(work['done'] / work['total'], 1):.0%}" if work.get("total") else ""
    _row("Service", f"running, started {ago(service['started_at'])}{doing}" if "started_at" in service else "running")
    for problem, remedy in health.problems(service):
        _row("Problem", problem, fg="yellow")
        _row("", remedy)


def _show_history(summary: dict[str, Any], service: dict[str, Any] | None) -> None:
    if service is None:
        following = "; `rules sync` or any report catches up"
    else:
        following = "" if service.get("problems") else "; new steps are read as they are written"
    last = f"; the last on {day(summary['last_session_at'])}" if summary["last_session_at"] else ""
    expired = f"; {summary['expired']:,} more expired" if summary["expired"] else ""
    path = paths.store_file()
    _row("Synced", f"{ago(summary['synced_at'])}{following}")
    _row("Sessions", f"{per_host(summary['sessions'])}{last}{expired}")
    _row("Stored", f"{count(summary['steps'], 'step')} from {count(summary['repos'], 'repository', 'repositories')}")
    _row("Store", f"{short_path(str(path))} ({path.stat().st_size / 1e6:,.1f} MB)")


def _show_rules(summary: dict[str, Any], rules: dict[str, int]) -> None:
    _row("Rulebook", ", ".join(f"{n:,} {state}" for state, n in rules.items() if n) or "empty")
    if summary["mined_at"] is None:
        _row("New", "not known until your sessions have been mined")
    else:
        lag = "" if (mined := ago(summary["mined_at"])) == ago(summary["synced_at"]) else f", as of {mined}"
        _row("New", f"{count(summary['proposals'], 'rule')} worth turning on, over all history{lag}")
        _row("Unread", f"{count(summary['backlog'], 'session')} that no model has read for lessons (`rules sweep`)")
    if (live := summary.get("live")) and live["fires"]:
        actions = ", ".join(f"{live[action]:,} {action}" for action in _ACTIONS if live.get(action))
        _row("Live", f"{count(live['fires'], 'fire')} ({actions}); the last {ago(live['last_at'])}")
