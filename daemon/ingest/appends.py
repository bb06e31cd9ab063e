"""The service's short way from a changed file to `rules status`: read that file alone, and update the counts."""

from collections.abc import Collection, Mapping
from typing import Literal

from daemon.ingest import counts, reading, repos, scan
from daemon.ingest.activity import ACTIVITY
from daemon.ingest.commit import Committer
from daemon.ingest.naming import Naming
from daemon.ingest.reading import Task
from daemon.settings import Settings
from store import derive, log, projections, sources
from store.database import Store
from store.membership import MEMBERSHIP

MAX_FILES = 20
MAX_NEW_BYTES = 2_000_000
_MAX_EVENTS_BEHIND = 5_000

Outcome = Literal["nothing", "read", "too much"]
"""What is too much is left for a whole catch-up."""


def take(
    store: Store, settings: Settings, environment: Mapping[str, str], host: str, paths: Collection[str]
) -> Outcome:
    """The caller holds the ingest lock."""
    naming = Naming(settings)
    followers = MEMBERSHIP, repos.projection(naming)
    if len(paths) > MAX_FILES or not all(_is_nearly_current(store, each) for each in followers):
        return "too much"
    if projections.is_outdated(store, ACTIVITY):
        return "too much"
    projections.follow(store, MEMBERSHIP)
    tasks, _, unreadable = scan.of_paths(store, environment, naming.digest, host, paths)
    if len(tasks) > MAX_FILES or sum(t.source.size for t in tasks if not t.position) > MAX_NEW_BYTES:
        return "too much"
    if not tasks:
        return "read" if unreadable else "nothing"  # a catch-up records what is unreadable
    marks = _marks(store, tasks)
    unfinished = Committer(store, naming).commit(reading.read_all(tasks))
    for follower in followers:
        projections.follow(store, follower)
    if len(stale := derive.stale(store, [ACTIVITY])) > derive.SESSIONS_FOR_WORKERS:
        return "too much"
    _count(store, stale, afresh=marks != _marks(store, tasks))
    return "too much" if unfinished else "read"


def _is_nearly_current(store: Store, follower: projections.Follower) -> bool:
    return (
        not projections.is_outdated(store, follower)
        and log.head(store) - projections.position(store, follower) < _MAX_EVENTS_BEHIND
    )


def _marks(store: Store, tasks: list[Task]) -> list[object]:
    found = (sources.get(store, task.key) for task in tasks)
    return [mark and (mark.session, mark.damaged, mark.error) for mark in found]


def _count(store: Store, stale: list[tuple[int, int]], *, afresh: bool) -> None:
    sessions = [session for _, session in stale]
    before = counts.tally(store, sessions)
    for batch in derive.batches(store, [ACTIVITY], stale):
        derive.save(store, [ACTIVITY], derive.run(batch))
    after = counts.tally(store, sessions)
    if afresh or before.sessions != after.sessions:
        counts.save(store)
    else:
        counts.add(store, before, after)


def latest(store: Store, since: int, limit: int) -> list[tuple[str, str]]:
    """The host and path of the sources that were active last."""
    query = """
        SELECT host, path FROM activity JOIN sources USING (session) WHERE ended > ? AND gone_at IS NULL
        GROUP BY 1, 2 ORDER BY max(ended) DESC LIMIT ?
    """
    return store.execute(query, since, limit).fetchall()
