"""The scheduled sweep's part in lessons. It uses a reader only if the settings name one."""

import os
import sys

from daemon.ingest import history
from daemon.lessons import merging, queue, record, sweep
from daemon.lessons.calls import Caller
from daemon.lessons.merging import Merged
from daemon.lessons.recorded import Recorded
from daemon.settings import Settings
from daemon.sync import Sync
from store.database import Store
from store.errors import RulesError

_FEWEST_DAYS = 7


def _days(settings: Settings) -> int:
    """Twice the interval, so that a failed batch gets another turn and a late sweep skips nothing."""
    return max(2 * settings.sweep_days, _FEWEST_DAYS)


def command(settings: Settings) -> str:
    """It shows what the sweep found."""
    return f"rules sweep --no-reader --all-repos --days {_days(settings)}"


def swept(store: Store, settings: Settings) -> list[Merged]:
    """The lessons of recent sessions."""
    chosen = history.select(store, history.Selection(days=_days(settings)))
    try:
        if settings.reader:
            _read(store, settings, settings.reader, chosen)
    except RulesError as error:
        print(f"Sweep: {error.problem}", file=sys.stderr)
        record.leave(store, merging.lessons(store), 0, 1, None)
    return [each for each in merging.lessons(store) if not set(chosen.sessions).isdisjoint(each.sessions)]


def _read(store: Store, settings: Settings, reader: str, chosen: history.History) -> None:
    caller = Caller(store, settings, os.environ, reader)
    work = sweep.Sweep(store, caller, Recorded(store, os.environ), chosen)
    with caller.alone():
        work.run(sweep.due(store, chosen.sessions, os.environ, queue.TOP))
    Sync(store, settings, os.environ).catch_up()
    if work.problems:  # their words quote sessions, and forgetting a session does not reach the log
        print(f"Sweep: {len(work.problems)} of its calls or answers failed. `rules sweep` shows why.", file=sys.stderr)
