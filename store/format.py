"""Connecting to the store, and refusing one that is not ours to write to. Light enough for `rules status`."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from store.errors import RulesError

MIGRATIONS = ("create_log",)
SUMMARY = "summary"
SWEEP = "sweep"
RULE_COUNTS = "rule counts"


def damaged(path: Path, why: object) -> RulesError:
    return RulesError(
        f"The store {path} is damaged ({why}). It was left as it is.",
        "Restore it from a backup, or move it aside: `rules sync` then reads the surviving transcripts afresh.",
    )


def _opened(path: Path, peek: bool, reading: bool) -> sqlite3.Connection:
    address, seconds = path.absolute().as_uri(), 0.2 if peek else 60
    connection = sqlite3.connect(
        f"{address}?mode=ro" if peek else address, timeout=seconds, isolation_level=None, uri=True
    )
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.DatabaseError as error:
        connection.close()
        if not (reading and error.sqlite_errorname == "SQLITE_IOERR_SHMSIZE"):
            raise
        # A full disk has no room for the WAL's index. Then nobody can write, so the file is read as it stands.
        return sqlite3.connect(f"{address}?immutable=1", isolation_level=None, uri=True)
    return connection


@contextmanager
def connect(path: Path, *, peek: bool = False, reading: bool = False) -> Iterator[sqlite3.Connection]:
    try:
        with closing(_opened(path, peek, peek or reading)) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise damaged(path, error) from error
        if code.startswith(("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
            raise RulesError(
                f"Cannot use the store {path}: {error}.",
                "Check its permissions, the free disk space and other programs that hold it open, then try again.",
            ) from error
        raise


def applied_migrations(connection: sqlite3.Connection, path: Path) -> set[str]:
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    if not tables:
        return set()
    if "_sqlite_migrations" not in tables:
        raise damaged(path, "it holds another program's tables")
    applied = {name for (name,) in connection.execute("SELECT name FROM _sqlite_migrations")}
    if not applied <= set(MIGRATIONS):
        raise RulesError(
            f"The store {path} was written by a newer version of rules. It was left as it is.",
            "Upgrade rules, or set RULES_HOME to another folder.",
        )
    return applied


def read_note(connection: sqlite3.Connection, name: str) -> Any:
    row = connection.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else None


def peek_note(path: Path, name: str) -> Any:
    """One note, without creating or migrating the store."""
    if not path.exists():
        return None
    with connect(path, reading=True) as connection:
        return read_note(connection, name) if applied_migrations(connection, path) else None
