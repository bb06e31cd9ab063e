"""Real commands and the real service, in a scratch home."""

import itertools
import os
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from daemon.service import health
from store.format import SUMMARY, peek_note

RULES = str(Path(sys.executable).with_name("rules"))


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    """Of the largest single process. Linux never gives less than that of the benchmark itself, about 50 MB."""
    silence: float
    """The longest time for which its terminal showed nothing new."""
    output: bytes


def _environment(home: Path) -> dict[str, str]:
    return {"HOME": str(home), "PATH": os.environ["PATH"], "TERM": "xterm", "DO_NOT_TRACK": "1"}


def timed(command: list[str], home: Path, *, may_fail: bool = False, **environment: str) -> Run:
    """On a terminal, as a person runs it."""
    screen, terminal = os.openpty()
    moments, output = [time.perf_counter()], []
    process = subprocess.Popen(
        command,
        cwd=home,
        env=_environment(home) | environment,
        stdin=subprocess.DEVNULL,
        stdout=terminal,
        stderr=terminal,
    )
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown, suppress(OSError):  # Linux's way to say that it was closed
        while chunk := shown.read(1 << 16):
            moments.append(time.perf_counter())
            output.append(chunk)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    moments.append(time.perf_counter())
    if process.returncode and not may_fail:
        raise SystemExit(f"{' '.join(command)[:200]} failed:\n{b''.join(output)[-2000:].decode(errors='replace')}")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Run(moments[-1] - moments[0], peak, max(b - a for a, b in itertools.pairwise(moments)), b"".join(output))


def median(runs: Iterable[Run]) -> Run:
    seconds, peaks, silences, outputs = zip(*runs, strict=True)
    return Run(statistics.median(seconds), max(peaks), statistics.median(silences), outputs[-1])


def cpu_seconds(pid: int) -> float:
    """With the workers that it has started and seen end. Linux only."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def resident_mb(pid: int) -> float:
    """Linux only."""
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def seconds_until(condition: Callable[[], object], pause: float = 0.05, limit: float = 3600) -> float:
    start = time.perf_counter()
    while not condition():
        if time.perf_counter() - start > limit:
            raise SystemExit("Gave up waiting.")
        time.sleep(pause)
    return time.perf_counter() - start


class Process:
    """On leaving, it is killed with all that it started."""

    def __init__(self, command: list[str], home: Path, **environment: str) -> None:
        self._process = subprocess.Popen(
            command,
            env=_environment(home) | environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.pid = self._process.pid

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self._process.wait()


class Service(Process):
    def __init__(self, home: Path, data: Path | None = None) -> None:
        self.store = (data or home / "rules") / "rules.db"
        super().__init__([RULES, "daemon"], home, RULES_HOME=str(self.store.parent))

    def health(self) -> dict[str, Any]:
        state = health.read(self.store.with_name("service.json"))
        return state if state.get("pid") == self.pid else {}

    def summary(self) -> dict[str, Any]:
        return peek_note(self.store, SUMMARY) or {}

    def is_idle(self) -> bool:
        if problems := health.problems(state := self.health()):
            raise SystemExit(f"The service has a problem: {problems[0][0]}")
        return bool(state) and state["work"] is None

    def wait_until_idle(self) -> float:
        return seconds_until(self.is_idle)
