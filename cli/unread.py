"""What the commands about unread sessions share."""

import click

from cli.options import Command
from cli.text import HOST_TITLES


def queue_options(command: Command) -> Command:
    """Adds `limit`, `newest` and `again`."""
    command = click.option("--again", is_flag=True, help="Include sessions that were already read.")(command)
    command = click.option("--newest", is_flag=True, help="Take the latest sessions, not the most telling.")(command)
    return click.option(
        "--limit",
        type=click.IntRange(1, 100_000),
        metavar="N",
        help="At most N sessions.",
        default=30,
        show_default=True,
    )(command)


def per_host(backlog: dict[str, int | None]) -> str:
    return ", ".join(f"{HOST_TITLES[host]} {'unknown' if n is None else f'{n:,}'}" for host, n in backlog.items())
