"""Whether a check is worth a person's yes. The default is no."""

from typing import Literal, NamedTuple

from daemon.findings.fires import FireRow
from daemon.ingest.history import DAY, SessionRow
from daemon.mining.check import Check

Decision = Literal["turn_on", "note", "skip"]

ENOUGH_SESSIONS = 3
RECENT_SESSIONS = 20
_NAGGING_SHARE = 0.5
_HARMLESS_BELOW = 0.15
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

    @property
    def objected(self) -> list[SessionRow]:
        return self.where({fire.session for fire in self.fires if fire.quote or fire.rejected})


class Ruling(NamedTuple):
    decision: Decision
    reason: str


_STOPPED = Ruling("skip", "the trouble has stopped")
_TOO_RARE = Ruling("skip", "it is too rare")


def independent(sessions: list[SessionRow]) -> int:
    """Scripted runs that share a day and a prompt are one occasion."""
    return len({session.key if session.turns else (session.started // DAY, session.title) for session in sessions})


def decide(check: Check, evidence: Evidence) -> Ruling:
    if reason := _act_suffices(check, evidence):
        stopped = _has_stopped(evidence.fired, evidence)
        return _STOPPED if stopped else Ruling("turn_on", "it went wrong" if evidence.bitten else reason)
    if not evidence.bitten:
        return _TOO_RARE if check.weighing.shown_by == "act" else Ruling("skip", "nothing went wrong")
    return _by_damage(check, evidence)


def _act_suffices(check: Check, evidence: Evidence) -> str:
    """Why it is worth a rule even with no damage seen."""
    weighing = check.weighing
    unbidden = independent(evidence.where({fire.session for fire in evidence.fires if not fire.agreed}))
    if weighing.harm == "irreversible" and unbidden:
        return "it cannot be undone"
    if unbidden >= ENOUGH_SESSIONS and weighing.shown_by == "act":
        return "it fails silently" if weighing.harm == "misleading" else "it keeps happening"
    if unbidden >= ENOUGH_SESSIONS and weighing.shown_by == "habit" and len(evidence.kept) >= 2 * len(evidence.fired):
        return "it breaks this project's habit"
    return ""


def _by_damage(check: Check, evidence: Evidence) -> Ruling:
    fired, bitten = evidence.fired, evidence.bitten
    if _has_stopped(bitten, evidence) or _works_now(evidence):
        return _STOPPED
    if independent(bitten) == 1 and not evidence.objected:
        # An error explains itself the first time, and one wasted call long ago is not a pattern.
        stale = check.weighing.harm == "wasteful" and len(_around(bitten, evidence)[1]) >= RECENT_SESSIONS
        if check.rule.lane == "error" or stale:
            return _TOO_RARE
    if len(bitten) < _HARMLESS_BELOW * len(fired):
        if independent(bitten) == 1:
            return Ruling("skip", "it is nearly always harmless")
        if len(fired) > _NAGGING_SHARE * len(evidence.sessions):
            return Ruling("note", "a hook would speak up in most sessions")
    return Ruling("turn_on", "it went wrong")


def _around(trouble: list[SessionRow], evidence: Evidence) -> tuple[list[SessionRow], list[SessionRow]]:
    """The affected repositories' sessions up to the last trouble, and since. The clock plays no part."""
    repos, last = {session.repo for session in trouble}, trouble[-1].ended
    sessions = [session for session in evidence.sessions if session.repo in repos]
    return [s for s in sessions if s.ended <= last], [s for s in sessions if s.ended > last]


def _has_stopped(trouble: list[SessionRow], evidence: Evidence) -> bool:
    """At its old rate it would have come back several times. Trouble comes in bursts, so working days are counted."""
    before, since = _around(trouble, evidence)
    troubled_days, days_before, days_since = (len({s.ended // DAY for s in part}) for part in (trouble, before, since))
    missed = days_since * (troubled_days - 1) / days_before
    return len(since) >= RECENT_SESSIONS and missed >= _MISSED_RECURRENCES


def _works_now(evidence: Evidence) -> bool:
    """The same command has since worked in more sessions than it ever failed in, as when a tool gets installed."""
    last = max(fire.at for fire in evidence.fires if fire.bit)
    worked = {fire.session for fire in evidence.fires if fire.worked and fire.at > last}
    return len(worked) > len(evidence.bitten)


def weight(check: Check, evidence: Evidence) -> float:
    """Damage and complaints rank a rule. Hits only break ties."""
    harm = _HARM_WEIGHT[check.weighing.harm]
    return float(
        harm * (1 + independent(evidence.bitten)) ** 0.5 + 4 * len(evidence.objected) + len(evidence.fired) / 1000
    )
