"""What is kept of one failure, and how failures are counted."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Literal, TypeVar

from msgspec import Struct

from daemon.ingest.history import independent
from daemon.mining.miner import Clue

Kind = Literal["missing", "option", "swapped", "unquoted", "slow", "other", "ordinary", "harmless"]
"""What is ordinary looks like a bug in the code, and counts only if the run turned green with no edit.
What is harmless is a line that a green run printed, or the route of a request that worked."""
How = Literal["launch", "variable", "folder", "route", "word", "add", "drop", "first", "instead", "patience"]
"""Where several things changed at once, the earlier kind is taken for the cause."""

WITH_A_REPAIR = 2
WITHOUT_A_REPAIR = 3

Key = TypeVar("Key", bound=Hashable)


class Change(Struct, array_like=True, frozen=True):
    how: How
    old: str = ""
    new: str = ""
    spelled: str = ""
    """The new flag or variable with its value, which may differ between sessions."""

    @property
    def key(self) -> tuple[How, str, str]:
        return self.how, self.old, self.new


class Failure(Struct, array_like=True, frozen=True):
    kind: Kind
    signature: str
    """A pattern for the line, without what varies."""
    line: str = ""
    token: str = ""
    """What the line names: the missing program, the refused word, or the program that answered instead."""
    command: str = ""
    head: str = ""
    """The program and its subcommands."""
    marks: tuple[str, ...] = ()
    """Its variables, flags and plain arguments."""
    route: str = ""
    local: bool = False
    """The program is the project's own, or one that it pins."""
    repair: str = ""
    changes: tuple[Change, ...] = ()
    quote: str = ""

    @property
    def program(self) -> str:
        return self.head.partition(" ")[0]


Clues = Sequence[Clue[Failure]]


def grouped(clues: Iterable[Clue[Failure]], key: Callable[[Clue[Failure]], Key]) -> dict[Key, list[Clue[Failure]]]:
    groups = defaultdict(list)
    for clue in clues:
        groups[key(clue)].append(clue)
    return groups


def occasions(clues: Clues) -> int:
    return independent(clue.session for clue in clues)


def by_repair(clues: Clues, *hows: How) -> list[tuple[Change, Clues]]:
    """Each change of these kinds with the failures that it repaired, the best supported first."""
    groups: dict[tuple[How, str, str], tuple[Change, list[Clue[Failure]]]] = {}
    for clue in clues:
        for change in clue.data.changes:
            if change.how in hows:
                groups.setdefault(change.key, (change, []))[1].append(clue)
    return sorted(groups.values(), key=lambda group: (-occasions(group[1]), hows.index(group[0].how)))
