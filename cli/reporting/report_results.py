"""The report's look back: the rules already on, and whether friction shrank."""

from collections import Counter
from typing import Any

from cli.blocks import Block, Field, Line, Section
from cli.reporting import effect_text, report_scoreboard
from cli.text import count, day, iso
from daemon.findings import upkeep
from daemon.findings.change import Change, Verdict
from daemon.findings.results import Results

KINDS = {"corrections": "Corrections", "errors": "Errors", "reverts": "Reverts", "readings": "Readings"}
_VERDICTS: dict[Verdict, str] = {**effect_text.VERDICTS, "fell": "it shrank", "rose": "it grew"}
_TO_DO = {"retire": "to retire", "pause": "to pause", "narrow": "to narrow", "check_hooks": "not reaching the agent"}


def headline(results: Results, *, full: bool) -> list[Line]:
    if not results.effects:
        return []
    helped = sum(effect.verdict == "fell" for effect in results.effects)
    to_do = Counter(suggestion.action for effect in results.effects if (suggestion := upkeep.suggest(effect)))
    parts = [f"{helped:,} helped"] * bool(helped) + [f"{n:,} {_TO_DO[action]}" for action, n in to_do.items()]
    text = f"{count(len(results.effects), 'rule is', 'rules are')} already on"
    if not parts:
        return [Line(f"{text}.", "quiet")]
    return [
        Line(
            f"{text}: {', '.join(parts)}.{'' if full else ' Add --full to see which.'}", "warning" if to_do else "good"
        )
    ]


def already_on(results: Results) -> Section:
    first = sorted(results.effects, key=lambda effect: (not upkeep.suggest(effect), effect.verdict != "fell"))
    return Section("Rules already on", list(map(effect_text.record, first)))


def friction(results: Results) -> Section:
    baseline, blocks = results.friction.baseline, list[Block]()
    if baseline is not None and results.friction.changes:
        first = results.activations and results.activations[0].at == baseline
        blocks.append(Line(f"Before and after {day(baseline)}{', when the first rule was turned on' * bool(first)}."))
        blocks += [Line("Your teammates' sessions are included.", "quiet")] * bool(results.team)
        blocks += [Field(KINDS[kind], _compared(kind, change)) for kind, change in results.friction.changes.items()]
    return Section("Did friction shrink?", blocks)


def _compared(kind: str, change: Change) -> str:
    before, after = change.before, change.after
    unit = "points of friction a session" if kind == "readings" else "a session"
    if not before.sessions:
        return f"{after.mean:.2f} {unit} over {count(after.sessions, 'session')} since. There is none before."
    text = f"{before.mean:.2f} {unit} over {count(before.sessions, 'session')} before, and "
    text += f"{after.mean:.2f} over {after.sessions:,} since." if after.sessions else "no session since."
    if change.usual != before:
        text += f" Apart from a bad streak, it was {change.usual.mean:.2f} before."
    return f"{text} {effect_text.conclusion(change, _VERDICTS, '{:+.2f} and {:+.2f}'.format)}"


def as_json(results: Results) -> dict[str, Any]:
    friction = results.friction
    changes = {kind: effect_text.change_as_json(change) for kind, change in friction.changes.items()}
    return {
        "active": [
            {
                "id": on.entry.id,
                "title": on.entry.rule.title,
                "mode": on.entry.mode,
                "sessions": on.fired,
                "effect": effect_text.as_json(on),
            }
            for on in results.effects
        ],
        "friction_change": None if friction.baseline is None else {"baseline": iso(friction.baseline), **changes},
        "lesson_scoreboard": report_scoreboard.as_json(results.lessons),
    }
