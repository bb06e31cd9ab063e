"""Checking facets against their sessions, and recording them. A bad facet costs only itself."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from daemon import userfiles
from daemon.ingest import history
from daemon.ingest.history import SessionRow
from daemon.lessons import answers, bodies, readings, rubric
from daemon.lessons.facets import Facet
from daemon.lessons.provenance import Provenance
from daemon.lessons.recorded import Recorded
from daemon.lessons.wording import cut
from store import log, sessions
from store.database import Store
from store.errors import RulesError
from store.events import event_row
from store.reading_events import Read

AGENT = "agent"
"""The reader of a facet that was marked by hand: the agent in a chat, which can look at the code."""


class Mark(NamedTuple):
    id: str
    outcome: Literal["marked", "unchanged", "refused"]
    reason: str = ""
    session: int = 0
    read: Read | None = None


class Marker:
    def __init__(
        self, store: Store, rows: list[SessionRow], recorded: Recorded, reader: str = AGENT, *, again: bool = False
    ) -> None:
        self._store, self._rows, self._recorded, self._reader = store, rows, recorded, reader
        self._read = set() if again else readings.stamps(store)

    def none_found(self, row: SessionRow) -> Mark:
        return self._mark(row, Read(row.stamp, history.now(), self._reader, "", {}))

    def check(self, item: object) -> Mark:
        id = str(item.get("session_id", "?"))[:100] if isinstance(item, dict) else "?"
        try:
            facet = userfiles.validate(Facet, answers.fields_of(item), "facet")
            (row,) = history.by_ids(self._rows, (facet.session_id,))
            return self._mark(row, self._reading(facet, row))
        except RulesError as error:
            return Mark(answers.fields_of(id), "refused", error.problem.replace("facet: ", "").replace("\n", " "))

    def _mark(self, row: SessionRow, read: Read) -> Mark:
        if (row.key, read.stamp) in self._read:
            return Mark(row.id, "unchanged", "It was already read at this stamp.", row.key)
        self._read.add((row.key, read.stamp))
        grown = "It has grown since, so it stays queued." * (read.stamp != row.stamp)
        return Mark(row.id, "marked", grown, row.key, read)

    def _reading(self, facet: Facet, row: SessionRow) -> Read:
        provenance = Provenance(sessions.load(self._store, row.key))
        places = {quote: provenance.place_of(quote) for quote in facet.quotes().values()}
        problems = _mismatches(facet, row)
        problems += [
            f'{field}: "{cut(quote, 80)}" is not in the person\'s turns. Copy their words exactly.'
            for field, quote in facet.quotes().items()
            if not places[quote]
        ]
        problems += [
            f"{field}: it is from {source}, and the person never said it."
            for field, statement in facet.statements().items()
            if (source := provenance.planted(statement))
        ]
        problems += [
            f"candidates[{number}]: {problem}"
            for number, rule in enumerate(facet.candidates, 1)
            for problem in bodies.failures(rule)
        ]
        if problems:
            raise RulesError("\n".join(problems[: userfiles.MAX_ERRORS_SHOWN]), "")
        has_tools = self._reader == AGENT
        lessons = tuple(rubric.judged(each, row, provenance, self._recorded, has_tools) for each in facet.lessons)
        kept = facet.model_copy(update={"session_id": row.id, "host": row.host, "repo": None, "lessons": lessons})
        kept = userfiles.validate(Facet, kept.model_dump(exclude_defaults=True), "facet")  # it has to load again
        found = {quote: place for quote, place in places.items() if place}
        known = tuple(each.statement for each in facet.standards if self._recorded.where(each.statement, row))
        turns = {turn: provenance.turn(turn) for each in facet.friction if (turn := each.evidence_turn)}
        text = kept.model_dump_json(exclude_defaults=True)
        return Read(facet.stamp, history.now(), self._reader, text, found, known, turns)


def _mismatches(facet: Facet, row: SessionRow) -> list[str]:
    turns, _, calls = facet.stamp.partition("-")
    counted = all(part.isdecimal() and len(part) < 10 for part in (turns, calls))
    problems = []
    if not (counted and int(turns) <= row.turns and int(calls) <= row.calls):
        problems.append(f"stamp: {cut(facet.stamp, 30)!r} was never this session's. It is now {row.stamp!r}.")
    for number, friction in enumerate(facet.friction, 1):
        if (friction.evidence_turn or 0) > row.turns:
            problems.append(f"friction[{number}].evidence_turn: the person's last turn is number {row.turns}.")
    return problems


def save(store: Store, marks: Iterable[Mark]) -> None:
    with store.transaction():
        append_to(store, [(mark.session, mark.read) for mark in marks if mark.read])


def append_to(store: Store, events: Iterable[tuple[int, Any]]) -> None:
    """Each (session, event), unless that session was erased while the reader was at work."""
    query = "SELECT 1 FROM activity WHERE session = ?"
    log.append(store, [event_row(event, session) for session, event in events if store.value(query, session)])
