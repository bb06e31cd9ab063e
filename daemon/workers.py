"""Short-lived worker processes for pure, CPU-heavy functions. Workers never open the store."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Self, TypeVar

from store.errors import RulesError

MAX_WORKERS = 4
JOBS_AHEAD = 12  # enough to keep the workers busy while the caller commits

Job = TypeVar("Job")
Answer = TypeVar("Answer")


class Workers:
    """Started on first need, since a small job is done sooner than a process starts."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(self, function: Callable[[Job], Answer], jobs: Iterable[Job], *, heavy: bool) -> Iterator[Answer]:
        """Answers in order. Only a few jobs are in flight, so memory stays flat."""
        if not heavy:
            yield from map(function, jobs)
            return
        self._pool = self._pool or _start()
        flying: deque[Future[Answer]] = deque()
        try:
            for job in jobs:
                flying.append(self._pool.submit(function, job))
                if len(flying) > JOBS_AHEAD:
                    yield flying.popleft().result()
            while flying:
                yield flying.popleft().result()
        except BrokenProcessPool as error:
            raise RulesError("A worker process was killed.", "Run the command again to carry on.") from error


def _start() -> ProcessPoolExecutor:
    # Forking skips the imports, but is safe only on Linux and with one thread.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    gc.freeze()  # or each collection in a worker would walk, and so copy, all that was imported
    count = min(os.cpu_count() or 1, MAX_WORKERS)
    return ProcessPoolExecutor(count, multiprocessing.get_context(method), initializer=_prepare)


def _prepare() -> None:
    gc.set_threshold(200_000)  # parsing makes many objects and few cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
