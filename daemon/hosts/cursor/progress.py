"""Working through a database's list of a chat's messages, from where we stopped."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from daemon.hosts import lines
from daemon.hosts.protocol import Reading
from store.events import Thread, encode
from store.steps import Step


class _Position(Struct, array_like=True):
    index: int = 0
    before: str = ""
    """A hash of the ids before the index. Compaction and editing a prompt change them."""
    at: int = 0
    damaged: int = 0
    cwd: str = ""


class Progress:
    """The last turn is read again each time, since its messages change in place."""

    def __init__(self, ids: Sequence[str], position: bytes | None) -> None:
        saved = msgspec.msgpack.decode(position, type=_Position) if position else _Position()
        self._ids = ids
        self._turn = saved if saved.before == lines.mark(*ids[: saved.index]) else _Position()
        self.start, self.at, self.damaged, self.cwd = self._turn.index, self._turn.at, self._turn.damaged, saved.cwd
        self.parsed = 0
        self._more = False
        self._steps: list[tuple[int, Step]] = []
        self._approximate: set[str] = set()

    def begin_turn(self, index: int) -> bool:
        """False if enough has been read for one piece."""
        self._turn = _Position(index, "", self.at, self.damaged)
        self._more = index > self.start and self.parsed >= lines.BYTES_PER_READ
        return not self._more

    def add(self, steps: list[Step], *, approximate: bool) -> None:
        self._steps += [(self.at, step) for step in steps]
        if approximate:
            self._approximate.update(step.id for step in steps)

    def reading(self, thread: Thread) -> Reading:
        self._turn.before, self._turn.cwd = lines.mark(*self._ids[: self._turn.index]), self.cwd
        return Reading(
            thread, self._steps, encode(self._turn), self.parsed, self.damaged, self._more, self._approximate
        )
