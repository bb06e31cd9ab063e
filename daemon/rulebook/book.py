"""The rulebook: each rule's state, folded from its events, and the writing of those events.

Call what writes inside `changing`, so that a decision and the state that it was made on commit together.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import msgspec

from daemon.engine.schema import Rule
from daemon.ingest.history import now
from daemon.rulebook import marks
from store import log
from store.database import Store, as_json
from store.events import event_row
from store.format import RULE_COUNTS
from store.rule_events import CHANGES, Activated, Change, Cited, Dismissed, Filed, Mode, Retired, Superseded

PERSONAL = "personal"
REPO = "repo"
TO_DO = "to-do"
"""The `source` of a note that is for the person, and so is never told to an agent."""

State = Literal["proposed", "active", "retired", "superseded"]

_KINDS = as_json(str(kind.__struct_config__.tag) for kind in CHANGES)
_ERASED = Rule(title="A dismissed candidate", statement="Its sessions were erased.", delivery="session_context")


class Happening(NamedTuple):
    at: int
    what: Literal["proposed", "dismissed", "activated", "retired", "superseded"]
    detail: str = ""
    """The mode, the reason, or the successor's id."""


@dataclass
class Entry:
    id: str
    rule: Rule
    """As it was filed: its own mode is advise, and examples from sessions are kept apart."""
    origin: str
    """Where its candidate came from, or "written" for a rule from a file."""
    state: State = "proposed"
    mode: Mode = "advise"
    suggested_mode: Mode = "advise"
    candidate: str = ""
    supersedes: tuple[str, ...] = ()
    book: str = PERSONAL
    history: list[Happening] = field(default_factory=list)
    marks: tuple[str, ...] = ()
    """Only of a dismissed candidate, whose wording may be erased."""

    @property
    def in_play(self) -> bool:
        return self.state in ("proposed", "active")

    @property
    def erased(self) -> bool:
        return self.rule.title == _ERASED.title and bool(self.marks)

    @property
    def active_since(self) -> int | None:
        """When it was first turned on."""
        return next((happening.at for happening in self.history if happening.what == "activated"), None)


def version(store: Store) -> int:
    query = """
        SELECT coalesce(max(seq), 0) FROM events INDEXED BY events_of_kind
        WHERE kind != 'step' AND kind IN (SELECT value FROM json_each(?))
    """
    return int(store.value(query, _KINDS))


def entries(store: Store) -> dict[str, Entry]:
    """Every rule that was filed or dismissed, oldest first."""
    changes: list[Change] = [change for _, _, change in log.of_types(store, *CHANGES)]
    cited = log.of_types(store, Cited) if any(isinstance(change, Dismissed) for change in changes) else []
    bodies = {citation.id: citation.text for _, _, citation in cited if citation.kind == "body"}
    found: dict[str, Entry] = {}
    for change in changes:
        if isinstance(change, Filed):
            earlier = found[change.id].history if change.id in found else []
            found[change.id] = _filed(change)
            found[change.id].history[:0] = earlier
        elif isinstance(change, Dismissed):
            found[change.id] = _dismissed(change, bodies.get(change.id))
        else:
            _follow(found[change.id], change)
    return found


def is_to_do(rule: Rule) -> bool:
    return rule.source == TO_DO and rule.lane == "note"


def active(store: Store) -> dict[str, Rule]:
    """Those that hooks deliver, each with the mode that the person chose."""
    on = (entry for entry in entries(store).values() if entry.state == "active" and not is_to_do(entry.rule))
    return {entry.id: entry.rule.model_copy(update={"mode": entry.mode}) for entry in on}


def _filed(event: Filed) -> Entry:
    return Entry(
        event.id,
        Rule.model_validate_json(event.body),
        event.origin,
        suggested_mode=event.suggested_mode,
        candidate=event.candidate,
        supersedes=event.supersedes,
        book=event.book,
        history=[Happening(event.at, "proposed")],
    )


def _dismissed(event: Dismissed, body: str | None) -> Entry:
    rule = Rule.model_validate_json(body) if body else _ERASED.model_copy(update={"scope_repos": event.repos})
    history = [Happening(event.at, "dismissed", event.reason)]
    return Entry(event.id, rule, event.origin, "retired", candidate=event.id, history=history, marks=event.marks)


def _follow(entry: Entry, change: Change) -> None:
    if isinstance(change, Activated):
        entry.state, entry.mode = "active", change.mode
        entry.history.append(Happening(change.at, "activated", change.mode))
    elif isinstance(change, Retired):
        entry.state = "retired"
        entry.history.append(Happening(change.at, "retired", change.reason))
    elif isinstance(change, Superseded):
        entry.state = "superseded"
        entry.history.append(Happening(change.at, "superseded", change.by))


@contextmanager
def changing(store: Store) -> Iterator[None]:
    """A transaction that also leaves the counts that `rules status` shows."""
    with store.transaction():
        yield
        store.set_note(RULE_COUNTS, Counter(entry.state for entry in entries(store).values()))


def file(store: Store, entry: Entry) -> None:
    body = as_text(entry.rule.model_copy(update={"mode": "advise"}))
    fields = body, entry.origin, entry.candidate, entry.suggested_mode, entry.supersedes, entry.book
    _record(store, Filed, entry.id, *fields)


def dismiss(store: Store, id: str, rule: Rule, origin: str, reason: str = "") -> None:
    _record(store, Dismissed, id, origin, marks.of(rule), rule.scope_repos, reason)


def activate(store: Store, id: str, mode: Mode) -> None:
    _record(store, Activated, id, mode)


def retire(store: Store, id: str, reason: str = "") -> None:
    _record(store, Retired, id, reason)


def supersede(store: Store, ids: Iterable[str], by: str) -> None:
    for id in ids:
        _record(store, Superseded, id, by)


def as_text(rule: Rule) -> str:
    return msgspec.json.encode(rule.body()).decode()


def _record(store: Store, kind: type[Change], id: str, *fields: Any) -> None:
    log.append(store, [event_row(kind(id, now(), version(store), *fields))])
