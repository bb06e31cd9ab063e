"""`rules daemon`."""

import os

import click

from cli import options
from cli.text import day, say, short_path
from daemon import paths


@click.command(epilog="Example: rules daemon")
@click.option(
    "--snooze",
    type=options.Number(0, 365),
    metavar="DAYS",
    help="Instead, hold notifications back for this long. 0 ends a snooze.",
)
def daemon(snooze: int | None) -> None:
    """Run the service in the foreground. `rules setup` has it start at login."""
    if snooze is not None:
        _snooze(snooze)
        return
    from daemon.service import resident

    resident.run(os.environ, on_start=_announce)


def _announce() -> None:
    say(f"Following your sessions until Ctrl-C. The log is {short_path(str(paths.log_file()))}.")
    say("Next: run `rules status` in another terminal.", bold=True)


def _snooze(days: int) -> None:
    from daemon.ingest.history import DAY, now
    from daemon.service import sweep
    from store.database import open_store

    with open_store(paths.store_file()) as store:
        sweep.snooze(store, until := now() + days * DAY)
    say(f"No notification will come before {day(until)}." if days else "The snooze is over.")
    say(f"To switch them off, put `notifications = false` in {short_path(str(paths.settings_file()))}.", bold=True)
