"""Appending to the event log, and reading it back."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_
from typing import Any, TypeVar

import msgspec

from store.database import Store, as_json
from store.events import VERSION, Event, Row, decode_event

Kind = TypeVar("Kind", bound=msgspec.Struct)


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
    for seq, session, body in _of_kinds(store, kinds, after, upto):
        yield seq, session, decode_event(body)


def of_types(store: Store, *types: type[Kind], after: int = 0) -> list[tuple[int, int | None, Kind]]:
    """(seq, session, event) of every event of these types, in order."""
    by_tag = {str(type_.__struct_config__.tag): type_ for type_ in types}
    decode = msgspec.msgpack.Decoder(reduce(or_, types)).decode
    return [(seq, session, decode(body)) for seq, session, body in _of_kinds(store, by_tag, after, head(store))]


def _of_kinds(store: Store, kinds: Iterable[str], after: int, upto: int) -> list[Any]:
    query = """
        SELECT seq, session, body FROM events INDEXED BY events_of_kind
        WHERE kind != 'step' AND kind IN (SELECT value FROM json_each(?)) AND seq > ? AND seq <= ? ORDER BY seq
    """
    return store.execute(query, as_json(kinds), after, upto).fetchall()


def of_session(store: Store, session: int) -> list[Event]:
    query = "SELECT body FROM events WHERE session = ? AND kind IN ('grew', 'located', 'erased') ORDER BY seq"
    return [decode_event(body) for (body,) in store.execute(query, session)]


def latest(store: Store, session: int) -> int:
    """The key of the session's newest growth or tombstone, or 0."""
    query = "SELECT key FROM events WHERE session = ? AND kind IN ('grew', 'erased') ORDER BY seq DESC LIMIT 1"
    return int(store.value(query, session) or 0)


def bodies(store: Store, keys: Iterable[int]) -> list[bytes]:
    query = "SELECT body FROM json_each(?) AS wanted CROSS JOIN events ON events.key = wanted.value"
    return [body for (body,) in store.execute(query, as_json(keys))]
