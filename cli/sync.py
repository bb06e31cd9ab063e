"""`rules sync`."""

import os
from dataclasses import asdict
from typing import Any

import click

from cli import damage, options
from cli.text import count, print_json, say
from daemon import paths
from daemon.ingest.outcome import Outcome
from store.database import open_store
from store.format import SUMMARY


@click.command(epilog="Example: rules sync --rebuild")
@click.option("--rebuild", is_flag=True, help="Also work out every derived table again, from the store's own log.")
@options.as_json
def sync(rebuild: bool, as_json: bool) -> None:
    """Read what is new in your agents' transcripts."""
    outcome, summary = _catch_up(rebuild)
    if as_json:
        print_json({**asdict(outcome), **{key: summary[key] for key in ("sessions", "steps", "damaged")}})
        return
    sessions = sum(filter(None, summary["sessions"].values()))
    size = f"{outcome.parsed / 1e6:,.1f} MB" if outcome.parsed > 100_000 else count(outcome.parsed, "byte")
    say(f"Read {size} from {count(outcome.files, 'transcript')}." if outcome.files else "Nothing new.")
    if rebuild:
        say(f"Rebuilt the tables of {count(outcome.replayed, 'session')}.")
    if outcome.expired:
        say(f"Erased the text of {count(outcome.expired, 'session')} past keep_days.")
    for line in [*damage.sentences(summary), *(f"  {line}" for line in damage.files(summary) if outcome.files)]:
        say(line, fg="yellow")
    if sessions:
        say(f"The store holds {count(sessions, 'session')}. Next: run `rules report`.", bold=True)
    else:
        from cli import workspace

        say(f"{workspace.nothing_found()} Next: run `rules report --demo`.", bold=True)


def _catch_up(rebuild: bool) -> tuple[Outcome, dict[str, Any]]:
    """With nothing new, importing the miners would be most of the work."""
    from daemon.ingest import settled

    with open_store(paths.store_file()) as store:
        if not rebuild and not os.path.isdir(".rules") and settled.confirm(store, os.environ):
            return Outcome(), store.note(SUMMARY)
    from cli import workspace

    with workspace.caught_up(rebuild=rebuild) as (store, _, outcome):
        return outcome, store.note(SUMMARY)
