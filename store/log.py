"""Appending to the event log, and reading it back."""

from collections.abc import Iterable, Iterator

from store.database import Store, as_json
from store.events import VERSION, Event, Row, decode_event


def append(store: Store, rows: Iterable[Row]) -> None:
    store.execute_many(
        f"INSERT OR IGNORE INTO events (key, kind, session, body, version) VALUES (?, ?, ?, ?, {VERSION})", rows
    )


def append_steps(store: Store, steps: Iterable[tuple[int, bytes]]) -> None:
    """(key, body) of each. A step belongs to no one session, since forks share it."""
    store.execute_many(
        f"INSERT OR IGNORE INTO events (key, body, kind, version) VALUES (?, ?, 'step', {VERSION})", steps
    )


def head(store: Store) -> int:
    return int(store.value("SELECT coalesce(max(seq), 0) FROM events"))


def between(store: Store, after: int, upto: int, *kinds: str) -> Iterator[tuple[int, int, Event]]:
    """(seq, session, event). Steps are not read this way, but through the sessions that hold them."""
    marks = ", ".join("?" * len(kinds))
    query = f"SELECT seq, session, body FROM events WHERE seq > ? AND seq <= ? AND kind IN ({marks}) ORDER BY seq"
    for seq, session, body in store.execute(query, after, upto, *kinds).fetchall():
        yield seq, session, decode_event(body)


def of_session(store: Store, session: int) -> list[Event]:
    rows = store.execute("SELECT body FROM events WHERE session = ? ORDER BY seq", session)
    return [decode_event(body) for (body,) in rows]


def latest(store: Store, session: int) -> int:
    """The key of the session's newest event, or 0."""
    return int(store.value("SELECT key FROM events WHERE session = ? ORDER BY seq DESC LIMIT 1", session) or 0)


def bodies(store: Store, keys: Iterable[int]) -> list[bytes]:
    query = "SELECT body FROM json_each(?) AS wanted CROSS JOIN events ON events.key = wanted.value"
    return [body for (body,) in store.execute(query, as_json(keys))]
