"""How far each transcript has been read. A row commits with the events that came from it."""

from typing import NamedTuple

from store.database import Store


class Bookmark(NamedTuple):
    key: int
    host: str
    path: str
    """Empty if its session is excluded or forgotten."""
    stamp: str
    """The host's summary of the source as last read to its end; empty while more remains."""
    parser: str
    session: int | None = None
    damaged: int = 0
    error: str = ""
    gone_at: int | None = None
    position: bytes | None = None
    """Where to resume, in the host's own terms."""


def listing(store: Store) -> dict[int, Bookmark]:
    """Every bookmark, without its position."""
    rows = store.execute(f"SELECT {', '.join(Bookmark._fields[:-1])} FROM sources")
    return {row[0]: Bookmark(*row) for row in rows}


def get(store: Store, key: int) -> Bookmark | None:
    row = store.execute(f"SELECT {', '.join(Bookmark._fields)} FROM sources WHERE key = ?", key).fetchone()
    return Bookmark(*row) if row else None


def save(store: Store, bookmark: Bookmark) -> None:
    columns, marks = ", ".join(bookmark._fields), ", ".join("?" * len(bookmark))
    store.execute(f"INSERT OR REPLACE INTO sources ({columns}) VALUES ({marks})", *bookmark)


def mark_gone(store: Store, keys: list[int], now: int) -> None:
    store.execute_many("UPDATE sources SET gone_at = ? WHERE key = ?", [(now, key) for key in keys])


_GONE = """
    SELECT session, max(gone_at) AS gone FROM sources WHERE session IS NOT NULL
    GROUP BY session HAVING count(gone_at) = count(*)
"""


def gone_before(store: Store, time: int) -> list[int]:
    """Sessions whose every transcript disappeared by this time."""
    return [session for session, _ in store.execute(f"{_GONE} AND gone <= ?", time)]


def first_gone(store: Store) -> int | None:
    first: int | None = store.value(f"SELECT min(gone) FROM ({_GONE})")
    return first


def blank(store: Store, session: int) -> None:
    """Drop the paths and parser state of an erased session, keeping only enough not to read it again."""
    store.execute("DELETE FROM sources WHERE session = ? AND gone_at IS NOT NULL", session)
    store.execute(
        "UPDATE sources SET path = '', session = NULL, damaged = 0, error = '', position = NULL WHERE session = ?",
        session,
    )
