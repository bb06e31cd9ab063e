"""When the service next reads an append, and when it next starts a worker. Times are passed in."""

from collections import defaultdict
from dataclasses import dataclass

NEVER = float("inf")

_SECONDS_PER_CPU_SECOND = 20
_BURST = 20
_LONGEST_DELAY = 5
_REST_PER_SECOND_OF_WORK = 20


@dataclass(frozen=True)
class Pace:
    """In seconds."""

    glance: float = 3
    tick: float = 30
    rescan: float = 600
    poll: float = 30
    settle: float = 0.01
    """For the rest of a burst of writes."""
    quiet: float = 5
    """After an append, before mining."""
    retry: float = 2
    patience: float = 5
    """For a lock."""
    rest: float = 1800
    """After the last append, before giving memory back."""


class Appends:
    """Changed paths by host. A host that keeps us busy is read less often, which holds it to 5% of a core."""

    def __init__(self, pace: Pace) -> None:
        self._pace = pace
        self._paths: dict[str, set[str]] = defaultdict(set)
        self._due: dict[str, float] = {}
        self._paid_by: dict[str, float] = defaultdict(lambda: -NEVER)

    def add(self, host: str, path: str, now: float) -> None:
        self._paths[host].add(path)
        self._due.setdefault(host, max(now + self._pace.settle, self._paid_by[host]))

    @property
    def due(self) -> float:
        return min(self._due.values(), default=NEVER)

    def take(self) -> tuple[str, set[str]]:
        del self._due[host := min(self._due, key=self._due.__getitem__)]
        return host, self._paths.pop(host)

    def charge(self, host: str, cpu_seconds: float, now: float) -> None:
        owed = max(self._paid_by[host], now - _BURST) + cpu_seconds * _SECONDS_PER_CPU_SECOND
        self._paid_by[host] = min(owed, now + _LONGEST_DELAY)


class Work:
    """Mining follows appends at a distance, and rests in proportion to its cost. Failures back off."""

    def __init__(self, pace: Pace) -> None:
        self._pace = pace
        self._asked = self._wished = NEVER
        self._started = 0.0
        self._rested_at = self._retry_at = -NEVER
        self._failures = 0

    @property
    def due(self) -> float:
        return max(min(self._asked, max(self._wished, self._rested_at)), self._retry_at)

    def ask(self, now: float) -> None:
        self._asked = min(self._asked, now)

    def ask_soon(self, now: float) -> None:
        self._wished = min(self._wished, now + self._pace.quiet)

    def start(self, now: float) -> None:
        self._asked = self._wished = NEVER
        self._started = now

    def end(self, now: float, *, failed: bool) -> None:
        self._rested_at = now + min((now - self._started) * _REST_PER_SECOND_OF_WORK, self._pace.rescan)
        self._failures = self._failures + 1 if failed else 0
        if failed:
            self._retry_at = now + min(self._pace.retry * 2 ** min(self._failures - 1, 7), self._pace.rescan)
            self.ask(now)
