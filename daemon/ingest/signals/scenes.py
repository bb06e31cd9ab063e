"""Each of the person's turns with what happened just before and after it."""

from collections.abc import Iterator
from typing import NamedTuple

from store.sessions import Entry
from store.steps import Say


class Scene(NamedTuple):
    entry: Entry
    said: Say
    before: list[Entry]
    """Since the person's last turn."""
    after: list[Entry]
    """Until their next one."""
    previous: Say | None


def scenes_of(entries: list[Entry]) -> Iterator[Scene]:
    turns = [(index, entry.step) for index, entry in enumerate(entries) if type(entry.step) is Say]
    edges = [-1, *(index for index, _ in turns), len(entries)]
    previous = None
    for (index, said), start, end in zip(turns, edges, edges[2:], strict=False):
        yield Scene(entries[index], said, entries[start + 1 : index], entries[index + 1 : end], previous)
        previous = said
