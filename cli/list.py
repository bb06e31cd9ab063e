"""`rules list`."""

from typing import TYPE_CHECKING

import click

from cli import options
from cli.text import print_json

if TYPE_CHECKING:
    from daemon.ingest.history import Selection


@click.command(epilog="Example: rules list --all")
@options.selection
@options.as_json
def list(selection: "Selection", as_json: bool) -> None:
    """List your rulebook.

    Every rule is listed. The options choose the sessions that its fires are counted in.
    """
    from cli import workspace
    from cli.rulebook import book_table, repo_notices, rule_text
    from daemon.ingest.history import select
    from daemon.rulebook import book

    with workspace.caught_up() as opened, opened.store.snapshot():
        history, entries = select(opened.store, selection), book_table.ordered(book.entries(opened.store).values())
        counted = [entry for entry in entries if as_json or entry.in_play]
        hits = book_table.replayed(opened, counted, history)
        repo_notices.problems(opened.store, here=False)
        notices = repo_notices.changes(opened.store, entries)
    sessions = {id: len({hit.session for hit in found}) for id, found in hits.items()}
    if as_json:
        print_json([{**rule_text.as_json(entry), "sessions": sessions[entry.id]} for entry in entries])
    else:
        book_table.show(entries, sessions, history, notices)
