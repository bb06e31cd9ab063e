"""The one exception to append-only. Erasing leaves a tombstone, and no text in the WAL or in free pages."""

from msgspec.structs import replace

from store import log, membership, sources
from store.database import Store, as_json
from store.events import Erased, Grew, event_row
from store.reading_events import Shaped
from store.rule_events import Cited

_UNSCRUBBED = "unscrubbed"


def erase(store: Store, tombstones: dict[int, Erased]) -> None:
    """Remove these sessions, their derived rows, and the steps that no other session holds."""
    with store.transaction():
        held = {session: _held(store, session) for session in tombstones}
        kin = {
            other for session, (steps, _) in held.items() for other in membership.other_holders(store, session, steps)
        }
        kin -= tombstones.keys()
        unheld = {event for _, events in held.values() for event in events}
        kept: set[int] = set()
        for steps, events in (_held(store, session) for session in kin):
            kept |= steps
            unheld -= events
        for session, tombstone in tombstones.items():
            if tombstone.reason == "forgotten":
                tombstone = replace(tombstone, steps=sorted(held[session][0] - kept))
            # The tombstone goes first, so that the log's head never moves back.
            log.append(store, [event_row(tombstone, session)])
            store.execute("DELETE FROM events WHERE session = ? AND kind != 'erased'", session)
            sources.blank(store, session)
        store.execute("DELETE FROM events WHERE key IN (SELECT value FROM json_each(?))", as_json(unheld))
        for table in store.db.tables:
            if table.name not in ("events", "sources") and "session" in table.columns_dict:
                query = f"DELETE FROM {table.name} WHERE session IN (SELECT value FROM json_each(?))"
                store.execute(query, as_json(tombstones))
        _uncite(store, tombstones)
        _unshape(store, tombstones)
        membership.settle(store, kin, log.head(store))
        store.set_note(_UNSCRUBBED, True)


def _uncite(store: Store, tombstones: dict[int, Erased]) -> None:
    """Remove what the rulebook took from these sessions. The quotes of filed rules outlive expiry."""
    forgotten = {session for session, tombstone in tombstones.items() if tombstone.reason == "forgotten"}
    for seq, _, cited in log.of_types(store, Cited):
        gone = forgotten if cited.kind == "quote" else tombstones.keys()
        if cited.sources is None or any(source.session in gone for source in cited.sources):
            store.execute("DELETE FROM events WHERE seq = ?", seq)


def _unshape(store: Store, tombstones: dict[int, Erased]) -> None:
    """Remove the checks that a reader shaped from these sessions, or with their text before its eyes."""
    forgotten = any(tombstone.reason == "forgotten" for tombstone in tombstones.values())
    for seq, _, shaped in log.of_types(store, Shaped):
        goes = any(session in tombstones for session in shaped.sessions) if shaped.sessions else forgotten
        if goes:
            store.execute("DELETE FROM events WHERE seq = ?", seq)


def _held(store: Store, session: int) -> tuple[set[int], set[int]]:
    """A session's steps, and the events of all their revisions."""
    members = [
        member for event in log.of_session(store, session) if isinstance(event, Grew) for member in event.members
    ]
    return {member.step for member in members}, {member.event for member in members}


def is_unscrubbed(store: Store) -> bool:
    return bool(store.note(_UNSCRUBBED))


def scrub(store: Store) -> bool:
    """Rewrite the files after an erasure. False while a reader pins the old pages; the next call tries again."""
    if not is_unscrubbed(store):
        return True
    store.execute("VACUUM")
    timeout = store.value("PRAGMA busy_timeout")
    store.execute("PRAGMA busy_timeout = 3000")
    busy = store.value("PRAGMA wal_checkpoint(TRUNCATE)")
    store.execute(f"PRAGMA busy_timeout = {timeout}")
    if not busy:
        store.set_note(_UNSCRUBBED, False)
    return not busy
