"""What a miner is: a module that notes clues in one session at a time, and proposes from all of them together."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from daemon.engine import place, programs, shell
from daemon.ingest import folders, signals
from daemon.ingest.history import SessionRow
from daemon.mining.check import Check, Habit
from store.sessions import Session

Data = TypeVar("Data")


class Scene:
    """One session, and the work on it that miners share."""

    def __init__(self, session: Session, wrappers: programs.Wrappers) -> None:
        self.entries = session.entries
        self.top = folders.project_top(session.cwd, session.worktree)
        self._wrappers = wrappers
        self._scripts: dict[str, shell.Script] = {}

    @cached_property
    def flags(self) -> dict[int, signals.Flags]:
        """Of the person's turns, by each entry's key."""
        return {entry.key: flags for entry, flags in signals.turns(self.entries)}

    def script(self, command: str) -> shell.Script:
        """Parsing is the costly part of mining, so look at the text first."""
        if command not in self._scripts:
            self._scripts[command] = shell.parse(command, self._wrappers)
        return self._scripts[command]

    def place(self, *parts: str) -> place.Place:
        return place.locate(self.top, *parts)


class Clue(NamedTuple, Generic[Data]):
    session: SessionRow
    """As `clues.as_mined` leaves it: only its id, host, repository, start and title, and whether it has turns."""
    step: int
    at: int
    data: Data


class Miner(Protocol):
    @property
    def Noted(self) -> Any:
        """The type of its clues' data, which msgspec stores."""

    def observe(self, scene: Scene) -> Iterable[tuple[int, Any]]:
        """(place in the entries, data). Runs in a worker. Clues at copied entries are dropped."""

    def propose(self, clues: Sequence[Clue[Any]], sessions: Mapping[int, SessionRow]) -> Iterable[Check | Habit]:
        """From the clues of every repository, oldest first. It is pure, and runs whenever they change."""
