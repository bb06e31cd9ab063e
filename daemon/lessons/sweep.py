"""A sweep with a reader: read the unread sessions in batches, then have checks shaped for what came of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from daemon.hosts.reading import Question
from daemon.ingest import history
from daemon.ingest.history import History, SessionRow
from daemon.lessons import marking, merging, questions, queue, record, shapes, unshaped
from daemon.lessons.answers import listed
from daemon.lessons.calls import Caller, CallError, CapError
from daemon.lessons.recorded import Recorded
from daemon.lessons.topics import Topic
from daemon.lessons.wording import cut
from daemon.mining.check import Declaration
from store import log
from store.database import Store
from store.errors import RulesError
from store.reading_events import Missed, Swept

MAX_TRIES = 3
_FAILURES_IN_A_ROW = 2
MAX_RETRY_BYTES = 5000


def given_up(store: Store, rows: Iterable[SessionRow]) -> set[int]:
    """Sessions that a reader failed on too often as they now stand."""
    misses: dict[tuple[int | None, str], int] = defaultdict(int)
    for _, session, missed in log.of_types(store, Missed):
        misses[session, missed.stamp] += 1
    return {row.key for row in rows if misses[row.key, row.stamp] >= MAX_TRIES}


def due(
    store: Store,
    rows: list[SessionRow],
    environment: Mapping[str, str],
    limit: int,
    *,
    newest: bool = False,
    again: bool = False,
) -> list[SessionRow]:
    skipped = set() if again else given_up(store, rows)
    waiting = queue.ranked(queue.unread(store, rows, again=again), environment, newest=newest)
    return [each.session for each in waiting if each.session.key not in skipped][:limit]


def batches(rows: list[SessionRow]) -> list[list[SessionRow]]:
    return [rows[at : at + queue.BATCH] for at in range(0, len(rows), queue.BATCH)]


def has_new_topics(store: Store, chosen: History, given: list[Declaration]) -> bool:
    left_over = last.unshaped if (last := record.last(store)) else []
    return any(topic.id not in left_over for topic in unshaped.waiting(store, chosen, given))


@dataclass
class Sweep:
    store: Store
    caller: Caller
    recorded: Recorded
    chosen: History
    given: list[Declaration] = field(default_factory=list)
    """Uncompiled sentences of instruction files that are given for this run."""
    again: bool = False
    progress: Callable[[str], None] = lambda _: None
    read: int = 0
    shaped: int = 0
    problems: list[str] = field(default_factory=list)
    _in_a_row: int = 0

    def run(self, rows: list[SessionRow]) -> Swept:
        left_over = None
        try:
            for number, batch in enumerate(groups := batches(rows), 1):
                self.progress(f"Reading batch {number} of {len(groups)}")
                self._read(batch, f"Batch {number}")
            if self.read or (not rows and has_new_topics(self.store, self.chosen, self.given)):
                self._shape()
                left_over = [topic.id for topic in unshaped.waiting(self.store, self.chosen, self.given)]
        except CallError as error:
            self.problems.append(f"{error.problem} {error.remedy}")
        return record.leave(self.store, merging.lessons(self.store), self.read, len(self.problems), left_over)

    def _ask(self, question: Question, key: str, what: str) -> list[object] | None:
        """None if this call failed. A reader that keeps failing is out of quota or offline, so the sweep ends."""
        if self._in_a_row >= _FAILURES_IN_A_ROW:
            raise CallError(f"The sweep stopped after {_FAILURES_IN_A_ROW} failed calls in a row.")
        try:
            answers = listed(self.caller.ask(question), key, "The answer")
        except CapError:
            raise
        except RulesError as error:
            self._in_a_row += 1
            self.problems.append(f"{what} failed. {error.problem}")
            return None
        self._in_a_row = 0
        return answers

    def _read(self, rows: list[SessionRow], what: str) -> None:
        facets = self._ask(questions.reading(self.store, rows, merging.lessons(self.store)), "facets", what)
        marker = marking.Marker(self.store, rows, self.recorded, self.caller.name, again=self.again)
        marks = [marker.check(facet) for facet in facets or ()]
        marking.save(self.store, marks)
        self.read += sum(mark.outcome == "marked" for mark in marks)
        refused = [mark for mark in marks if mark.outcome == "refused"]
        self.problems += [f"The facet of session {mark.id} was refused. {mark.reason}" for mark in refused]
        missed = [row for row in rows if row.key not in {mark.session for mark in marks}]
        if facets is not None and len(missed) > len(refused):
            self.problems.append(f"{what} came back with no facet for {len(missed) - len(refused)} of its sessions.")
        with self.store.transaction():
            marking.append_to(self.store, [(row.key, Missed(row.stamp, history.now())) for row in missed])

    def _shape(self) -> None:
        waiting = {topic.id: topic for topic in unshaped.waiting(self.store, self.chosen, self.given)}
        if not (items := questions.items(self.store, waiting.values(), self.recorded.documents)):
            return
        self.progress(f"Shaping checks for {len(items)} standards, lessons and sentences")
        failed = self._try(items, {id: waiting[id] for id in items}, is_last=False)
        retries, room = {}, MAX_RETRY_BYTES
        for id, text in failed.items():
            if (room := room - len(text.encode())) >= 0:
                retries[id] = text
        if retries:
            self.progress(f"Showing the reader the failed examples of {len(retries)} of them")
            self._try(retries, {id: waiting[id] for id in retries}, is_last=True)

    def _try(self, items: dict[str, str], topics: dict[str, Topic], *, is_last: bool) -> dict[str, str]:
        """Returns the items to ask about again, each with what was wrong."""
        answers = self._ask(questions.shaping(items.values()), "checks", "Shaping")
        if answers is None:
            return {}
        tried = {each.id: each for answer in answers if (each := shapes.tried(answer, topics)).id in topics}
        if answers and not tried:
            self.problems.append("Shaping failed. The answer is about none of the items.")
            return {}
        failed = {id: each for id, each in tried.items() if each.problems}
        rules = {id: tried[id].rule if id in tried else None for id in topics if is_last or id not in failed}
        shapes.save(self.store, [(topics[id], rule) for id, rule in rules.items()])
        self.shaped += sum(map(bool, rules.values()))
        if is_last:
            for id, each in failed.items():
                self.problems.append(f'No check was kept for "{cut(topics[id].text, 60)}": {each.problems[0]}')
        return {
            id: f"{items[id]}\n  your check: {cut(each.check, 400)}\n  failed: {' '.join(each.problems[:3])}"
            for id, each in failed.items()
        }
