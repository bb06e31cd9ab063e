"""What the hook remembers of a session: a small file each, locked while a call is judged."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from daemon.engine.state import State
from store.events import encode

_SECONDS_FOR_THE_LOCK = 2
_CALLS_KEPT = 32
_PAUSES_KEPT = 200


class Memory(Struct):
    cwd: str = ""
    """Where the session started."""
    placed: str = ""
    """The rulebook's version when the checkout and repository were last worked out."""
    excluded: bool = False
    """The settings keep its text out of the store. Rules still hold in it."""
    engine: State = msgspec.field(default_factory=State)
    calls: dict[str, tuple[str, str]] = {}
    """The folder and branch in which each running call began. Afterwards, the host reports where it ended."""
    paused: list[tuple[str, int]] = []
    """(rule, content) of the calls that go through if they are repeated."""
    awaited: list[tuple[int, str, str]] = []
    """(what was heard, whose settings brought it, the refusal) for what may come again through other settings."""
    lasting: bool = False
    """False if its file cannot be used."""


@contextmanager
def of_session(path: Path) -> Iterator[Memory]:
    with ExitStack() as stack:
        try:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            stack.callback(os.close, file := os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
            _lock(file)
            saved = os.pread(file, os.fstat(file).st_size, 0)
            memory = _decoded(saved)
            saved = saved or _save(file, memory)  # finds a full disk before anything relies on it
        except OSError:
            memory = Memory()
        yield memory
        if memory.lasting:
            memory.calls = dict(list(memory.calls.items())[-_CALLS_KEPT:])
            del memory.awaited[:-_CALLS_KEPT]
            del memory.paused[:-_PAUSES_KEPT]
            with suppress(OSError):
                if encode(memory) != saved:
                    _save(file, memory)


def _lock(file: int) -> None:
    """flock, since it also keeps apart the threads of one process."""
    deadline = time.monotonic() + _SECONDS_FOR_THE_LOCK
    while True:
        try:
            return fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.002)


def _decoded(saved: bytes) -> Memory:
    try:
        return msgspec.msgpack.decode(saved, type=Memory)
    except ValueError:
        return Memory(lasting=True)


def _save(file: int, memory: Memory) -> bytes:
    os.pwrite(file, data := encode(memory), 0)
    os.ftruncate(file, len(data))
    return data
