"""The projection of every candidate's fires over history, each with its cost."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, partial
from typing import NamedTuple

from daemon import __version__
from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Matcher
from daemon.findings import cost
from daemon.ingest import signals
from daemon.mining import catalogue
from daemon.rulebook.replay import replay
from store.database import Store, as_json
from store.derive import Derivation, Tables
from store.sessions import Session

_VERSION = 1  # raise it when the engine, the turn signals or the costs change; a release replays history too
_MAX_TEXT = 300


class FireRow(NamedTuple):
    session: int
    rule: str
    step: int
    at: int
    detail: str
    failure: str
    worked: bool
    rejected: bool
    undo: str
    quote: str
    quoted_at: int
    agreed: bool

    @property
    def bit(self) -> bool:
        return bool(self.failure or self.rejected or self.undo or self.quote)


@cache
def _compiled(wrappers: tuple[str, ...]) -> tuple[RuleSet, RuleSet]:
    """The checks, and under the same ids the commands that undo them."""
    checks = catalogue.checks()
    undoing = {
        check.id: check.rule.model_copy(update={"matcher": Matcher(event="bash", command_rx=pattern), "ordering": None})
        for check in checks
        if (pattern := check.weighing.undo_rx)
    }
    return RuleSet({check.id: check.rule for check in checks}, wrappers), RuleSet(undoing, wrappers)


def _derive(wrappers: tuple[str, ...], session: Session) -> Tables:
    rules, undoing = _compiled(wrappers)
    moments = list(replay(rules, session))
    corrections = (
        {entry.key for entry, flags in signals.turns(session.entries) if flags.correction} if moments else set()
    )
    fires: list[tuple[object, ...]] = []
    for index, found, _ in moments:
        entry = session.entries[index]
        for fire in found:
            paid = cost.of(catalogue.check(fire.rule), session.entries, index, corrections, undoing)
            row = fire.rule, entry.key, entry.at, fire.detail, *paid
            fires.append(tuple(value[:_MAX_TEXT] if isinstance(value, str) else value for value in row))
    return {"fires": fires, "kept": list(Counter(id for moment in moments for id in moment.kept).items())}


def projection(wrappers: tuple[str, ...]) -> Derivation:
    tables = {
        "fires": """(
            session INTEGER, rule TEXT, step INTEGER, at INTEGER NOT NULL, detail TEXT NOT NULL, failure TEXT NOT NULL,
            worked INTEGER NOT NULL, rejected INTEGER NOT NULL, undo TEXT NOT NULL, quote TEXT NOT NULL,
            quoted_at INTEGER NOT NULL, agreed INTEGER NOT NULL, PRIMARY KEY (session, rule, step)
        )""",
        "kept": "(session INTEGER, rule TEXT, times INTEGER NOT NULL, PRIMARY KEY (session, rule)) WITHOUT ROWID",
    }
    return Derivation(
        "fires", f"{_VERSION} {__version__} {catalogue.version()} {wrappers}", tables, partial(_derive, wrappers)
    )


def in_sessions(store: Store, sessions: Iterable[int]) -> list[FireRow]:
    """Oldest first."""
    query = "SELECT * FROM fires WHERE session IN (SELECT value FROM json_each(?)) ORDER BY at, session, step"
    return [FireRow(*row) for row in store.execute(query, as_json(sessions))]


def kept_in(store: Store, rule: str) -> set[int]:
    return {session for (session,) in store.execute("SELECT session FROM kept WHERE rule = ?", rule)}


def counts(store: Store, session: int) -> dict[str, int]:
    return dict(store.execute("SELECT 'fires ' || rule, count(*) FROM fires WHERE session = ? GROUP BY rule", session))
