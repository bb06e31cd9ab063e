"""`rules report`."""

from typing import TYPE_CHECKING

import click

from cli import options
from cli.text import print_json, say
from store.format import SUMMARY

if TYPE_CHECKING:
    from daemon.ingest.history import Selection


@click.command(epilog="Example: rules report --all --repo shop")
@options.selection
@click.option("--full", is_flag=True, help="Every row, and what was skipped and why.")
@click.option("--demo", is_flag=True, help="Use a made-up history, away from your store.")
@options.as_json
def report(selection: "Selection", full: bool, demo: bool, as_json: bool) -> None:
    """Catch up, then show the rules worth turning on."""
    from cli import report_json, workspace
    from daemon.findings.report import build
    from daemon.ingest.history import select

    opened = workspace.made_up() if demo else workspace.caught_up()
    with opened as (store, _, _), store.snapshot():
        found = build(store, select(store, selection._replace(folder=None) if demo else selection))
        summary = store.note(SUMMARY)
    if as_json:
        print_json({**report_json.of(found, summary), "demo": demo})
    elif found.history.stored or summary["damaged"] or summary["unreadable_hosts"]:
        from cli import report_text

        report_text.show(found, summary, full=full, demo=demo)
    else:
        say(f"{workspace.nothing_found()} Here is the demo instead.\n", fg="yellow")
        click.get_current_context().invoke(report, demo=True, full=full)
