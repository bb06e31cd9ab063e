"""`rules report`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli import options
from cli.text import print_json, say
from store.format import SUMMARY

if TYPE_CHECKING:
    from daemon.ingest.history import Selection


@click.command(epilog="Example: rules report --all --repo shop")
@options.selection
@click.option("--full", is_flag=True, help="Every row and section, and what was skipped and why.")
@click.option("--demo", is_flag=True, help="Use a made-up history, away from your store.")
@options.instructions
@options.starter
@options.as_json
def report(
    selection: "Selection", full: bool, demo: bool, instructions: tuple[Path, ...], starter: bool, as_json: bool
) -> None:
    """Catch up, then show the rules worth turning on."""
    from cli import report_json, workspace

    with workspace.made_up() if demo else workspace.caught_up() as opened, opened.store.snapshot():
        found = workspace.report(opened, selection._replace(folder=None) if demo else selection, instructions, starter)
        summary = opened.store.note(SUMMARY)
    if as_json:
        print_json({**report_json.of(found, summary), "demo": demo})
    elif found.history.stored or instructions or starter or summary["damaged"] or summary["unreadable_hosts"]:
        from cli import report_text

        flags = options.repeated(selection, instructions, starter)
        report_text.show(found, summary, flags, full=full, demo=demo)
    else:
        say(f"{workspace.nothing_found()} Here is the demo instead.\n", fg="yellow")
        click.get_current_context().invoke(report, demo=True, full=full)
