"""One lesson, for people and for scripts."""

from typing import Any

from cli.blocks import Item, Line
from cli.reporting import report_rows
from cli.text import count, day, iso, one_line
from daemon.lessons import routing, rubric
from daemon.lessons.merging import Merged


def brief(merged: Merged) -> Item:
    where = f"{count(len(merged.sessions), 'session')} of {', '.join(merged.repos)}"
    return Item(f"{one_line(merged.lesson.title)} ({where}{'; offered for all' * (len(merged.repos) > 1)})", merged.id)


def item(merged: Merged) -> Item:
    routed = routing.of(merged)
    quotes = [report_rows.quoted(seen, merged.sessions) for seen in merged.sightings if seen.quote]
    below = [Line(f"You said: {quote}", "quiet") for quote in quotes[-1:]]
    admitted = "; ".join(f"{code} {rubric.ADMITS[code]}" for code in merged.admitted_by)
    passed = ", ".join(code for code in rubric.REJECTS if code not in merged.unchecked)
    unchecked = f"; {' and '.join(merged.unchecked)} not checked" * bool(merged.unchecked)
    below.append(Line(f"Admitted: {admitted}. Passed {passed}{unchecked}.", "quiet"))
    if merged.promoted:
        below.append(Line("It keeps coming up, so it is worth making a rule of.", "warning"))
    below.append(Line(f"As {routing.PLACES[routed.route]}{f' ({routed.target})' * bool(routed.target)}:"))
    below += [Line(line, "good") for line in routed.text.splitlines()]
    return brief(merged)._replace(below=tuple(below))


def recurring(merged: Merged) -> Item:
    since = f"{count(len(merged.recurred), 'session')} since you accepted it"
    text = f"It came up in {since}, last on {day(max(session.ended for session in merged.recurred))}."
    is_note = merged.entry and merged.entry.rule.lane == "note"
    then = (
        "It moves up at session start."
        if is_note and not merged.is_to_do
        else f"`rules show {merged.id}` has its record."
    )
    return Item(f"{one_line(merged.lesson.title)}: {text} {then}", merged.id)


def refused(merged: Merged) -> Item:
    return brief(merged)._replace(below=tuple(Line(reason, "quiet") for reason in _reasons(merged)))


def _reasons(merged: Merged) -> list[str]:
    if merged.state == "dropped":
        return [f"Dropped: {merged.dropped}"]
    return list(map(rubric.reason, merged.objections)) if merged.state == "rejected" else []


def as_json(merged: Merged) -> dict[str, Any]:
    return {
        "id": merged.id,
        "state": merged.state,
        **merged.lesson.model_dump(include={"title", "rule", "why", "applies_when"}),
        "repos": merged.repos,
        "sessions": [session.id for session in merged.sessions],
        "quotes": [{"quote": seen.quote, "at": iso(seen.at)} for seen in merged.sightings if seen.quote],
        "confidence": merged.confidence,
        "admitted_by": merged.admitted_by,
        "rejected_for": _reasons(merged),
        "not_checked": merged.unchecked,
        "promoted": merged.promoted,
        "recurred": len(merged.recurred),
        **routing.of(merged)._asdict(),
    }
