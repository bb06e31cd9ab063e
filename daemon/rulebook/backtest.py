"""Replaying rules that are not in any projection over the stored history."""

from functools import lru_cache
from typing import NamedTuple

import msgspec

from daemon import progress
from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Rule
from daemon.ingest.history import SessionRow
from daemon.rulebook.replay import replay
from daemon.workers import Workers
from store import sessions
from store.database import Store
from store.sessions import Packed

_SESSIONS_PER_JOB = 12
_STEPS_FOR_WORKERS = 5000


class Hit(NamedTuple):
    rule: str
    session: int
    at: int
    detail: str
    step: int


class _Job(NamedTuple):
    rules: bytes
    wrappers: tuple[str, ...]
    packed: bytes
    repos: list[str]


def backtest(store: Store, rules: dict[str, Rule], wrappers: tuple[str, ...], rows: list[SessionRow]) -> list[Hit]:
    """Newest first. A note is given as each session starts."""
    bodies = msgspec.json.encode({id: rule.body() for id, rule in rules.items()})
    groups = (rows[at : at + _SESSIONS_PER_JOB] for at in range(0, len(rows), _SESSIONS_PER_JOB))
    jobs = (
        _Job(
            bodies,
            wrappers,
            msgspec.msgpack.encode([sessions.pack(store, r.key) for r in group]),
            [r.repo for r in group],
        )
        for group in groups
    )
    with Workers() as workers:
        answers = workers.map(_run, jobs, heavy=sum(row.steps for row in rows) > _STEPS_FOR_WORKERS)
        answers = progress.counted("replay", answers, len(rows), lambda _: _SESSIONS_PER_JOB)
        return sorted((hit for hits in answers for hit in hits), key=lambda hit: -hit.at)


@lru_cache(maxsize=1)
def _compiled(bodies: bytes, wrappers: tuple[str, ...]) -> RuleSet:
    return RuleSet({id: Rule.model_validate(body) for id, body in msgspec.json.decode(bodies).items()}, wrappers)


def _run(job: _Job) -> list[Hit]:
    rules, hits = _compiled(job.rules, job.wrappers), []
    for packed, repo in zip(msgspec.msgpack.decode(job.packed, type=list[Packed]), job.repos, strict=True):
        session = packed.unpack()
        for index, fires, _ in replay(rules, session, repo):
            entry = session.entries[max(index, 0)]
            hits += [Hit(fire.rule, session.key, entry.at, fire.detail, entry.key) for fire in fires]
    return hits
