"""What ingest needs from a host. Stamps and positions are opaque, so a source can be a file or a database's chat."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from store.events import Thread
from store.steps import Step


class Source(NamedTuple):
    """Where one thread of one session is kept."""

    name: str
    """Stays the same when the host moves or compresses it."""
    path: str
    stamp: str
    """Changes whenever there may be something new."""
    size: int
    modified: int


class Reading(NamedTuple):
    thread: Thread | None
    steps: list[tuple[int, Step]]
    """With their times in ms. Steps that are already stored may be repeated."""
    position: bytes
    parsed: int
    """Bytes parsed by this call."""
    damaged: int
    """Damaged records in all of the source up to the position."""
    more: bool


class Host(Protocol):
    NAME: str
    VERSION: int
    """Raise it when the parser finds more: the transcripts that survive are then read again."""

    def root(self, environment: Mapping[str, str]) -> Path: ...

    def find(self, root: Path, unreadable: Callable[[OSError], None]) -> Iterator[Source]: ...

    def read(self, source: Source, position: bytes | None) -> Reading:
        """A bounded piece of what follows the position. Raises OSError if the source cannot be read."""
