"""Whether friction as a whole shrank: each kind of trouble per session, before and after a date."""

from typing import NamedTuple

from daemon.findings.change import Baseline, Change
from daemon.ingest import history
from daemon.ingest.history import SessionRow
from daemon.lessons import readings
from store.database import Store

Series = list[tuple[SessionRow, int]]
"""The sessions in which a kind of trouble can be seen, oldest first, and how much each had."""


class Friction(NamedTuple):
    series: dict[str, Series]
    baseline: int | None
    changes: dict[str, Change]


def of(store: Store, sessions: list[SessionRow], baseline: int | None) -> Friction:
    """`sessions` are oldest first. One that spans the baseline is on neither side."""
    counted = history.occasions(sessions)
    troubles = {key: numbers for key, *numbers in store.execute("SELECT session, errors, reverts FROM trouble")}
    working = [(session, troubles.get(session.key, (0, 0))) for session in counted if session.calls]
    read = readings.sessions_read(store)
    points = {reading.session.key: len(reading.facet.friction) for reading in readings.latest(store, counted)}
    series = {
        "corrections": [(session, session.corrections) for session in counted if session.turns],
        "errors": [(session, errors) for session, (errors, _) in working],
        "reverts": [(session, reverts) for session, (_, reverts) in working],
        "readings": [(session, points.get(session.key, 0)) for session in counted if session.key in read],
    }
    return _compared(series, baseline)


def joined(friction: Friction, others: dict[str, Series]) -> Friction:
    """With teammates' sessions."""
    both = {kind: [*friction.series.get(kind, ()), *others.get(kind, ())] for kind in friction.series | others}
    return _compared({kind: sorted(both[kind], key=lambda each: each[0].ended) for kind in both}, friction.baseline)


def _compared(series: dict[str, Series], baseline: int | None) -> Friction:
    series = {kind: values for kind, values in series.items() if values}
    changes = {kind: _change(values, baseline) for kind, values in series.items()} if baseline is not None else {}
    return Friction(series, baseline, changes)


def _change(series: Series, baseline: int) -> Change:
    before = [number for session, number in series if session.ended < baseline]
    return Baseline(before, counts=True).against([number for session, number in series if session.started >= baseline])
