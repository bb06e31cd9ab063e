"""What the rulebook took from sessions. It is kept apart from the rules, so that it can be erased with them."""

from collections.abc import Iterable

import msgspec

from daemon.engine.schema import Case, Examples, Rule
from daemon.ingest.history import SessionRow
from daemon.rulebook import book
from daemon.rulebook.book import Entry
from store import log, membership
from store.database import Store
from store.events import event_row
from store.rule_events import Cited, Source


def source(row: SessionRow) -> Source:
    return Source(row.key, row.id, row.host, row.repo, row.ended)


def as_text(case: Case) -> str:
    return msgspec.json.encode([step.model_dump(exclude_none=True) for step in case]).decode()


def save(store: Store, citations: Iterable[Cited]) -> None:
    """A session may have been forgotten while the person was making up their mind."""
    kept = (c for c in citations if not any(membership.is_forgotten(store, s.session) for s in c.sources or ()))
    log.append(store, [event_row(cited) for cited in kept])


def everything(store: Store) -> list[Cited]:
    return [cited for _, _, cited in log.of_types(store, Cited)]


def of(store: Store, id: str) -> list[Cited]:
    return [cited for cited in everything(store) if cited.id == id]


def with_examples(entry: Entry, citations: Iterable[Cited]) -> Rule:
    """Its rule, with the examples that came from sessions."""
    examples = (entry.rule.examples or Examples()).model_dump()
    for cited in citations:
        if cited.id == entry.id and cited.kind in examples:
            examples[cited.kind].append(msgspec.json.decode(cited.text))
    return entry.rule.model_copy(update={"examples": Examples(**examples) if any(examples.values()) else None})


def rules_citing(store: Store, sessions: set[int]) -> list[Entry]:
    """The filed rules that hold text of these sessions."""
    ids = {c.id for c in everything(store) if any(source.session in sessions for source in c.sources or ())}
    return [entry for id, entry in book.entries(store).items() if id in ids and not entry.marks]


def only_quoted(store: Store, stored: Iterable[SessionRow]) -> list[SessionRow]:
    """Expired sessions of which a quote is left, so that they can still be forgotten."""
    sources = {source.session: source for cited in everything(store) for source in cited.sources or ()}
    gone = sources.keys() - {row.key for row in stored}
    return [
        SessionRow(s.session, s.id, s.host, s.repo, "", "", s.ended, s.ended, 0, 0, 0, 0, "(expired; a rule quotes it)")
        for s in sources.values()
        if s.session in gone
    ]
