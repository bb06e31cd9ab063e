"""What the periodic sweep looks for. To add to it, write a function and list it in SOURCES."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from daemon.findings import effect, report, upkeep
from daemon.ingest import history
from daemon.lessons.source import LESSON
from daemon.rulebook import book, repobook
from daemon.service import lessons
from daemon.settings import Settings
from store.database import Store


class News(NamedTuple):
    key: str
    """A key is announced once, so a source may return the same things each time."""
    noun: str
    """What it is, to count it by: "new rule". An "s" makes it plural."""
    command: str
    """Where the person can see it."""


Source = Callable[[Store, Settings], Iterable[News]]
"""Called in a worker process, with the store caught up."""


def report_rows(store: Store, settings: Settings) -> Iterable[News]:
    offered = report.build(store, history.select(store, history.Selection()), wrappers=settings.wrappers).offered
    return [
        News(f"row {each.check.id}", "new rule", "rules report --all-repos")
        for each in offered
        if each.check.name != LESSON
    ]


_NEEDING = {"retire": "idle rule", "pause": "ignored rule", "narrow": "nagging rule", "check_hooks": "undelivered rule"}


def rules_to_change(store: Store, settings: Settings) -> Iterable[News]:
    for each in effect.of_rules(store):
        if found := upkeep.suggest(each):
            key, command = f"{found.action} {each.entry.id} {each.since}", f"rules show {each.entry.id}"
            yield News(key, _NEEDING[found.action], command)


def shared_rules(store: Store, settings: Settings) -> Iterable[News]:
    waiting = repobook.waiting(book.entries(store).values())
    return [News(f"shared {entry.id}", "shared rule", "rules list") for entry in waiting]


def new_lessons(store: Store, settings: Settings) -> Iterable[News]:
    for each in lessons.swept(store, settings):
        if each.recurred:
            yield News(f"recurred {each.id} {len(each.recurred)}", "recurring lesson", lessons.command(settings))
        elif each.state == "new":
            yield News(f"lesson {each.id}", "new lesson", lessons.command(settings))


SOURCES: list[Source] = [
    new_lessons,  # first, since what its reader finds becomes rows of the report
    report_rows,
    rules_to_change,
    shared_rules,
]
