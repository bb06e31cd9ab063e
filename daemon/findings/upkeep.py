"""What to do about an active rule that is not earning its place."""

from collections import Counter
from typing import Literal, NamedTuple

from daemon.findings.decisions import ENOUGH_SESSIONS
from daemon.findings.effect import Effect
from daemon.ingest.history import DAY
from daemon.rulebook.live import Outcome

IDLE_SESSIONS = 30
_IDLE_DAYS = 7
_WORST_FIRST: tuple[Outcome, ...] = ("overridden", "ignored", "heeded")
_MOSTLY, _NEARLY_ALWAYS = 0.5, 0.75


class Suggestion(NamedTuple):
    action: Literal["retire", "pause", "narrow", "check_hooks"]
    ground: Literal["never_fires", "ignored", "no_change", "overridden", "everywhere", "never_spoke"]
    sessions: int
    of_sessions: int
    example: str = ""
    """The call that was overridden most."""


def suggest(effect: Effect) -> Suggestion | None:
    rule, sessions = effect.entry.rule, effect.sessions
    if rule.lane == "note":
        return None
    many = len(sessions) >= IDLE_SESSIONS
    if not (effect.fired or effect.heard):
        idle = many and sessions[-1].ended - sessions[0].started >= _IDLE_DAYS * DAY
        return Suggestion("retire", "never_fires", 0, len(sessions)) if idle else None
    if not effect.heard:
        silent = effect.fired >= ENOUGH_SESSIONS
        return Suggestion("check_hooks", "never_spoke", effect.fired, len(sessions)) if silent else None
    if rule.lane == "name":
        nags = many and effect.fired > _MOSTLY * len(sessions)
        return Suggestion("narrow", "everywhere", effect.fired, len(sessions)) if nags else None
    return _by_outcomes(effect)


def _by_outcomes(effect: Effect) -> Suggestion | None:
    seen = {(fire.session_id, fire.outcome) for fire in effect.heard}
    worst = {id: outcome for outcome in reversed(_WORST_FIRST) for id, each in seen if each == outcome}
    outcomes, known = Counter(worst.values()), len(worst)
    if outcomes["overridden"] >= max(ENOUGH_SESSIONS, _NEARLY_ALWAYS * known):
        calls = Counter(fire.detail for fire in effect.heard if fire.outcome == "overridden")
        return Suggestion("narrow", "overridden", outcomes["overridden"], known, calls.most_common(1)[0][0])
    if effect.entry.mode != "advise" or effect.verdict == "fell":
        return None
    can_pause = effect.entry.rule.lane != "error"
    if outcomes["ignored"] >= max(ENOUGH_SESSIONS, _MOSTLY * known):
        return Suggestion("pause" if can_pause else "retire", "ignored", outcomes["ignored"], known)
    unmoved = effect.broken if can_pause and effect.verdict in ("no_change", "rose") else None
    if unmoved and unmoved.after.total >= ENOUGH_SESSIONS:
        return Suggestion("pause", "no_change", *unmoved.after)
    return None
