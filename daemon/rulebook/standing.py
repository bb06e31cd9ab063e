"""Whether the person has already answered a candidate, so that it is not offered again."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Case, CaseStep, Rule
from daemon.rulebook import book, cases, citations, marks
from daemon.rulebook.book import Entry
from store.database import Store
from store.rule_events import Cited


class Standing:
    def __init__(self, entries: dict[str, Entry], cited: list[Cited]) -> None:
        self._entries, self._cited = entries, cited
        self._by_mark: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries.values():
            for mark in (entry.candidate, *(entry.marks or marks.of(entry.rule))):
                self._by_mark[mark].append(entry)

    def of(self, id: str, rule: Rule) -> Entry | None:
        """The entry that is this candidate or its twin. Its state says whether it is filed or was turned down."""
        if not self._entries:
            return None
        kin = [entry for mark in (id, *marks.of(rule)) for entry in self._by_mark.get(mark, ())]
        answers = [entry for entry in kin or self._alike(rule) if _answers(entry, id, rule)]
        return min(answers, key=lambda entry: (entry.state != "active", not entry.in_play), default=None)

    def in_books_of(self, repos: set[str], rule: Rule) -> Entry | None:
        """Its twin, if each of these repositories has one in its own book. No such book can cover a wider rule."""
        twins = [e for mark in marks.of(rule) for e in self._by_mark.get(mark, ()) if e.book == book.REPO and e.in_play]
        covered = [repo for twin in twins for repo in twin.rule.scope_repos]
        return twins[0] if twins and marks.cover(covered, repos) else None

    @cached_property
    def _rules(self) -> RuleSet:
        return RuleSet({id: entry.rule for id, entry in self._entries.items()})

    def _alike(self, rule: Rule) -> Iterator[Entry]:
        """Twins that are written differently: each fires on all that the other is known to fire on."""
        fired = [set(cases.fired(self._rules, case)) for case in _fires_on(rule)]
        for id in sorted(set.intersection(*fired)) if fired else ():
            entry, ours = self._entries[id], RuleSet({"": rule})
            theirs = _fires_on(citations.with_examples(entry, self._cited))
            if theirs and marks.comparable(rule, entry.rule) and all(cases.fired(ours, case) for case in theirs):
                yield entry


def _fires_on(rule: Rule) -> list[Case]:
    commands = rule.matcher.command if rule.matcher and rule.matcher.written() == {"event", "command"} else ()
    return [*(rule.examples.fires if rule.examples else ()), *([CaseStep(run=command)] for command in commands)]


def _answers(entry: Entry, id: str, rule: Rule) -> bool:
    if entry.state == "retired":
        return entry.candidate == id or marks.meet(entry.rule.scope_repos, rule.scope_repos)
    if not marks.cover(entry.rule.scope_repos, rule.scope_repos):
        return False  # it has spread to another repository
    if marks.declared_in(rule) and marks.declared_in(rule) == marks.declared_in(entry.rule):
        reworded = _sentence(entry.rule) != _sentence(rule)
        return not (reworded and marks.check(entry.rule) != marks.check(rule))  # a changed one is offered again
    return True


def _sentence(rule: Rule) -> list[str]:
    return marks.words(rule.claude_md.text if rule.claude_md else rule.statement)


def load(store: Store) -> Standing:
    # That a rule has left a repository's book is no answer of the person's.
    entries = {id: e for id, e in book.entries(store).items() if (e.book, e.state) != (book.REPO, "superseded")}
    return Standing(entries, citations.everything(store))
