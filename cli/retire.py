"""`rules retire`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli import confirm, options
from cli.text import count, one_line, print_json, say

if TYPE_CHECKING:
    from daemon.ingest.history import Selection
    from daemon.rulebook.book import Entry
    from daemon.rulebook.drafts import Draft
    from store.database import Store

_MAX_REASON = 400
_EFFECTS = {
    "active": "It is on. Retiring turns it off, from your agent's next call.",
    "proposed": "It is proposed, and will not be offered again.",
    "candidate": "It is a candidate. Neither it nor a rule that does the same will be offered again.",
    "retired": "Already retired.",
    "superseded": "Already off: a newer version superseded it. `rules show` names that one.",
}


@click.command(epilog='Example: rules retire 7f3a --reason "CI checks this now"')
@click.argument("wanted", metavar="ID...", nargs=-1, required=True)
@click.option("--reason", metavar="TEXT", default="", help="Why, for `rules show`.")
@options.selection
@options.instructions
@options.starter
@confirm.options
@options.as_json
def retire(
    wanted: tuple[str, ...],
    reason: str,
    selection: "Selection",
    instructions: tuple[Path, ...],
    starter: bool,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Turn rules off, or dismiss proposals and candidates for good."""
    from daemon import paths
    from daemon.rulebook import book
    from store.database import open_store

    if len(reason) > _MAX_REASON:
        raise click.UsageError(f"--reason has {len(reason):,} characters. Shorten it to {_MAX_REASON}.")
    with open_store(paths.store_file()) as store:
        entries = book.entries(store)
        if all(name in entries for name in wanted):  # turning a rule off never waits for a long catch-up
            _retire(store, [entries[id] for id in dict.fromkeys(wanted)], [], reason, dry_run, yes, as_json)
            return

    from cli import workspace
    from cli.rulebook.names import Names
    from daemon.findings import summary

    with workspace.caught_up() as opened:
        names = Names(opened, selection, instructions, starter)
        ids = dict.fromkeys(map(names.id, wanted))
        filed = [names.entries[id] for id in ids if id in names.entries]
        candidates = [names.draft(id) for id in ids if id not in names.entries]
        _retire(opened.store, filed, candidates, reason, dry_run, yes, as_json)
        summary.recount(opened.store)


def _retire(
    store: "Store",
    filed: "list[Entry]",
    candidates: "list[Draft]",
    reason: str,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    from daemon.hook import calling
    from daemon.rulebook import switching

    rows: list[tuple[str, str, str]] = [(entry.id, entry.rule.title, entry.state) for entry in filed]
    rows += [(draft.candidate, draft.rule.title, "candidate") for draft in candidates]
    for id, title, state in () if as_json else rows:
        say(f"{id}  {one_line(title)}", bold=True)
        say(f"    {_EFFECTS[state]}")
    changed = [id for id, _, state in rows if state not in ("retired", "superseded")]
    if changed and not dry_run:
        confirm.ask(f"Retire {count(len(changed), 'rule')}?", yes)
        switching.retire(store, [entry.id for entry in filed], candidates, reason)
        calling.say_changed(store.path)
    if as_json:
        rules = [
            {"id": id, "title": title, "was": was, "state": "retired" if id in changed else was}
            for id, title, was in rows
        ]
        print_json({"dry_run": dry_run, "rules": rules})
    elif not changed:
        say("Nothing to change. Next: `rules list` shows your rulebook.", bold=True)
    elif dry_run:
        say(f"This would retire {count(len(changed), 'rule')}. Next: run it again without --dry-run.", bold=True)
    else:
        undo = f"`rules activate {changed[0]}` turns it on after all"
        then = "`rules list` shows your rulebook" if changed[1:] else undo
        say(f"Retired {count(len(changed), 'rule')}. Next: {then}.", bold=True)
