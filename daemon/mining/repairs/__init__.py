"""Rules from commands that keep failing in one way, and from what then made them work."""

from collections.abc import Iterable, Mapping, Sequence

from daemon.ingest.history import SessionRow
from daemon.mining.check import Check
from daemon.mining.miner import Clue
from daemon.mining.repairs import explained, missing, repeated
from daemon.mining.repairs.failure import Failure as Noted
from daemon.mining.repairs.retries import observe

__all__ = ["Noted", "observe", "propose"]


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterable[Check]:
    for source in (missing, explained, repeated):
        for draft in source.drafts(clues):
            yield from draft.checks()
