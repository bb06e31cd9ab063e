"""The open store: private files, migrations, transactions and the ingest lock."""

import fcntl
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from store import format

if TYPE_CHECKING:
    from sqlite_utils import Database

MINING = ".mining"
"""The lock for mining and replay, which must not hold up an append. To hold both locks, take this one first."""


class Store:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection

    @cached_property
    def db(self) -> "Database":
        from sqlite_utils import Database

        return Database(self._connection, execute_plugins=False)

    def execute(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self._connection.execute(sql, parameters)

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(sql, rows)

    def value(self, sql: str, *parameters: object) -> Any:
        row = self.execute(sql, *parameters).fetchone()
        return row[0] if row else None

    def note(self, name: str) -> Any:
        return format.read_note(self._connection, name)

    def set_note(self, name: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", name, json.dumps(value))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        # A deferred BEGIN that reads first fails at once if another process writes, whatever the timeout.
        self.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Queries inside see one state of the store, whatever another process commits meanwhile."""
        self.execute("SAVEPOINT snapshot")
        try:
            self.execute("SELECT 1 FROM notes")  # the first read fixes the state
            yield
        finally:
            if self._connection.in_transaction:
                self.execute("RELEASE snapshot")

    @contextmanager
    def lock(self, name: str = "") -> Iterator[None]:
        """One ingest at a time. A POSIX lock dies with its holder, and forked workers do not inherit it."""
        with open(self.path.with_suffix(f"{name}.lock"), "ab", opener=private) as file:
            fcntl.lockf(file, fcntl.LOCK_EX)
            yield

    def check(self) -> None:
        verdict = self.value("PRAGMA quick_check(1)")
        if verdict != "ok":
            raise format.damaged(self.path, " ".join(verdict.split()))


def private(path: str, flags: int) -> int:
    """An opener that creates the file for its owner alone."""
    return os.open(path, flags | os.O_CREAT, 0o600)


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)  # SQLite gives its WAL the same mode
    with format.connect(path) as connection:
        store = Store(path, connection)
        if len(format.applied_migrations(connection, path)) < len(format.MIGRATIONS):
            from store.migrations import migrations

            with store.lock():
                store.execute("PRAGMA journal_mode = WAL")
                migrations.apply(store.db)
        store.execute("PRAGMA synchronous = NORMAL")
        store.execute("PRAGMA cache_size = -32000")
        store.execute("PRAGMA journal_size_limit = 4000000")
        yield store


@contextmanager
def peek_store(path: Path) -> Iterator[Store]:
    """For hooks: read-only, never created or migrated, and quick to give up if it is locked."""
    with format.connect(path, peek=True) as connection:
        format.applied_migrations(connection, path)
        yield Store(path, connection)


def as_json(keys: Iterable[int | str]) -> str:
    """Any number of keys as one parameter, for `json_each`."""
    return json.dumps(list(keys))
