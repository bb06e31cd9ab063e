"""`rules status`. It reads one precomputed row and imports little, so that it answers at once."""

from typing import Any

import click

from cli import damage, options
from cli.text import HOST_TITLES, ago, count, day, print_json, say, short_path
from daemon import paths
from store.format import RULE_COUNTS, SUMMARY, peek_note

_STATES = ("active", "proposed", "retired", "superseded")
_ACTIONS = ("advised", "paused", "overridden", "blocked")
_BEFORE_THE_FIRST_SYNC: dict[str, Any] = {
    "synced_at": None,
    "steps": 0,
    "damaged": 0,
    "backlog": 0,
    "proposals": 0,
    "sessions": {},
}


@click.command(epilog="Example: rules status")
@options.as_json
def status(as_json: bool) -> None:
    """Show what is stored, and how fresh it is."""
    path = paths.store_file()
    summary: dict[str, Any] = peek_note(path, SUMMARY) or _BEFORE_THE_FIRST_SYNC
    rules = dict.fromkeys(_STATES, 0) | (peek_note(path, RULE_COUNTS) or {})
    if as_json:
        # This version has no service, so none can be running.
        sessions = dict.fromkeys(HOST_TITLES, 0) | summary["sessions"]
        print_json({"running": False, **summary, "sessions": sessions, "rules": rules})
        return
    if summary["synced_at"] is None:
        say("Nothing has been read yet.")
        say("Next: run `rules report` to read your sessions and see the rules worth having.", bold=True)
        return
    hosts = [f"{HOST_TITLES[host]} {'unknown' if n is None else f'{n:,}'}" for host, n in summary["sessions"].items()]
    last = f"; the last on {day(summary['last_session_at'])}" if summary["last_session_at"] else ""
    expired = f"; {summary['expired']:,} more expired" if summary["expired"] else ""
    say(f"Synced     {ago(summary['synced_at'])}; no service is running, so commands catch up when you run them")
    say(f"Sessions   {', '.join(hosts)}{last}{expired}")
    say(f"Stored     {count(summary['steps'], 'step')} from {count(summary['repos'], 'repository', 'repositories')}")
    say(f"Store      {short_path(str(path))} ({path.stat().st_size / 1e6:,.1f} MB)")
    say(f"Rulebook   {', '.join(f'{n:,} {state}' for state, n in rules.items() if n) or 'empty'}")
    say(f"New        {summary['proposals']} worth turning on, over all history")
    say(f"Unread     {count(summary['backlog'], 'session')} that no reader has swept for lessons")
    if (live := summary.get("live")) and live["fires"]:
        actions = ", ".join(f"{live[action]:,} {action}" for action in _ACTIONS if live.get(action))
        say(f"Live       {count(live['fires'], 'fire')} ({actions}); the last {ago(live['last_at'])}")
    for sentence in damage.sentences(summary):
        say(f"Damage     {sentence}", fg="yellow")
    for line in damage.files(summary):
        say(f"           {line}")
    if rules["proposed"]:
        say("Next: run `rules list` to see the proposed rules that are not on yet.", bold=True)
    else:
        say(f"Next: run `rules report{' --all --all-repos' if summary['proposals'] else ''}`.", bold=True)
