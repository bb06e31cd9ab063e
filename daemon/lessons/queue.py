"""The sessions that no reader has read as they now stand."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from daemon.hosts import HOSTS
from daemon.hosts.reading import readers
from daemon.ingest.history import SessionRow
from daemon.lessons import readings
from store.database import Store
from store.format import SUMMARY

TOP = 30
BATCH = 5


class Waiting(NamedTuple):
    session: SessionRow
    signal: int


def unread(store: Store, sessions: Iterable[SessionRow], *, again: bool = False) -> list[Waiting]:
    """In the order given, less those that only hit infrastructure trouble."""
    read = set() if again else readings.stamps(store)
    standards = dict(store.execute("SELECT session, count(*) FROM turns WHERE standard GROUP BY session"))
    troubles = {session: counts for session, *counts in store.execute("SELECT * FROM trouble")}
    waiting = []
    for row in sessions:
        errors, reverts, preferences, only_infrastructure = troubles.get(row.key, (0, 0, 0, False))
        # Each is capped, since a long design talk is full of corrections that teach nothing.
        said = 2 * min(row.corrections, 5) + 3 * min(standards.get(row.key, 0), 3) + 4 * min(preferences, 6)
        if (row.key, row.stamp) not in read and (said or not only_infrastructure):
            waiting.append(Waiting(row, said + min(errors, 4) + 2 * min(reverts, 2)))
    return waiting


def ranked(waiting: list[Waiting], environment: Mapping[str, str], *, newest: bool = False) -> list[Waiting]:
    """The host's own summaries of friction raise a session's rank."""
    summarised: dict[str, int] = {}
    for host, reader in readers().items():
        summarised |= reader.friction(HOSTS[host].root(environment))
    raised = [Waiting(row, signal + 2 * min(summarised.get(row.id, 0), 5)) for row, signal in waiting]
    return sorted(raised, key=lambda each: (0 if newest else -each.signal, -each.session.ended, each.session.id))


def backlog(store: Store, waiting: list[Waiting], hosts: Iterable[str] = ()) -> dict[str, int | None]:
    """By host. None for one whose sessions could not be read."""
    counts = Counter(each.session.host for each in waiting)
    stored = store.note(SUMMARY)["sessions"]
    return {host: None if stored[host] is None else counts[host] for host in hosts or HOSTS}
