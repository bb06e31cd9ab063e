"""The half of ingest that workers do: from a source's growth to rows that are ready to append."""

import errno
from typing import NamedTuple

from daemon.hosts import HOSTS
from daemon.hosts.protocol import Source
from daemon.ingest.clean import clean
from daemon.ingest.secrets import redact
from store.codec import encode_step
from store.events import Thread, identity
from store.steps import Step

# Never trying again would lose a finished session, whose file does not change before its host deletes it.
_PASSING = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EIO, errno.ESTALE, errno.ETIMEDOUT)


class Task(NamedTuple):
    key: int
    host: str
    source: Source
    position: bytes | None


class Piece(NamedTuple):
    task: Task
    thread: Thread | None = None
    steps: tuple[tuple[int, int, int, bytes], ...] = ()
    """Identity, time, event key and body. Plain tuples cross between processes fastest."""
    position: bytes | None = None
    parsed: int = 0
    damaged: int = 0
    more: bool = False
    error: str = ""
    approximate: frozenset[int] = frozenset()
    """The identities of the steps that have no time of their own."""
    busy: bool = False
    """The error will pass, so try again even if the source does not change."""


def read_all(tasks: list[Task]) -> list[Piece]:
    return [_read(task) for task in tasks]


def _read(task: Task) -> Piece:
    try:
        reading = HOSTS[task.host].read(task.source, task.position)
        steps = _rows(reading.steps)
    except OSError as error:
        why = error.strerror or type(error).__name__
        busy = isinstance(error, BlockingIOError) or error.errno in _PASSING
        return Piece(task, position=task.position, error=why, busy=busy)
    except MemoryError:
        return Piece(task, position=task.position, error="Out of memory", busy=True)
    except Exception as error:  # a fault of ours with one file must not stop the others
        return Piece(task, position=task.position, error=f"our parser failed with {type(error).__name__}")
    if thread := reading.thread:
        thread.cwd, thread.remote = redact(thread.cwd.replace("\0", "")), redact(thread.remote)
    approximate = frozenset(identity(step) for _, step in reading.steps if step.id in reading.approximate)
    return Piece(task, thread, steps, reading.position, reading.parsed, reading.damaged, reading.more, "", approximate)


def _rows(steps: list[tuple[int, Step]]) -> tuple[tuple[int, int, int, bytes], ...]:
    latest: dict[int, tuple[int, Step]] = {}
    for at, step in steps:  # a revision takes the place and time of the first
        key = identity(step)
        latest[key] = (latest[key][0] if key in latest else at), step
    return tuple((key, at, *encode_step(clean(step))) for key, (at, step) in latest.items())
