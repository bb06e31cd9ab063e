"""The part of the row for `rules status` that needs mining. Write it under the mining lock."""

from daemon.findings import report
from daemon.ingest import counts, history
from daemon.lessons import queue
from daemon.rulebook import standing
from store.database import MINING, Store


def save(store: Store) -> None:
    everything = history.select(store, history.Selection(days=None))
    counts.amend(
        store,
        mined_at=history.now(),
        backlog=len(queue.unread(store, everything.sessions)),
        proposals=_new_proposals(store, everything),
    )


def recount(store: Store) -> None:
    """After a change to the rulebook, which may have answered a proposal."""
    with store.lock(MINING):
        counts.amend(store, proposals=_new_proposals(store, history.select(store, history.Selection(days=None))))


def _new_proposals(store: Store, everything: history.History) -> int:
    answered = standing.load(store)
    return sum(not answered.of(each.check.id, each.rule) for each in report.build(store, everything).offered)
