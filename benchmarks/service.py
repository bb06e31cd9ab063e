"""The service beside agentsview: an appended line, a sync with nothing new, status, and being idle. Linux only."""

import os
import shutil
import sqlite3
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from benchmarks.bench import FLAT, Bench, Laptop, Row
from benchmarks.running import Process, cpu_seconds, median, resident_mb, seconds_until, timed

_FLOOR = "import click, json, sqlite3"


class Figures(NamedTuple):
    sync: float
    append: float


def _append_latency(laptop: Laptop, count: Callable[[], int], repeats: int, pause: float) -> float:
    def once() -> float:
        time.sleep(pause)
        before = count()
        laptop.speak()
        return seconds_until(lambda: count() > before, 0.005, 120)

    return statistics.median(once() for _ in range(repeats))


def _ours(laptop: Laptop, repeats: int) -> tuple[Figures, float]:
    """With status against its floor."""
    laptop.speak()
    laptop.caught_up()
    sync = median(laptop.rules("sync") for _ in range(repeats)).seconds
    with laptop.service() as service:
        service.wait_until_idle()
        status = statistics.median(
            laptop.rules("status").seconds / timed([sys.executable, "-c", _FLOOR], laptop.home).seconds
            for _ in range(repeats * 4)
        )
        return Figures(sync, _append_latency(laptop, lambda: service.summary()["steps"], repeats, 1)), status


def _agentsview(program: str, laptop: Laptop, repeats: int) -> tuple[Figures, float]:
    """With its memory."""

    def messages() -> int:
        with closing(sqlite3.connect(laptop.home / ".agentsview/sessions.db", timeout=60)) as db:
            query = "SELECT count(*) FROM messages WHERE session_id LIKE '00000000-0000-%'"
            return int(db.execute(query).fetchone()[0])

    runs = [timed([program, "sync"], laptop.home, AGENTSVIEW_NO_DAEMON="1") for _ in range(repeats + 1)]
    with Process([program, "serve", "--no-browser", "--no-update-check", "--port", "0"], laptop.home) as peer:
        time.sleep(30)  # it is busy for a while after it starts
        append = _append_latency(laptop, messages, repeats, 6)  # it holds back a change that follows another closely
        return Figures(median(runs[1:]).seconds, append), resident_mb(peer.pid)


def measure(bench: Bench) -> Iterator[Row]:
    repeats = bench.repeats + 2
    ours, _ = _ours(bench.many, repeats)
    works = f"Sync with nothing new, {bench.many.history.files:,} files", "Appended line to status"
    if bench.agentsview:
        theirs, memory = _agentsview(bench.agentsview, bench.many, repeats)
        for work, own, peer in zip(works, ours, theirs, strict=True):
            beside = f"{own:.3f} s and {peer:.3f} s" + f"; its service takes {memory:.0f} MB" * (work == works[1])
            yield Row(f"{work}, faster than agentsview", peer / own, 2, beside, at_least=True)
    else:
        yield from (Row(f"{work}, faster than agentsview", None, 2, at_least=True) for work in works)
    (usual, status), (large, large_status) = _ours(bench.usual, repeats), _ours(bench.large, repeats)
    yield Row(f"Status, against `{_FLOOR}`", status, 1.4)
    yield Row("Large history: status, against the same", large_status, 1.4)
    beside = f"{large.append:.3f} s and {usual.append:.3f} s"
    yield Row("Large history: appended line, against the usual", large.append / usual.append, FLAT, beside)


@contextmanager
def idling(bench: Bench, seconds: float, rows: list[Row]) -> Iterator[None]:
    """An idle service disturbs nothing, so it is watched while the other parts run, on a history of its own."""
    laptop = bench.laptop("idle")
    shutil.copytree(bench.many.home, laptop.home, copy_function=os.link, dirs_exist_ok=True)
    with laptop.caught_up().service() as service:
        service.wait_until_idle()
        laptop.speak()
        seconds_until(lambda: not service.is_idle())
        service.wait_until_idle()
        start, before = time.monotonic(), cpu_seconds(service.pid)
        yield
        time.sleep(max(start + seconds - time.monotonic(), 0))
        seconds = time.monotonic() - start
        share = (cpu_seconds(service.pid) - before) / seconds * 100
        rows.append(Row("Idle service, memory", resident_mb(service.pid), 60, unit=" MB"))
        rows.append(Row("Idle service, of a core", share, 0.1, f"over {seconds:.0f} s, its workers included", "%"))
