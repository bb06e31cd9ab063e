"""`rules sweep`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli import options
from cli.sweeps.unread import SWEEP_DAYS, queue_options

if TYPE_CHECKING:
    from daemon.ingest.history import Selection

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(epilog="Example: rules sweep --reader claude --days 14")
@click.option("--reader", metavar="claude|codex|COMMAND", help="The model that reads. [default: the settings' reader]")
@click.option("--no-reader", is_flag=True, help="Send nothing, whatever the settings say.")
@click.option(
    "--session", metavar="[ID]", is_flag=False, flag_value="", help="Look back at this session, or the latest."
)
@click.option("--plan", type=_FILE, help="Compare this plan with the sessions that carried it out.")
@click.option("--rejected", is_flag=True, help="Also list the lessons that were rejected or dropped, and why.")
@click.option("--shape", is_flag=True, help="Print what waits for a check, for the agent that you are talking to.")
@click.option("--checks", type=_FILE, help="Try and record that agent's answer to --shape.")
@partial(options.selection, default_days=SWEEP_DAYS)
@queue_options
@options.instructions
@click.option("--dry-run", is_flag=True, help="Print what a reader would be sent, and send nothing.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before sending.")
@options.as_json
def sweep(
    selection: "Selection",
    reader: str | None,
    no_reader: bool,
    session: str | None,
    plan: Path | None,
    rejected: bool,
    shape: bool,
    checks: Path | None,
    limit: int,
    newest: bool,
    again: bool,
    instructions: tuple[Path, ...],
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Draw lessons from recent sessions, one session or a plan.

    A reader is a model that reads redacted digests, each session once. With none, you get what needs no model.
    """
    from cli import workspace
    from cli.sweeps import retrospective, shaping, sweeping
    from cli.sweeps.sending import Sending

    if reader is not None and no_reader:
        raise click.UsageError("--reader and --no-reader contradict each other. Give one of them.")
    looks_back = session is not None or plan is not None
    if looks_back + shape + bool(checks) > 1 or (reader is not None and (shape or checks)):
        raise click.UsageError("--shape and --checks each go alone: with no reader, --session or --plan.")
    with workspace.caught_up() as opened:
        sending = Sending(opened, reader, no_reader=no_reader, dry_run=dry_run, yes=yes, as_json=as_json)
        if shape:
            done = shaping.show(opened, selection, instructions, as_json)
        elif checks:
            done = shaping.record(opened, selection, instructions, checks, dry_run, as_json)
        elif looks_back:
            done = retrospective.run(sending, selection, session, plan)
        else:
            done = sweeping.run(sending, selection, instructions, limit, newest=newest, again=again, rejected=rejected)
    if not done:
        click.get_current_context().exit(1)
