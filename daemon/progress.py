"""Telling whoever waits how long work is going, from however deep in a command it runs."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import Literal, TypeVar

Stage = Literal["rebuild", "read", "mine", "replay", "erase", "write"]
Progress = Callable[[Stage, int, int], None]
"""Takes how much is done, and of what total."""

_FEW = 25

Answer = TypeVar("Answer")

display: ContextVar[Callable[[], AbstractContextManager[Progress]]] = ContextVar("display")
"""Set by a command. What it opens is gone from the screen once closed."""


def unseen(stage: Stage, done: int, total: int) -> None:
    pass


def shown() -> AbstractContextManager[Progress]:
    return display.get(lambda: nullcontext(unseen))()


def counted(
    stage: Stage, answers: Iterable[Answer], total: int, size: Callable[[Answer], int] = lambda _: 1
) -> Iterator[Answer]:
    with shown() as progress:
        done = 0
        if total > _FEW:  # the first answer may wait for workers to start
            progress(stage, done, total)
        for answer in answers:
            progress(stage, done := done + size(answer), total)
            yield answer
