"""Comparing a rule with one in the book: is it the same, a new version, an overlap or a contradiction?"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Case, CaseStep
from daemon.rulebook import cases, demands, marks
from daemon.rulebook.backtest import Hit
from daemon.rulebook.book import Entry

Kind = Literal["revision", "same_check", "same_fires", "overlap", "contradiction"]

_SAME_FIRES = 0.8
_OVERLAPPING_FIRES = 0.5
_FIRES_BEYOND_CHANCE = 2


class Conflict(NamedTuple):
    kind: Kind
    other: Entry
    why: str
    """Reads on from "it"."""


class Profile:
    """What is compared of one rule, worked out once."""

    def __init__(self, key: str, rules: RuleSet, hits: Iterable[Hit]) -> None:
        self.key, self.rule = key, rules.rules[key]
        self.title, self.check = marks.of(self.rule)
        self.file = marks.declared_in(self.rule)
        self.anchors = {anchor.lower() for anchor in self.rule.anchors}
        self.steps = {hit.step for hit in hits} if self.rule.lane != "note" else set()
        self.subject, self.denied = demands.stance(self.rule)
        self._rules = rules
        self.forbidden_by = self._demands_by_objector()

    def _demands_by_objector(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for command in demands.commands(self.rule):
            if self.key not in (objectors := cases.fired(self._rules, [CaseStep(run=command)])):
                found |= {key: command for key in objectors if self._rules.rules[key].lane == "command"}
        return found

    def fires_on(self, examples: Iterable[Case]) -> bool:
        return all(self.key in cases.fired(self._rules, case) for case in examples)


def between(new: Profile, candidate: str, old: Profile, entry: Entry) -> Conflict | None:
    """`candidate` is the id that the new rule was offered under, if any."""
    if entry.id == new.rule.supersedes_rule_id:
        return Conflict("revision", entry, "names it in supersedes_rule_id")
    if not marks.meet(new.rule.scope_repos, entry.rule.scope_repos):
        return None
    title, check = entry.marks or (old.title, old.check)
    if candidate and candidate == entry.candidate:
        return Conflict("revision", entry, "has the same origin")
    namesakes = new.title == title
    if namesakes and not (new.file and old.file and new.file != old.file):
        return Conflict("revision", entry, "has the same title")
    if why := _contradiction(new, old):
        return Conflict("contradiction", entry, why)
    if new.check == check:
        return Conflict("same_check", entry, "has the same check")
    if namesakes:
        return Conflict("overlap", entry, f"has the same title, in {new.file} and not {old.file}")
    return _by_fires(new, old, entry) or _by_anchors(new, old, entry)


def _contradiction(new: Profile, old: Profile) -> str:
    if wanted := new.forbidden_by.get(old.key) or demands.by_checks(new.rule, old.rule):
        return f"asks for `{wanted}`, which that rule forbids"
    if wanted := old.forbidden_by.get(new.key) or demands.by_checks(old.rule, new.rule):
        return f"forbids `{wanted}`, which that rule asks for"
    return "says the opposite" if new.subject == old.subject and new.denied != old.denied else ""


def _by_fires(new: Profile, old: Profile, entry: Entry) -> Conflict | None:
    comparable, shared = marks.comparable(new.rule, old.rule), len(new.steps & old.steps)
    # An ordering fires at the commit or push, along with every other rule about those.
    if not shared or (not comparable and (new.rule.ordering or old.rule.ordering or shared < _FIRES_BEYOND_CHANCE)):
        return None
    why = f"fired on {shared:,} of the same past steps (of its {len(new.steps):,}, and that rule's {len(old.steps):,})"
    alike = shared >= max(_FIRES_BEYOND_CHANCE, _SAME_FIRES * len(new.steps | old.steps))
    examples = old.rule.examples.fires if old.rule.examples else ()
    if alike and comparable and new.fires_on(examples):
        return Conflict("same_fires", entry, why)
    smaller = min(len(new.steps), len(old.steps))
    return Conflict("overlap", entry, why) if shared >= _OVERLAPPING_FIRES * smaller else None


def _by_anchors(new: Profile, old: Profile, entry: Entry) -> Conflict | None:
    shared = new.anchors & old.anchors
    return Conflict("overlap", entry, f"also fires on the name {', '.join(sorted(shared))}") if shared else None
