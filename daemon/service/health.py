"""How the running service is, kept in the file that it locks. Light enough for `rules status`.

It is not in the store, and is overwritten in place, so that it can tell of a locked store or a full disk.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from store.errors import RulesError

_SIZE = 8192
_LONGEST_TEXT = 500


class Health:
    def __init__(self, descriptor: int, before: dict[str, Any]) -> None:
        self._descriptor = descriptor
        # A process that starts afresh keeps its id.
        started_at = before.get("started_at") if before.get("pid") == os.getpid() else None
        self._state: dict[str, Any] = {
            "pid": os.getpid(),
            "started_at": started_at or time.time_ns() // 1_000_000,
            "work": {"stage": "scan"},
            "problems": {},
        }
        self._write()

    def set(self, **facts: object) -> None:
        if self._state | facts != self._state:
            self._state |= facts
            self._write()

    def problem(self, part: str, error: RulesError | None) -> bool:
        """Record or clear the one problem of a part, and say whether that changed anything."""
        before = self._state["problems"]
        now = {name: said for name, said in before.items() if name != part}
        if error:
            now[part] = {"problem": error.problem[:_LONGEST_TEXT], "remedy": error.remedy[:_LONGEST_TEXT]}
        self.set(problems=now)
        return bool(now != before)

    def _write(self) -> None:
        data = json.dumps(self._state).encode()
        with suppress(OSError):
            os.pwrite(self._descriptor, data.ljust(max(_SIZE, os.fstat(self._descriptor).st_size)), 0)


@contextmanager
def held(path: Path) -> Iterator[Health]:
    """Be the one service. The lock dies with its holder."""
    import fcntl

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            which = f" (process {pid})" if (pid := read(path).get("pid")) else ""
            raise RulesError(f"The service is already running{which}.", "See it with `rules status`.") from None
        yield Health(descriptor, read(path))
    finally:
        os.close(descriptor)


def holder(path: Path) -> int | None:
    """The process that holds the lock, whether or not it answers."""
    import fcntl

    with suppress(FileNotFoundError), open(path, "rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return read(path).get("pid")
    return None


def read(path: Path) -> dict[str, Any]:
    """What the service last said. It holds only while the service answers."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def problems(state: dict[str, Any]) -> list[tuple[str, str]]:
    """Each with its remedy. Several parts can meet the same one."""
    return list(dict.fromkeys((said["problem"], said["remedy"]) for said in state.get("problems", {}).values()))
