"""Rules from commands that keep failing in one way, and from what then made them work."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from daemon.ingest.history import SessionRow
from daemon.mining.check import Check
from daemon.mining.miner import Clue
from daemon.mining.repairs import explained, missing, repeated
from daemon.mining.repairs.failure import Failure as Noted
from daemon.mining.repairs.retries import observe

__all__ = ["Noted", "observe", "propose"]


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterable[Check]:
    in_repo = Counter(session.repo for session in sessions.values())
    for source in (missing, explained, repeated):
        for draft in source.drafts(clues):
            yield from draft.among(sum(in_repo[repo] for repo in {c.session.repo for c in draft.clues})).checks()
