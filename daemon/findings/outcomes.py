"""What followed each live fire, kept by session. Working it out loads the session, which no report should wait for."""

from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple

import msgspec

from daemon import versions
from daemon.rulebook import live
from daemon.rulebook.live import LiveFire
from store.database import Store
from store.events import encode, session_key
from store.fire_events import Fired
from store.projections import Projection

_decode = msgspec.msgpack.Decoder(list[LiveFire]).decode


class _Session(NamedTuple):
    key: int
    changed: int | None
    """None while its transcript has not been read."""
    fires: list[Fired]
    kept: bytes | None


def projection() -> Projection:
    table = "(session INTEGER PRIMARY KEY, changed INTEGER NOT NULL, fires INTEGER NOT NULL, body BLOB NOT NULL)"
    return Projection("outcomes", versions.of_code("rulebook/live", "rulebook/replay"), {"outcomes": table})


def catch_up(store: Store) -> None:
    for key, changed, fires, kept in _sessions(store, live.recorded(store)):
        if changed is not None and kept is None:
            row = key, changed, len(fires), encode(live.joined(store, fires))
            store.execute("INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?, ?)", *row)


def of(store: Store, recorded: list[Fired]) -> list[LiveFire]:
    """Newest first. `recorded` is every fire."""
    found: list[LiveFire] = []
    for session in _sessions(store, recorded):
        found += _decode(session.kept) if session.kept else live.joined(store, session.fires)
    return sorted(found, key=attrgetter("at"), reverse=True)


def of_rule(store: Store, id: str) -> list[LiveFire]:
    return [fire for fire in of(store, live.recorded(store)) if fire.rule == id]


def _sessions(store: Store, recorded: list[Fired]) -> list[_Session]:
    by_id: dict[tuple[str, str], list[Fired]] = defaultdict(list)
    for fire in recorded:
        by_id[fire.host, fire.session_id].append(fire)
    query = """
        SELECT sessions.changed, iif(outcomes.changed = sessions.changed AND fires = ?, body, NULL)
        FROM sessions LEFT JOIN outcomes USING (session) WHERE session = ?
    """
    found = []
    for (host, id), fires in by_id.items():
        changed, kept = store.execute(query, len(fires), key := session_key(host, id)).fetchone() or (None, None)
        found.append(_Session(key, changed, fires, kept))
    return found
