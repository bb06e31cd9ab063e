"""The real service, in a scratch home."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from daemon.service import health
from store.format import SUMMARY, peek_note

RULES = str(Path(sys.executable).with_name("rules"))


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
            env={"HOME": str(home), "PATH": os.environ["PATH"], **environment},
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
    def __init__(self, home: Path) -> None:
        self.store = home / "rules/rules.db"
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
