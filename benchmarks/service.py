"""Measure the service beside the best peer: an appended line, a sync with nothing new, status, and being idle.

    unshare --map-root-user --net sh -c 'ip link set lo up; python -m benchmarks.service HOME... --agentsview PROGRAM'

Each HOME is a folder that holds `.claude` or `.codex`. The peer's telemetry is on by default, hence no network.
Ours is also measured on a tenth of the history. Linux only.
"""

import argparse
import json
import os
import sqlite3
import statistics
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from benchmarks import histories
from benchmarks.ingest import timed
from benchmarks.running import RULES, Process, Service, seconds_until

APPEND, SYNC, STATUS = "Appended line to the store, s", "Sync with nothing new, s", "Status, against its floor"
MEMORY, CPU = "Idle, MB", "Idle, % of a core"
Figures = dict[str, float]


def speak(home: Path) -> None:
    """The person adds a turn to a session."""
    session = "00000000-0000-4000-8000-000000000000"
    (path := home / f".claude/projects/-shop/{session}.jsonl").parent.mkdir(parents=True, exist_ok=True)
    record = {"type": "user", "sessionId": session, "cwd": "/shop", "uuid": str(uuid.uuid4())}
    said = {"timestamp": datetime.now(UTC).isoformat(), "message": {"role": "user", "content": record["uuid"]}}
    with path.open("a") as file:
        print(json.dumps(record | said), file=file)


def append_latency(home: Path, count: Callable[[], int], repeats: int) -> float:
    def once() -> float:
        time.sleep(pause)
        before = count()
        speak(home)
        return seconds_until(lambda: count() > before, 0.005, 120)

    pause = 6  # the peer holds back a change that follows another closely
    return statistics.median(once() for _ in range(repeats))


def idle(pid: int, seconds: float) -> Figures:
    """With the workers that it has started and seen end."""

    def cpu() -> float:
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    before = cpu()
    time.sleep(seconds)
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return {MEMORY: pages * os.sysconf("SC_PAGE_SIZE") / 1e6, CPU: (cpu() - before) / seconds * 100}


def ours(home: Path, repeats: int, idle_seconds: float) -> Figures:
    def seconds(*command: str) -> float:
        return timed(list(command), home, RULES_HOME=str(home / "rules")).seconds

    seconds(RULES, "sync")
    figures = {SYNC: statistics.median(seconds(RULES, "sync") for _ in range(repeats))}
    with Service(home) as service:
        service.wait_until_idle()
        figures[APPEND] = append_latency(home, lambda: service.summary()["steps"], repeats)
        seconds_until(lambda: service.summary()["mined_at"] >= service.summary()["synced_at"] and service.is_idle())
        floor = sys.executable, "-c", "import click, json, sqlite3"
        figures[STATUS] = statistics.median(seconds(RULES, "status") / seconds(*floor) for _ in range(repeats * 4))
        return figures | idle(service.pid, idle_seconds)


def agentsview(program: str, home: Path, repeats: int, idle_seconds: float) -> Figures:
    def messages() -> int:
        with closing(sqlite3.connect(home / ".agentsview/sessions.db", timeout=60)) as db:
            return int(
                db.execute("SELECT count(*) FROM messages WHERE session_id LIKE '00000000-0000-%'").fetchone()[0]
            )

    runs = [timed([program, "sync"], home, AGENTSVIEW_NO_DAEMON="1", DO_NOT_TRACK="1") for _ in range(repeats + 1)]
    with Process(
        [program, "serve", "--no-browser", "--no-update-check", "--port", "0"], home, DO_NOT_TRACK="1"
    ) as peer:
        time.sleep(45)  # it is busy for a while after it starts
        figures = {SYNC: statistics.median(run.seconds for run in runs[1:])}
        return figures | {APPEND: append_latency(home, messages, repeats)} | idle(peer.pid, idle_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("homes", metavar="HOME", nargs="+", type=Path)
    parser.add_argument("--agentsview", type=os.path.abspath, help="the peer's program")
    parser.add_argument("--files", type=int, default=4_400)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--idle", type=float, default=660, metavar="SECONDS", help="over 600 takes in a rescan")
    options = parser.parse_args()
    columns: dict[str, Figures] = {}
    for files in (options.files // 10, options.files):
        with tempfile.TemporaryDirectory() as folder:
            made = histories.generate(home := Path(folder), options.homes, files=files)
            speak(home)
            os.sync()
            size = f"{made.files:,} files, {made.size / 1e6:,.0f} MB"
            columns[f"rules, {size}"] = ours(home, options.repeats, options.idle)
            if options.agentsview and files == options.files:
                columns[f"agentsview, {size}"] = agentsview(options.agentsview, home, options.repeats, options.idle)
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}, medians\n")
    print(f"| | {' | '.join(columns)} |\n|---{'|---' * len(columns)}|")
    for row in (APPEND, SYNC, STATUS, MEMORY, CPU):
        print(f"| {row} | {' | '.join(f'{each[row]:.3g}' if row in each else '' for each in columns.values())} |")


if __name__ == "__main__":
    main()
