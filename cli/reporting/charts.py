"""Weekly bar charts for the page, in percentages of their box so that they fit any width."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from cli.text import count, day
from daemon.findings.results import Activation
from daemon.ingest.history import DAY, SessionRow, now

WEEKS = 26
_FEWEST_WEEKS = 2
_FEW_SESSIONS = 3
_WIDEST_BAR = 16


class Bar(NamedTuple):
    x: float
    height: float
    hint: str
    later: bool
    """Its week began after the first mark."""
    thin: bool
    """It stands on very few sessions."""


class Mark(NamedTuple):
    x: float
    hint: str


class Chart(NamedTuple):
    title: str
    top: str
    width: float
    """Of a bar. A week with no sessions has none."""
    bars: list[Bar]
    marks: list[Mark]
    first: str
    last: str


def weekly(
    title: str, series: Iterable[tuple[SessionRow, int]], marks: Iterable[Activation] = (), *, share: bool = False
) -> Chart | None:
    """The mean of each week, up to the last session's. None if that would show no trend."""
    weeks: dict[date, list[int]] = defaultdict(list)
    soon = now() + 7 * DAY
    for session, value in series:
        if 0 < session.ended < soon:  # a wrong clock must not push the real weeks off the chart
            weeks[_monday(session.ended)].append(value)
    if not weeks:
        return None
    last = max(weeks)
    shown = {week: weeks[week] for week in sorted(weeks) if last - week < timedelta(weeks=WEEKS)}
    if len(shown) < _FEWEST_WEEKS:
        return None
    first = min(shown)
    slots = (last - first).days // 7 + 1
    start, end = _at(first), _at(last + timedelta(weeks=1))
    top = max(sum(values) / len(values) for values in shown.values())
    made, width = sorted(marks), min(70 / slots, _WIDEST_BAR)
    bars = []
    for week, values in shown.items():
        total, sessions = sum(values), count(len(values), "session")
        hint = f"{total:,} of {sessions}" if share else f"{total / len(values):.2f} a session over {sessions}"
        x = ((week - first).days / 7 + 0.5) / slots * 100 - width / 2
        later = bool(made) and _at(week) >= made[0].at
        height = total / len(values) / (top or 1) * 100
        bars.append(Bar(x, height, f"Week of {day(_at(week))}: {hint}", later, len(values) < _FEW_SESSIONS))
    lines = [Mark(min((at - start) / (end - start), 1) * 100, f"{day(at)}: {what}") for at, what in made if at >= start]
    peak = f"{top:.0%}" if share else f"{top:.2g}" if top < 10 else f"{top:.0f}"
    return Chart(title, f"peak {peak}" if top else "none", width, bars, lines, day(start), day(_at(last)))


def _monday(at: int) -> date:
    then = date.fromtimestamp(at / 1000)
    return then - timedelta(days=then.weekday())


def _at(start: date) -> int:
    return int(datetime.combine(start, time()).timestamp() * 1000)
