"""Derived tables. Each projection has a position in the log that commits with its work."""

from collections.abc import Callable
from dataclasses import dataclass

from store import log
from store.database import Store

EVENTS_PER_BATCH = 50_000


@dataclass(frozen=True)
class Projection:
    name: str
    version: str
    """Any change drops the tables and derives them again from the log."""
    tables: dict[str, str]
    """What follows each name in CREATE TABLE. Erasing a session deletes rows by their `session` column."""


@dataclass(frozen=True)
class Follower(Projection):
    """A projection that takes the log's events in order."""

    apply: Callable[[Store, int, int], None]


def reset(store: Store, projection: Projection) -> None:
    with store.transaction():
        for table, definition in projection.tables.items():
            store.execute(f"DROP TABLE IF EXISTS {table}")
            store.execute(f"CREATE TABLE {table} {definition}")
        store.execute("INSERT OR REPLACE INTO projections VALUES (?, ?, 0)", projection.name, projection.version)


def is_outdated(store: Store, projection: Projection) -> bool:
    return bool(store.value("SELECT version FROM projections WHERE name = ?", projection.name) != projection.version)


def position(store: Store, projection: Projection) -> int:
    return int(store.value("SELECT position FROM projections WHERE name = ?", projection.name))


def advance(store: Store, projection: Projection, seq: int) -> None:
    store.execute("UPDATE projections SET position = max(position, ?) WHERE name = ?", seq, projection.name)


def follow(store: Store, follower: Follower) -> None:
    head = log.head(store)
    for after in range(position(store, follower), head, EVENTS_PER_BATCH):
        upto = min(after + EVENTS_PER_BATCH, head)
        with store.transaction():
            follower.apply(store, after, upto)
            advance(store, follower, upto)
