"""Projections that are worked out a session at a time, so that workers can share them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import msgspec

from store import projections, sessions
from store.database import Store
from store.sessions import Packed, Session

BYTES_PER_BATCH = 500_000
SESSIONS_FOR_WORKERS = 25

Item = TypeVar("Item")
Tables = dict[str, list[tuple[object, ...]]]


@dataclass(frozen=True)
class Derivation(projections.Projection):
    derive: Callable[[Session], Tables]
    """A session's rows, less their first column, which is `session`."""


class Batch(NamedTuple):
    derivations: Sequence[Derivation]
    packed: bytes
    position: int
    """Every session changed up to this log position is in this batch or an earlier one."""


class Derived(NamedTuple):
    sessions: dict[int, Tables]
    position: int


def stale(store: Store, derivations: Sequence[Derivation]) -> list[tuple[int, int]]:
    """(changed, session) for what some derivation has not seen, oldest change first."""
    position = min(projections.position(store, derivation) for derivation in derivations)
    return store.execute(
        "SELECT changed, session FROM sessions WHERE changed > ? ORDER BY changed", position
    ).fetchall()


def groups(packed: Iterable[Packed]) -> Iterator[list[Packed]]:
    """Sessions in groups that are worth a trip to a worker."""
    return by_weight(packed, lambda each: sum(map(len, each.bodies)), BYTES_PER_BATCH)


def by_weight(items: Iterable[Item], weigh: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    group: list[Item] = []
    weight = 0
    for item in items:
        group.append(item)
        if (weight := weight + weigh(item)) >= limit:
            yield group
            group, weight = [], 0
    if group:
        yield group


def batches(store: Store, derivations: Sequence[Derivation], work: list[tuple[int, int]]) -> Iterator[Batch]:
    done = 0
    for packed in groups(sessions.pack(store, session) for _, session in work):
        done += len(packed)
        position = work[done][0] - 1 if done < len(work) else work[-1][0]
        yield Batch(derivations, msgspec.msgpack.encode(packed), position)


def run(batch: Batch) -> Derived:
    found: dict[int, Tables] = {}
    for packed in msgspec.msgpack.decode(batch.packed, type=list[Packed]):
        session = packed.unpack()
        found[session.key] = {
            table: rows for derivation in batch.derivations for table, rows in derivation.derive(session).items()
        }
    return Derived(found, batch.position)


def save(store: Store, derivations: Sequence[Derivation], derived: Derived) -> None:
    with store.transaction():
        for session, tables in derived.sessions.items():
            for table, rows in tables.items():
                store.execute(f"DELETE FROM {table} WHERE session = ?", session)
                if rows:
                    store.execute_many(f"INSERT INTO {table} VALUES ({session}{', ?' * len(rows[0])})", rows)
        for derivation in derivations:
            projections.advance(store, derivation, derived.position)
