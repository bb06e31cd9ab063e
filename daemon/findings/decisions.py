"""Whether a check is worth a person's yes. The default is no."""

from typing import Literal, NamedTuple

from daemon.findings.fires import FireRow
from daemon.ingest.history import DAY, SessionRow
from daemon.mining.catalogue import Check

Decision = Literal["turn_on", "note", "skip"]

ENOUGH_SESSIONS = 3
RECENT_SESSIONS = 20
_NAGGING_SHARE = 0.5
_MISSED_RECURRENCES = 5
_HARM_WEIGHT = {"irreversible": 8, "risky": 4, "misleading": 4, "wasteful": 1}


class Evidence(NamedTuple):
    sessions: list[SessionRow]
    """All in which the rule applies, oldest first."""
    fires: list[FireRow]
    kept: set[int]

    def where(self, keys: set[int]) -> list[SessionRow]:
        return [session for session in self.sessions if session.key in keys]

    @property
    def fired(self) -> list[SessionRow]:
        return self.where({fire.session for fire in self.fires})

    @property
    def bitten(self) -> list[SessionRow]:
        return self.where({fire.session for fire in self.fires if fire.bit})


class Ruling(NamedTuple):
    decision: Decision
    reason: str


def independent(sessions: list[SessionRow]) -> int:
    """Scripted runs that share a day and a prompt are one occasion."""
    return len({session.key if session.turns else (session.started // DAY, session.title) for session in sessions})


def decide(check: Check, evidence: Evidence) -> Ruling:
    fired, bitten, weighing = evidence.fired, evidence.bitten, check.weighing
    objected = any(fire.quote or fire.rejected or fire.undo for fire in evidence.fires)
    act_suffices = weighing.harm == "irreversible" or (
        independent(fired) >= ENOUGH_SESSIONS
        and (weighing.shown_by == "act" or (weighing.shown_by == "habit" and len(evidence.kept) >= 2 * len(fired)))
    )
    if not act_suffices and not bitten:
        return Ruling("skip", "too rare" if weighing.shown_by == "act" else "nothing went wrong")
    trouble = fired if act_suffices else bitten
    if _has_stopped(trouble, evidence) or (not act_suffices and _works_now(evidence)):
        return Ruling("skip", "the trouble has stopped")
    if not (act_suffices or objected) and independent(bitten) == 1:
        # An error explains itself the first time, and one wasted call long ago is not a pattern.
        stale = weighing.harm == "wasteful" and _sessions_since(bitten, evidence) >= RECENT_SESSIONS
        if check.rule.lane == "error" or stale:
            return Ruling("skip", "too rare")
    if not act_suffices and len(fired) >= 2 * ENOUGH_SESSIONS and len(bitten) < 0.15 * len(fired):
        if independent(bitten) < 2:
            return Ruling("skip", "it is nearly always harmless")
        if len(fired) > _NAGGING_SHARE * len(evidence.sessions):
            return Ruling("note", "a hook would speak up in most sessions")
    return Ruling(
        "turn_on",
        "it went wrong"
        if bitten
        else "it cannot be undone"
        if weighing.harm == "irreversible"
        else "it keeps happening",
    )


def _sessions_since(trouble: list[SessionRow], evidence: Evidence) -> int:
    """Measured in the affected repositories' own sessions, never by the clock."""
    repos = {session.repo for session in trouble}
    return sum(session.repo in repos and session.ended > trouble[-1].ended for session in evidence.sessions)


def _has_stopped(trouble: list[SessionRow], evidence: Evidence) -> bool:
    """At its old rate it would have come back several times by now."""
    repos = {session.repo for session in trouble}
    since = _sessions_since(trouble, evidence)
    before = sum(session.repo in repos for session in evidence.sessions) - since
    return len(trouble) > 1 and since >= RECENT_SESSIONS and since * (len(trouble) - 1) / before >= _MISSED_RECURRENCES


def _works_now(evidence: Evidence) -> bool:
    """The same command has since worked in more sessions than it ever failed in, as when a tool gets installed."""
    last = max(fire.at for fire in evidence.fires if fire.bit)
    worked = {fire.session for fire in evidence.fires if fire.worked and fire.at > last}
    return len(worked) > len(evidence.bitten)


def weight(check: Check, evidence: Evidence) -> float:
    """Damage and complaints rank a rule. Hits only break ties."""
    objections = evidence.where({fire.session for fire in evidence.fires if fire.quote or fire.rejected or fire.undo})
    harm = _HARM_WEIGHT[check.weighing.harm]
    return float(harm * (1 + independent(evidence.bitten)) ** 0.5 + 4 * len(objections) + len(evidence.fired) / 1000)
