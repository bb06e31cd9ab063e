"""Progress on a terminal, once the work turns out to be long."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from daemon.progress import Progress, Stage

if TYPE_CHECKING:
    import rich.progress

_STARTED = time.monotonic()
_SECONDS_BEFORE_A_BAR = 0.3
_SECONDS_BETWEEN_FRAMES = 0.1
_STAGES: dict[Stage, str] = {
    "rebuild": "Checking the store",
    "read": "Reading transcripts",
    "mine": "Mining sessions",
    "replay": "Replaying rules",
    "erase": "Erasing",
    "write": "Writing files",
}
_FEW_LONG_STEPS = ("rebuild", "erase")  # the next word from these may be too late


class Bars:
    """One for a whole command, so that several short waits add up."""

    def __init__(self) -> None:
        self._is_terminal, self._due = sys.stderr.isatty(), _STARTED + _SECONDS_BEFORE_A_BAR
        self._progress: rich.progress.Progress | None = None
        self._tasks: dict[Stage, rich.progress.TaskID] = {}

    @contextmanager
    def shown(self) -> Iterator[Progress]:
        try:
            yield self._update
        finally:
            if self._progress:
                self._progress.stop()
            self._progress, self._tasks = None, {}

    def _update(self, stage: Stage, done: int, total: int) -> None:
        is_due = stage in self._tasks if done >= total else stage in _FEW_LONG_STEPS or time.monotonic() >= self._due
        if not (self._is_terminal and is_due):
            return
        if self._progress is None:
            import rich.console
            import rich.progress

            # No refresh thread, so that workers can still be forked.
            console = rich.console.Console(stderr=True)
            self._progress = rich.progress.Progress(console=console, transient=True, auto_refresh=False)
            self._progress.start()
        if stage not in self._tasks:
            self._tasks[stage] = self._progress.add_task(_STAGES[stage])
        self._progress.update(self._tasks[stage], completed=done, total=total, refresh=True)
        self._due = time.monotonic() + _SECONDS_BETWEEN_FRAMES
