"""`rules sessions mark`."""

from pathlib import Path

import click

from cli import confirm, options
from cli.text import count, one_line, print_json, say


@click.command(epilog="Example: rules sessions mark facets.json --yes")
@click.argument("wanted", metavar="FILE... | ID... --none-found", nargs=-1, required=True)
@click.option("--none-found", is_flag=True, help="These sessions were read, and hold nothing to learn.")
@click.option("--again", is_flag=True, help="Record it even if the session was already read at this stamp.")
@options.instructions
@confirm.options
@options.as_json
def mark(
    wanted: tuple[str, ...],
    none_found: bool,
    again: bool,
    instructions: tuple[Path, ...],
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Record readings, which takes their sessions off the queue.

    A file holds a JSON list of facets. One that breaks the schema, or quotes words that the person never typed, is
    refused, and its session stays queued.
    """
    from cli import workspace
    from daemon import userfiles
    from daemon.ingest import history
    from daemon.lessons import answers, marking
    from daemon.lessons.recorded import Recorded
    from daemon.mining.instructions import sources

    if not none_found and (missing := [name for name in wanted if not Path(name).exists()]):
        raise click.UsageError(f"There is no file {missing[0]!r}. If that is a session's id, add --none-found.")
    files = () if none_found else wanted
    items = [item for name in files for item in answers.listed(userfiles.read(Path(name)), "facets", name)]
    with workspace.caught_up() as (store, sync, _):
        with store.snapshot():
            rows, recorded = history.everything(store), Recorded(store, sync.environment, sources.given(instructions))
            marker = marking.Marker(store, rows, recorded, again=again)
            marks = list(
                map(marker.none_found, history.by_ids(rows, wanted)) if none_found else map(marker.check, items)
            )
        for each in () if as_json else marks:
            outcome = "valid" if each.outcome == "marked" else each.outcome
            say(
                f"{one_line(each.id)}  {outcome}  {each.reason}".rstrip(), fg="red" if outcome == "refused" else "reset"
            )
        if (new := sum(each.outcome == "marked" for each in marks)) and not dry_run:
            confirm.ask(f"Record {count(new, 'reading')}?", yes)
            marking.save(store, marks)
            sync.catch_up()
    refused = sum(each.outcome == "refused" for each in marks)
    if as_json:
        results = [{"id": each.id, "outcome": each.outcome, "reason": each.reason} for each in marks]
        print_json({"dry_run": dry_run, "sessions": results})
    else:
        then = (
            "fix each refused facet and mark it again" if refused else "`rules sweep --no-reader` shows what came of it"
        )
        then = "run it again without --dry-run" if dry_run and not refused else then
        say(f"{'This would record' if dry_run else 'Recorded'} {count(new, 'reading')}. Next: {then}.", bold=True)
    if refused:
        click.get_current_context().exit(1)
