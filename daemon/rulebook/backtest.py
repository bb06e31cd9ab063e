"""Replaying rules that are not in any projection over the stored history."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import msgspec

from daemon import progress
from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Rule
from daemon.ingest.history import SessionRow
from daemon.rulebook import commands, parcels
from daemon.rulebook.parcels import Parcel
from daemon.rulebook.replay import replay
from daemon.workers import Workers
from store.database import Store
from store.sessions import Session

_STEPS_FOR_WORKERS = 5000


class Hit(NamedTuple):
    rule: str
    session: int
    at: int
    detail: str
    step: int


Hits = dict[str, list[Hit]]
"""By rule, newest first."""
Backtest = Callable[[Store, dict[str, Rule], tuple[str, ...], list[SessionRow]], Hits]


class _Job(NamedTuple):
    rules: bytes
    wrappers: tuple[str, ...]
    parcel: Parcel


def backtest(store: Store, rules: dict[str, Rule], wrappers: tuple[str, ...], rows: list[SessionRow]) -> Hits:
    """A note is given as each session starts."""
    concerned = commands.concerning(store, rules.values(), {row.key for row in rows})
    rows = [row for row in rows if row.key in concerned]
    bodies = msgspec.json.encode({id: rule.body() for id, rule in rules.items()})
    jobs = (_Job(bodies, wrappers, parcel) for parcel in parcels.of(store, {row.key: row.repo for row in rows}))
    with Workers() as workers:
        answers = workers.map(_run, jobs, heavy=sum(row.steps for row in rows) > _STEPS_FOR_WORKERS)
        answers = progress.counted("replay", answers, len(rows), len)
        hits = [hit for answer in answers for of_session in answer for hit in of_session]
    found: Hits = {id: [] for id in rules}
    for hit in sorted(hits, key=lambda hit: -hit.at):
        found[hit.rule].append(hit)
    return found


@lru_cache(maxsize=1)
def _compiled(bodies: bytes, wrappers: tuple[str, ...]) -> RuleSet:
    return RuleSet({id: Rule.model_validate(body) for id, body in msgspec.json.decode(bodies).items()}, wrappers)


def _run(job: _Job) -> list[list[Hit]]:
    """The hits of each session."""
    rules = _compiled(job.rules, job.wrappers)
    return [list(_hits(rules, session, repo)) for session, repo in job.parcel.opened() if session.entries]


def _hits(rules: RuleSet, session: Session, repo: str) -> Iterator[Hit]:
    for index, fires, _ in replay(rules, session, repo):
        entry = session.entries[max(index, 0)]
        yield from (Hit(fire.rule, session.key, entry.at, fire.detail, entry.key) for fire in fires)
