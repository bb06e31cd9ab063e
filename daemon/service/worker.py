"""The service's short-lived worker: a catch-up at low priority, and the sweep. What else it prints is logged."""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from daemon import paths
from daemon.ingest import settled
from daemon.ingest.secrets import redact
from daemon.service import faults, program
from store.database import Store, open_store
from store.errors import RulesError

_NICENESS = 10  # not the lowest, since commands and appends can wait for its locks
_BYTES_PER_ROUND = 50_000_000  # an append waits for a round to end
_SECONDS_BETWEEN_REPORTS = 0.5
_SECONDS_TO_STOP = 3
_MARK = "report: "
_MAIN = "import sys; sys.path.insert(0, sys.argv[1]); from daemon.service.worker import main; main(sys.argv[2:])"

_log = logging.getLogger(__name__)


class Worker:
    """The service's handle on one. The callbacks run on a thread of its own."""

    def __init__(
        self,
        environment: Mapping[str, str],
        on_progress: Callable[[Any], None],
        on_end: Callable[[RulesError | None, str], None],
        *,
        sweep: bool,
    ) -> None:
        command = [sys.executable, "-P", "-c", _MAIN, str(program.TOP), "sweep" if sweep else "catch-up"]
        self._process = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, self._process.pid, max(os.nice(0), _NICENESS))
        threading.Thread(target=self._listen, args=(on_progress, on_end), daemon=True).start()

    def _listen(self, on_progress: Callable[[Any], None], on_end: Callable[[RulesError | None, str], None]) -> None:
        error, trace = None, ""
        with self._process as process:
            for line in process.stdout or ():
                if not line.startswith(_MARK.encode()):
                    _log.warning("%s", redact(line.decode(errors="replace")).rstrip())
                    continue
                with suppress(ValueError):  # cut short by a kill
                    if "stage" in (said := json.loads(line[len(_MARK) :])):
                        on_progress(said)
                    else:
                        error, trace = RulesError(said["problem"], said["remedy"]), said["trace"]
        if (code := process.returncode) and not error:
            how = f"was killed by signal {-code}" if code < 0 else f"ended with status {code}"
            error = RulesError(f"A worker {how}.", "Nothing is lost, and it is started again by itself.")
        on_end(error, trace)

    def stop(self) -> None:
        """Each of its writes is a transaction. It is asked first only so that it can end a reader."""
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_STOP)
        self._process.kill()


def main(arguments: list[str]) -> None:
    try:
        with open_store(paths.store_file()) as store:
            if not settled.confirm(store, os.environ):
                _catch_up(store)
            if "sweep" in arguments:
                _sweep(store)
    except Exception as failure:
        error, trace = faults.explained(failure)
        _tell(problem=error.problem, remedy=error.remedy, trace=trace)
        sys.exit(1)


def _tell(**facts: object) -> None:
    """If the service has died this fails, and so ends the worker."""
    print(f"{_MARK}{json.dumps(facts)}", flush=True)


def _catch_up(store: Store) -> None:
    from daemon import settings
    from daemon.sync import Sync

    due = 0.0

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            _tell(stage=stage, done=done, total=total)

    basis = settled.basis(os.environ)
    Sync(store, settings.load(paths.settings_file()), os.environ, progress, basis, _BYTES_PER_ROUND).catch_up()


def _sweep(store: Store) -> None:
    from daemon import settings
    from daemon.ingest.history import now
    from daemon.service import sweep

    # The catch-up may have shown that a session is in progress.
    if sweep.is_due(store, chosen := settings.load(paths.settings_file()), now()):
        sweep.run(store, chosen, os.environ, now())
