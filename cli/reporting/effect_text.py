"""Whether a rule helped and what to do about it, for people and for scripts."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from cli.blocks import Field, Record, Tone
from cli.text import count, day, iso, one_line
from daemon.findings import upkeep
from daemon.findings.change import FEWEST_AFTER, FEWEST_BEFORE, Change, Rate, Verdict
from daemon.findings.effect import Effect, Judgement
from daemon.findings.upkeep import Suggestion
from daemon.rulebook.live import LiveFire

OUTCOMES = {
    "heeded": "not repeated",
    "ignored": "done again anyway",
    "overridden": "overridden",
    "unknown": "not known yet",
}
VERDICTS: dict[Verdict, str] = {
    "fell": "helped",
    "rose": "worse",
    "no_change": "no clear change",
    "too_early": "too early to tell",
    "no_baseline": "no baseline",
}
_JUDGEMENTS: dict[Judgement, str] = {"undelivered": "not its doing", **dict(VERDICTS.items())}
_UNHEARD: dict[Verdict, str] = {**VERDICTS, "fell": "it fell, but no agent was ever told the rule"}
_TONES: dict[Judgement | None, Tone] = {"fell": "good", "rose": "warning"}
_IN_JSON = {"fell": "helped", "rose": "worse"}


def record(effect: Effect) -> Record:
    entry, verdict = effect.entry, effect.verdict
    how = "as a note" if entry.rule.lane == "note" else f"in {entry.mode} mode"
    live = outcomes(effect.heard) if effect.heard else ""
    found = [Field("On", f"Since {day(effect.since)}, {how}."), *fields(effect, live)]
    tag = _JUDGEMENTS[verdict] if verdict else ""
    return Record(entry.id, one_line(entry.rule.title), tag, _TONES.get(verdict, "quiet"), found)


def fields(effect: Effect, live: str = "") -> list[Field]:
    suggestion = upkeep.suggest(effect)
    found = [
        Field("Effect", _measured(effect)),
        Field("Repeats", _repeats(effect, effect.repeated) if effect.repeated and effect.repeated.interval else ""),
        Field("Live", live),
        Field("To do", _advice(effect, suggestion) if suggestion else ""),
    ]
    return [field for field in found if field.text]


def outcomes(heard: list[LiveFire]) -> str:
    sessions = count(len({fire.session_id for fire in heard}), "session")
    each = ", ".join(f"{n:,} {OUTCOMES[outcome]}" for outcome, n in Counter(f.outcome for f in heard).most_common())
    return f"{count(len(heard), 'fire')} in {sessions}: {each}."


def _measured(effect: Effect) -> str:
    if not (change := effect.broken):
        if effect.entry.rule.lane == "note":
            return ""
        return f"It came up in {effect.fired:,} of {count(len(effect.sessions), 'session')} since."
    before = f"Broken in {_share(change.before)} that had the chance before it was on"
    before = before if change.before.sessions else "No session had the chance to break it before it was on"
    after = f"broken in {_share(change.after)} since" if change.after.sessions else "none has had the chance since"
    after = after.removeprefix("broken ") if change.before.sessions else after
    return f"{before}, and {after}.{_conclusion(effect, change)}"


def _repeats(effect: Effect, change: Change) -> str:
    text = f"Once broken, it was broken again in {_share(change.before)} before, and in {_share(change.after)} since."
    return f"{text}{_conclusion(effect, change)}"


def _conclusion(effect: Effect, change: Change) -> str:
    verdicts = VERDICTS if effect.heard else _UNHEARD
    return f"{_streak(change)} {conclusion(change, verdicts, _points)}"


def _share(rate: Rate) -> str:
    return f"{rate.total:,} of {count(rate.sessions, 'session')} ({rate.mean:.0%})"


def _streak(change: Change) -> str:
    return f" Apart from a bad streak, it was {change.usual.mean:.0%} before." * (change.usual != change.before)


def _points(low: float, high: float) -> str:
    return f"{low * 100:+.0f} and {high * 100:+.0f} points"


def conclusion(change: Change, verdicts: dict[Verdict, str], span: Callable[[float, float], str]) -> str:
    verdict = verdicts[change.verdict].capitalize()
    if change.verdict == "no_baseline":
        few = change.usual.sessions < FEWEST_BEFORE
        return f"{verdict}: {'there are too few earlier sessions' if few else 'it was rare before'}."
    if not change.interval:
        return f"{verdict}: it takes at least {count(FEWEST_AFTER - change.after.sessions, 'more session')}."
    return f"{verdict}: the change is between {span(*change.interval)}."


def _advice(effect: Effect, suggestion: Suggestion) -> str:
    id, share = effect.entry.id, f"{suggestion.sessions:,} of {count(suggestion.of_sessions, 'session')}"
    ground = {
        "never_fires": f"It has not fired in {count(suggestion.of_sessions, 'session')}.",
        "ignored": f"The agent was told and did it again in {share}.",
        "no_change": "Advice comes after the call has run, and has not been enough.",
        "overridden": f"It nags: the agent overrode it in {share}, as with `{one_line(suggestion.example, 80)}`.",
        "everywhere": f"It nags: it came up in {share}.",
        "never_spoke": f"It should have fired in {share}, but no agent was told.",
    }[suggestion.ground]
    action = {
        "retire": f"Retire it{_unless_a_guard(effect)}: `rules retire {id}`.",
        "pause": f"Have it pause the call: `rules activate {id} --mode pause`.",
        "narrow": f"Narrow it: `rules show {id} --json` has its body to edit and propose again.",
        "check_hooks": "Check the hooks: `rules doctor`.",
    }[suggestion.action]
    return f"{ground} {action}"


def _unless_a_guard(effect: Effect) -> str:
    guards = {effect.entry.mode, effect.entry.suggested_mode} != {"advise"}
    return ", unless it guards against something rare and costly" * guards


def change_as_json(change: Change) -> dict[str, Any]:
    rates = {name: getattr(change, name) for name in ("before", "usual", "after")}
    return {
        "verdict": change.verdict,
        **{name: {**rate._asdict(), "rate": rate.mean if rate.sessions else None} for name, rate in rates.items()},
        "interval": change.interval,
    }


def as_json(effect: Effect) -> dict[str, Any]:
    suggestion = upkeep.suggest(effect)
    return {
        "verdict": effect.verdict and _IN_JSON.get(effect.verdict, effect.verdict),
        "since": iso(effect.since),
        "broken": effect.broken and change_as_json(effect.broken),
        "repeated": effect.repeated and change_as_json(effect.repeated),
        "outcomes": {outcome: sum(fire.outcome == outcome for fire in effect.heard) for outcome in OUTCOMES},
        "suggestion": suggestion and {**suggestion._asdict(), "text": _advice(effect, suggestion)},
    }
