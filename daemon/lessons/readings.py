"""The stored readings."""

from collections.abc import Iterable
from typing import NamedTuple

from daemon.ingest import history
from daemon.ingest.history import SessionRow
from daemon.lessons.facets import Facet
from daemon.mining.check import Sighting
from store import log
from store.database import Store
from store.reading_events import Place, Read

NOTHING = "0 0.0"
"""The version of a store with no reading."""


class Reading(NamedTuple):
    session: SessionRow
    seq: int
    at: int
    reader: str
    facet: Facet
    places: dict[str, Place]
    recorded: tuple[str, ...]
    turns: dict[int, Place]

    def sighting(self, quote: str | None, detail: str = "") -> Sighting:
        place = self.places[quote] if quote else Place(0, self.session.ended)
        return Sighting(self.session.key, place.step, place.at, detail, quote or "")


def every(store: Store, sessions: Iterable[SessionRow] | None = None) -> list[Reading]:
    """Each that found something, in the order of marking. A session that grew can have several."""
    if not (events := log.of_types(store, Read)):
        return []
    rows = {row.key: row for row in (history.everything(store) if sessions is None else sessions)}
    standing = {(session, read.stamp): (seq, session, read) for seq, session, read in events}  # read again: the later
    return [
        Reading(rows[session], seq, r.at, r.reader, Facet.model_validate_json(r.facet), r.places, r.recorded, r.turns)
        for seq, session, r in sorted(standing.values(), key=lambda event: event[0])
        if r.facet and session in rows
    ]


def latest(store: Store, sessions: Iterable[SessionRow] | None = None) -> list[Reading]:
    """One for each session, oldest session first."""
    newest = {reading.session.key: reading for reading in every(store, sessions)}
    return sorted(newest.values(), key=lambda reading: (reading.session.ended, reading.session.id))


def stamps(store: Store) -> set[tuple[int | None, str]]:
    """(session, stamp) of every reading, those that found nothing included."""
    return {(session, read.stamp) for _, session, read in log.of_types(store, Read)}


def sessions_read(store: Store) -> set[int | None]:
    """At any stamp, whether or not anything was found."""
    return {session for session, _ in stamps(store)}


def version(store: Store) -> str:
    """Changes when a reading or a shaped check is added or erased."""
    query = """
        SELECT count(*) || ' ' || total(seq) FROM events INDEXED BY events_of_kind
        WHERE kind != 'step' AND kind IN ('read', 'shaped')
    """
    return str(store.value(query))
