"""A rule as it is replayed: its check and what counts as its cost, without its wording."""

from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Rule
from daemon.findings import cost
from daemon.mining.check import Weighing
from daemon.rulebook.parcels import Parcel
from daemon.rulebook.replay import replay
from store.events import digest
from store.sessions import Session
from store.steps import Run

_MAX_TEXT = 300
_BEHAVIOUR = {"delivery", "matcher", "ordering", "anchors", "quote_rx", "unless_asked", "unless_asked_rx"}
_BEHAVIOUR |= {name for name in Rule.model_fields if name.startswith("scope_")}


class Probe(Struct, frozen=True):
    check: dict[str, Any]
    stakes: cost.Stakes
    only_counted: bool = False
    """Its fires are too many to keep, so they are counted with the times that a rule was kept."""

    @classmethod
    def of(cls, rule: Rule, weighing: Weighing | None = None) -> "Probe":
        stakes = cost.Stakes.of(weighing) if weighing else cost.Stakes()
        return cls(rule.model_dump(mode="json", include=_BEHAVIOUR, exclude_defaults=True), stakes)

    @property
    def key(self) -> int:
        """Rules that differ only in their words share it, and so their stored fires."""
        return digest(msgspec.msgpack.encode(self, order="sorted"))

    def rule(self) -> Rule:
        return Rule(title="Probe", statement="Probe", **self.check)

    def applies_in(self, repo: str) -> bool:
        return repo.lower() in map(str.lower, self.check.get("scope_repos", [repo]))


class Job(NamedTuple):
    probes: bytes
    wrappers: tuple[str, ...]
    parcel: Parcel
    corrections: set[int]


class Replayed(NamedTuple):
    session: int
    fires: list[tuple[Any, ...]]
    kept: list[tuple[int, int, int]]
    resisted: list[tuple[int, int]]


class _Compiled(NamedTuple):
    rules: RuleSet
    probes: dict[str, Probe]
    wrappers: tuple[str, ...]


@lru_cache(maxsize=4)
def _compiled(encoded: bytes, wrappers: tuple[str, ...]) -> _Compiled:
    probes = {str(probe.key): probe for probe in msgspec.msgpack.decode(encoded, type=list[Probe])}
    rules = {id: probe.rule() for id, probe in probes.items()}
    return _Compiled(RuleSet(rules, wrappers), probes, wrappers)


def run(job: Job) -> list[Replayed]:
    """Runs in a worker."""
    compiled = _compiled(job.probes, job.wrappers)
    return [_replay(compiled, session, repo, job.corrections) for session, repo in job.parcel.opened()]


def _replay(compiled: _Compiled, session: Session, repo: str, corrections: set[int]) -> Replayed:
    moments = list(replay(compiled.rules, session, repo))
    fires, kept = [], Counter(id for moment in moments for id in moment.kept)
    for moment in moments:
        entry = session.entries[index := max(moment.at_step, 0)]
        for fire in moment.fires:
            rule, probe = compiled.rules.rules[fire.rule], compiled.probes[fire.rule]
            if probe.only_counted:
                kept[fire.rule] += 1
                continue
            paid = cost.of(rule, probe.stakes, session.entries, index, corrections, compiled.wrappers)
            row = session.key, int(fire.rule), entry.key, entry.at, fire.detail, *paid
            fires.append(tuple(map(_bounded, row)))
    resisted = [(session.key, int(id)) for id in _resisted(compiled.rules, session)]
    return Replayed(session.key, fires, [(session.key, int(id), times) for id, times in kept.items()], resisted)


def _resisted(rules: RuleSet, session: Session) -> set[str]:
    """The orderings whose required command the person refused, where it was the last thing that the call would do."""
    found: set[str] = set()
    for entry in session.entries if rules.orderings else ():
        if entry.result and entry.result.status == "rejected" and entry.own and type(entry.step) is Run:
            for facts in [f for f in rules.call(entry.step.command).facts if f.starts & rules.ordered][-1:]:
                found.update(id for id, each in rules.orderings.items() if each.required_command_rx in facts.starts)
    return found


def _bounded(value: object) -> object:
    return f"{value[: _MAX_TEXT - 1]}…" if isinstance(value, str) and len(value) > _MAX_TEXT else value
