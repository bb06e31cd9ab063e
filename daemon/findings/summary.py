"""The one precomputed row that `rules status` reads."""

from collections import Counter

from daemon.findings import report
from daemon.hosts import HOSTS
from daemon.ingest import history
from daemon.lessons import queue
from daemon.rulebook import live, standing
from store import sources
from store.database import Store
from store.fire_events import FIRE_COUNTS
from store.format import SUMMARY

_FILES_NAMED = 20


def save(store: Store, unreadable_hosts: dict[str, str]) -> None:
    live.catch_up(store)
    everything = history.select(store, history.Selection(days=None))
    per_host = Counter(session.host for session in everything.sessions)
    bookmarks = sorted(sources.listing(store).values(), key=lambda bookmark: (-bookmark.damaged, bookmark.path))
    damaged = [bookmark for bookmark in bookmarks if bookmark.damaged]
    unreadable = [bookmark for bookmark in bookmarks if bookmark.error and bookmark.gone_at is None]
    # A host of which nothing could be read is unknown, not empty.
    unknown = {*unreadable_hosts, *(bookmark.host for bookmark in unreadable)} - per_host.keys()
    expired = "SELECT count(*) FROM erased WHERE reason = 'expired' AND tombstone NOT IN (SELECT session FROM sessions)"
    summary = {
        "synced_at": history.now(),
        "sessions": {host: None if host in unknown else per_host[host] for host in HOSTS},
        "repos": len({session.repo for session in everything.sessions}),
        "steps": sum(session.steps for session in everything.sessions),
        "last_session_at": everything.latest,
        "backlog": len(queue.unread(store, everything.sessions)),
        "expired": store.value(expired),
        "proposals": _new_proposals(store, everything),
        "live": store.note(FIRE_COUNTS),
        "damaged": sum(bookmark.damaged for bookmark in damaged) + len(unreadable),
        "damaged_lines": sum(bookmark.damaged for bookmark in damaged),
        "damaged_files": [{"path": bookmark.path, "lines": bookmark.damaged} for bookmark in damaged[:_FILES_NAMED]],
        "unreadable": len(unreadable),
        "unreadable_files": [
            {"path": bookmark.path, "error": bookmark.error} for bookmark in unreadable[:_FILES_NAMED]
        ],
        "unreadable_hosts": unreadable_hosts,
    }
    with store.transaction():
        store.set_note(SUMMARY, summary)


def recount(store: Store) -> None:
    """After a change to the rulebook, which may have answered a proposal."""
    with store.lock():
        proposals = _new_proposals(store, history.select(store, history.Selection(days=None)))
        with store.transaction():
            store.set_note(SUMMARY, store.note(SUMMARY) | {"proposals": proposals})


def _new_proposals(store: Store, everything: history.History) -> int:
    answered = standing.load(store)
    return sum(not answered.of(each.check.id, each.rule) for each in report.build(store, everything).offered)
