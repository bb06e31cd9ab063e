"""Sessions in order, indexed once, so that weighing a candidate costs its fires and not the whole history."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property

from daemon.ingest.history import SessionRow


class Timeline(list[SessionRow]):
    """Oldest first, and never changed."""

    def __init__(self, sessions: Iterable[SessionRow]) -> None:
        super().__init__(sessions)
        self._in_repos: dict[frozenset[str], Timeline] = {}

    @cached_property
    def places(self) -> dict[int, int]:
        """By each session's key."""
        return {session.key: place for place, session in enumerate(self)}

    @cached_property
    def _ends(self) -> list[int]:
        return [session.ended for session in self]

    def in_repos(self, repos: Iterable[str]) -> "Timeline":
        """No repository means all."""
        if not (names := frozenset(map(str.lower, repos))):
            return self
        if names not in self._in_repos:
            self._in_repos[names] = Timeline(session for session in self if session.repo.lower() in names)
        return self._in_repos[names]

    def since(self, at: int) -> "Timeline":
        return Timeline(self[start:]) if (start := bisect_left(self._ends, at)) else self

    def around(self, at: int) -> tuple[list[SessionRow], list[SessionRow]]:
        """Those that had ended by then, and the rest."""
        return self[: (place := bisect_right(self._ends, at))], self[place:]

    def where(self, keys: set[int]) -> list[SessionRow]:
        return [self[place] for place in sorted(self.places[key] for key in keys if key in self.places)]
