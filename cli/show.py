"""`rules show`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli import options

if TYPE_CHECKING:
    from daemon.ingest.history import Selection


@click.command(epilog="Example: rules show 7f3a")
@click.argument("name", metavar="ID")
@options.selection
@options.instructions
@options.starter
@options.as_json
def show(name: str, selection: "Selection", instructions: tuple[Path, ...], starter: bool, as_json: bool) -> None:
    """Show a rule with its origin, examples, fires and history.

    ID is that of a filed rule, a candidate or a built-in check. The start of it is enough.
    """
    from cli import workspace
    from cli.rulebook import rule_page
    from cli.rulebook.names import Names

    with workspace.caught_up() as opened:
        names = Names(opened, selection, instructions, starter)
        page = rule_page.gather(opened, names, names.id(name), selection)
    (rule_page.print_as_json if as_json else rule_page.show)(page)
