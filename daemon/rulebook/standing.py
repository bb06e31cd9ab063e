"""Whether the person has already answered a candidate, so that it is not offered again."""

from collections import defaultdict
from collections.abc import Iterable

from daemon.engine.schema import Rule
from daemon.rulebook import book, marks
from daemon.rulebook.book import Entry
from store.database import Store


class Standing:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_mark: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            for mark in (entry.candidate, *(entry.marks or marks.of(entry.rule))):
                self._by_mark[mark].append(entry)

    def of(self, id: str, rule: Rule) -> Entry | None:
        """The entry that is this candidate or its twin. Its state says whether it is filed or was turned down."""
        if not self._by_mark:
            return None
        kin = [entry for mark in (id, *marks.of(rule)) for entry in self._by_mark.get(mark, ())]
        answers = [entry for entry in kin if _answers(entry, id, rule)]
        return min(answers, key=lambda entry: (entry.state != "active", not entry.in_play), default=None)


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
    return Standing(book.entries(store).values())
