"""Reading a database that Cursor may be writing to, without changing or holding up anything."""

import errno
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from daemon.hosts import files
from daemon.hosts.lines import is_plausible, milliseconds
from daemon.hosts.loose import well_formed

MAX_VALUE = 64_000_000
_SECONDS_FOR_A_LOCK = 1
_WAL_VERSIONS = b"\x02\x02"

Shape = TypeVar("Shape")


def stamp(path: str) -> str:
    """New rows can be in the `-wal` file alone. Readers touch the `-shm` file, and can leave an empty `-wal`."""
    found = files.stamp(os.stat(path))
    with suppress(FileNotFoundError):
        if (wal := os.stat(f"{path}-wal")).st_size:
            return f"{found}:{wal.st_size}:{wal.st_mtime_ns}"
    return found


@contextmanager
def opened(path: str) -> Iterator[sqlite3.Connection]:
    """Each query is a transaction of its own. Every failure is an OSError."""
    with open(path, "rb") as file:
        # Nobody has it open. A plain read-only connection would leave `-wal` and `-shm` files behind.
        at_rest = file.read(20)[18:] == _WAL_VERSIONS and not os.path.exists(f"{os.path.realpath(path)}-wal")
    before, uri = stamp(path), Path(path).absolute().as_uri() + ("?mode=ro&immutable=1" if at_rest else "?mode=ro")
    try:
        with closing(sqlite3.connect(uri, uri=True, timeout=_SECONDS_FOR_A_LOCK, isolation_level=None)) as connection:
            connection.text_factory = bytes
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE)
            yield connection
    except sqlite3.Error as error:
        passing = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL"))
        raise OSError(errno.EAGAIN if passing else errno.EBADMSG, str(error), path) from error
    except UnicodeDecodeError as error:  # SQLite's message quotes a damaged schema
        raise OSError(errno.EBADMSG, "malformed database schema", path) from error
    if at_rest and stamp(path) != before:
        raise OSError(errno.EAGAIN, "Cursor opened it while it was being read", path)


def value(connection: sqlite3.Connection, query: str, *arguments: object) -> bytes | None:
    """None if there is none, and empty if it is too large or is neither text nor bytes."""
    try:
        rows = connection.execute(query, arguments).fetchall()
    except sqlite3.DataError:
        return b""
    if not rows or rows[0][0] is None:
        return None
    return rows[0][0] if isinstance(rows[0][0], bytes) else b""


def decoded(data: bytes | None, shape: type[Shape]) -> Shape | None:
    """Only the shape's fields are kept: keys and account details lie beside them."""
    with suppress(ValueError, RecursionError):
        return msgspec.json.decode(data or b"", type=shape)
    with suppress(ValueError, RecursionError):  # a lone surrogate escape is no damage
        return msgspec.json.decode(well_formed(json.loads(data or b"")), type=shape)
    return None


def undecodable(path: str) -> OSError:
    return OSError(errno.EILSEQ, "a chat in it cannot be decoded", path)


def time_of(value: object) -> int:
    """A time in ms, from a number or ISO text. 0 if it is neither."""
    at = milliseconds(value) if isinstance(value, str) else value
    return int(at) if isinstance(at, int | float) and is_plausible(at) else 0
