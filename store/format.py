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


@contextmanager
def connect(path: Path, *, peek: bool = False) -> Iterator[sqlite3.Connection]:
    target, seconds = (f"{path.absolute().as_uri()}?mode=ro", 0.2) if peek else (str(path), 60)
    try:
        with closing(sqlite3.connect(target, timeout=seconds, isolation_level=None, uri=peek)) as connection:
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
    with connect(path) as connection:
        return read_note(connection, name) if applied_migrations(connection, path) else None
