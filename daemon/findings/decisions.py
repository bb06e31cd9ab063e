"""Whether a check is worth a person's yes. The default is no."""

from typing import Literal, NamedTuple

from daemon.findings.evidence import Evidence
from daemon.ingest.history import DAY, SessionRow, independent
from daemon.mining.check import Check

Decision = Literal["turn_on", "note", "declared_unbroken", "skip"]
ORDER: tuple[Decision, ...] = ("turn_on", "note", "declared_unbroken", "skip")

ENOUGH_SESSIONS = 3
RECENT_SESSIONS = 20
_NAGGING_SHARE = 0.5
_HARMLESS_BELOW = 0.15
_NEARLY_ALWAYS = 0.8
_MISSED_RECURRENCES = 5
_HARM_WEIGHT = {"irreversible": 8, "risky": 4, "misleading": 4, "wasteful": 2}


class Ruling(NamedTuple):
    decision: Decision
    reason: str


_STOPPED = Ruling("skip", "the trouble has stopped")
_TOO_RARE = Ruling("skip", "it is too rare")
_NAGS = Ruling("note", "a hook would speak up in most sessions")


def decide(check: Check, evidence: Evidence) -> Ruling:
    if check.origin == "starter":
        return Ruling("turn_on", "it guards against a common, costly mistake")
    if check.origin == "declared":
        return _declared(check, evidence)
    if check.weighing.shown_by == "sightings":
        return _by_sightings(check, evidence)
    if reason := _act_suffices(check, evidence):
        stopped = _has_stopped(evidence.fired, evidence)
        return _STOPPED if stopped else Ruling("turn_on", "it went wrong" if evidence.bitten else reason)
    if not evidence.bitten:
        return _TOO_RARE if check.weighing.shown_by == "act" else Ruling("skip", "nothing went wrong")
    return _by_damage(check, evidence)


def _declared(check: Check, evidence: Evidence) -> Ruling:
    if independent(evidence.fired) < ENOUGH_SESSIONS:
        return Ruling("declared_unbroken", "it is rarely broken" if evidence.fired else "it has not been broken")
    if check.declaration and check.declaration.enforced_by and not evidence.objected:
        return Ruling("skip", f"{check.declaration.enforced_by} already checks it")
    if _has_stopped(evidence.fired, evidence):
        return _STOPPED
    return _NAGS if _nags(check, evidence) else Ruling("turn_on", "it is written down and broken anyway")


def _by_sightings(check: Check, evidence: Evidence) -> Ruling:
    if independent(evidence.sighted) < check.weighing.needs or independent(evidence.fired) < check.weighing.fires_in:
        return _TOO_RARE
    if check.origin != "asserted" and (_has_stopped(evidence.bitten, evidence) or _works_now(evidence)):
        return _STOPPED
    if check.rule.lane == "note":
        return Ruling("note", "no check fits")
    if check.rule.matcher and check.rule.matcher.predicts_rx:
        failed = sum(bool(fire.failure) for fire in evidence.fires)
        if not failed or failed < _NEARLY_ALWAYS * (failed + sum(fire.worked for fire in evidence.fires)):
            return Ruling("skip", "the same command often works")
    if check.origin != "asserted" and not evidence.fires:
        return Ruling("skip", "it would have caught nothing")
    if _nags(check, evidence):
        return _NAGS
    return Ruling("turn_on", "you said so" if check.origin == "asserted" else "it went wrong")


def _act_suffices(check: Check, evidence: Evidence) -> str:
    """Why it is worth a rule even with no damage seen."""
    weighing = check.weighing
    unbidden = independent(evidence.where({fire.session for fire in evidence.fires if not fire.agreed}))
    if weighing.harm == "irreversible" and unbidden:
        return "it cannot be undone"
    if unbidden >= weighing.needs and weighing.shown_by == "act":
        return (
            "it fails silently" if weighing.harm == "misleading" and not weighing.retry_of_rx else "it keeps happening"
        )
    if unbidden >= weighing.needs and weighing.shown_by == "habit" and len(evidence.kept) >= 2 * len(evidence.fired):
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
    if independent(bitten) == 1 and len(bitten) < _HARMLESS_BELOW * len(fired):
        return Ruling("skip", "it is nearly always harmless")
    return _NAGS if _nags(check, evidence) else Ruling("turn_on", "it went wrong")


def _nags(check: Check, evidence: Evidence) -> bool:
    fired = len(evidence.fired)
    most = fired > max(_NAGGING_SHARE * len(evidence.sessions), 1 / _HARMLESS_BELOW)
    asked_for = independent(evidence.objected) >= 2 * ENOUGH_SESSIONS
    return (
        most
        and not asked_for
        and len(evidence.bitten) < _HARMLESS_BELOW * fired
        and check.weighing.harm != "irreversible"
    )


def _around(trouble: list[SessionRow], evidence: Evidence) -> tuple[list[SessionRow], list[SessionRow]]:
    """The affected repositories' sessions up to the last trouble, and since. The clock plays no part."""
    return evidence.sessions.in_repos({session.repo for session in trouble}).around(trouble[-1].ended)


def _has_stopped(trouble: list[SessionRow], evidence: Evidence) -> bool:
    """At its old rate it would have come back several times. Trouble comes in bursts, so working days are counted."""
    before, since = _around(trouble, evidence)
    if len(since) < RECENT_SESSIONS:
        return False
    troubled_days, days_before, days_since = (len({s.ended // DAY for s in part}) for part in (trouble, before, since))
    return days_since * (troubled_days - 1) / days_before >= _MISSED_RECURRENCES


def _works_now(evidence: Evidence) -> bool:
    """The same command has since worked in more sessions than it ever failed in, as when a tool gets installed."""
    last = max((fire.at for fire in evidence.fires if fire.bit), default=0)
    worked = {fire.session for fire in evidence.fires if fire.worked and fire.at > last}
    return len(worked) > len(evidence.bitten)


def weight(check: Check, evidence: Evidence) -> float:
    """Damage and complaints rank a rule. Hits only break ties."""
    damage = _HARM_WEIGHT[check.weighing.harm] * (1 + independent(evidence.bitten)) ** 0.5
    written_down = 3 * (check.origin in ("declared", "asserted"))
    return float(damage + 4 * independent(evidence.objected) + written_down + len(evidence.fired) / 1000)
