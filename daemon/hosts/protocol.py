"""What ingest needs from a host. Stamps and positions are opaque, so a source can be a file or a database's chat."""

from collections.abc import Callable, Collection, Iterator, Mapping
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
    approximate: Collection[str] = ()
    """The ids of the steps for which the host recorded no time."""


class Search(NamedTuple):
    environment: Mapping[str, str]
    unreadable: Callable[[OSError], None]
    stamp_of: Callable[[str], str]
    """The stamp with which the source of that name was last read, if any. It can spare a costly look."""
    only: Collection[str] = ()
    """Files that changed. If there are any, the sources that they cannot affect may be left out."""


class Watch(NamedTuple):
    """A folder that holds sources. It need not exist yet."""

    folder: Path
    recursive: bool = True

    def holds(self, path: str) -> bool:
        return self.folder in Path(path).parents[: None if self.recursive else 1]


class Conventions(NamedTuple):
    """What a host reads in a project, and where it puts checkouts."""

    folder: str
    """A project's folder for its rules, commands and skills."""
    instructions: tuple[str, ...]
    """The names of its instruction files, in lower case."""
    worktrees: tuple[str, ...] = ()
    """Patterns for the worktrees that it keeps outside the project. The group `name` is the project's."""


class Host(Protocol):
    NAME: str
    CONVENTIONS: Conventions
    ROOT_VARIABLE: str
    """The environment variable that moves its root, if there is one."""
    VARIABLES: tuple[str, ...]
    """All that move any of its folders. The service is given these."""
    VERSION: int
    """Raise it when the parser finds more: the transcripts that survive are then read again."""

    def root(self, environment: Mapping[str, str]) -> Path:
        """The folder of its settings."""

    def watches(self, environment: Mapping[str, str]) -> list[Watch]: ...

    def matters(self, path: str) -> bool:
        """Whether a change to this file in a watched folder may be news. What our own reading touches is not."""

    def files_of(self, path: str) -> tuple[str, ...]:
        """The files that can change when the source at this path grows."""

    def find(self, search: Search) -> Iterator[Source]: ...

    def read(self, source: Source, position: bytes | None) -> Reading:
        """A bounded piece of what follows the position.

        Raises OSError if the source cannot be read, and BlockingIOError if that will pass by itself.
        """

    def caveats(self, environment: Mapping[str, str]) -> list[str]:
        """What `rules doctor` says is unread or untried. None of it has a remedy."""
