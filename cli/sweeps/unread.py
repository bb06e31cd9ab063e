"""What the commands about unread sessions share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli import options
from cli.options import Command

if TYPE_CHECKING:
    from daemon.ingest.history import Selection

SWEEP_DAYS = 7


def queue_options(command: Command) -> Command:
    """Adds `limit`, `newest` and `again`."""
    command = click.option("--again", is_flag=True, help="Include sessions that were already read.")(command)
    command = click.option("--newest", is_flag=True, help="Take the latest sessions, not the most telling.")(command)
    return click.option(
        "--limit",
        type=options.Number(1),
        metavar="N",
        help="At most N sessions.",
        default=30,
        show_default=True,
    )(command)


def sweep_flags(chosen: "Selection", files: tuple[Path, ...] = ()) -> str:
    """The options that make a sweep, whose window is shorter by default, see the same."""
    days = " --all" if chosen.days is None else f" --days {chosen.days}" * (chosen.days != SWEEP_DAYS)
    return days + options.repeated(chosen._replace(days=options.DEFAULT_DAYS), files)


def kilobytes(size: int) -> str:
    return f"{max(round(size / 1000), 1):,} KB"
