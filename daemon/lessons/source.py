"""Readings as a source of candidates. Light, since most catch-ups and reports have no reading to mine."""

from collections.abc import Callable
from functools import partial

from daemon import versions
from daemon.lessons import readings
from daemon.mining.candidates import Mined
from daemon.mining.check import Check, Declaration
from daemon.rulebook import book
from store.database import Store
from store.reading_events import LESSON_ORDER, LESSONS_WRITTEN_DOWN

READER = "reader"
LESSON = "lesson"
"""Each is the `source` of a rule, and the name of its candidate."""
FILED_LESSONS = (LESSON, book.TO_DO)


def from_readings(store: Store) -> tuple[object, Callable[[], Mined]]:
    """What its candidates depend on besides the mined sources, and how to find them."""
    version = readings.version(store)
    any_read = version != readings.NOTHING
    return any_read and (version, book.version(store), versions.of_code("lessons")), partial(_mine, store, any_read)


def _mine(store: Store, any_read: bool) -> Mined:
    checks, order, written = list[Check](), list[str](), dict[str, str]()
    if any_read:
        from daemon.lessons import candidates, merging, recorded

        instructions = recorded.Instructions(store)
        lessons = merging.lessons(store, lambda each: instructions.saying(each.lesson.rule, each.repos))
        checks = candidates.of(store, lessons, instructions)
        order = [each.entry.id if each.entry else each.id for each in lessons]
        written = {each.id: each.written_in for each in lessons if each.written_in}
    with store.transaction():
        store.set_note(LESSON_ORDER, order)  # the hook cannot afford to merge lessons
        store.set_note(LESSONS_WRITTEN_DOWN, written)
    return Mined(checks)


def for_sentences(store: Store, sentences: list[Declaration]) -> list[Check]:
    """The checks that a reader shaped for instruction files that are given for one run."""
    if not sentences or readings.version(store) == readings.NOTHING:
        return []
    from daemon.lessons import candidates

    return candidates.of_sentences(store, sentences)
