"""What each sweep changed, and the health of the lessons as a whole."""

from collections import Counter
from typing import NamedTuple

from daemon.ingest import history
from daemon.lessons.merging import SESSIONS_TO_PROMOTE, Merged
from store import log
from store.database import Store
from store.events import event_row
from store.reading_events import Swept

CHANGES = ("added", "merged", "promoted", "dropped", "rejected", "recurred")
_ALIVE = ("new", "watching", "proposed", "accepted")


class Health(NamedTuple):
    states: dict[str, int]
    routes: dict[str, int]
    """This and what follows count only the lessons that are open, proposed or accepted."""
    seen_again: int
    quoted: int
    promoted: int
    recurred: int
    confidence: float
    """The mean."""


def health(lessons: list[Merged]) -> Health:
    alive = [each for each in lessons if each.state in _ALIVE]
    return Health(
        dict(Counter(each.state for each in lessons)),
        dict(Counter(each.lesson.route for each in alive)),
        sum(len(each.sessions) > 1 for each in alive),
        sum(any(seen.quote for seen in each.sightings) for each in alive),
        sum(each.promoted for each in alive),
        sum(bool(each.recurred) for each in alive),
        round(sum(each.confidence for each in alive) / max(len(alive), 1), 2),
    )


def last(store: Store) -> Swept | None:
    return next((swept for _, _, swept in reversed(log.of_types(store, Swept))), None)


def leave(store: Store, lessons: list[Merged], sessions: int, failures: int, unshaped: list[str] | None) -> Swept:
    """Compares with the last record, so that readings marked in between count. An empty record is not stored."""
    with store.transaction():
        before = last(store) or Swept(0, 0, 0, {}, {}, [], 0)
        states = {each.id: (str(each.state), len(each.sessions), len(each.recurred)) for each in lessons}
        changes: dict[str, list[str]] = {change: [] for change in CHANGES}
        for each in lessons:
            for change in _changes(each, *before.states.get(each.id, ("", 0, 0))):
                changes[change].append(each.id)
        unshaped = before.unshaped if unshaped is None else unshaped
        swept = Swept(history.now(), sessions, failures, changes, states, unshaped, log.head(store))
        if sessions or failures or states != before.states or unshaped != before.unshaped:
            log.append(store, [event_row(swept)])
    return swept


def _changes(lesson: Merged, state: str, sessions: int, recurrences: int) -> list[str]:
    holds = {
        "added": lesson.state in ("new", "proposed", "accepted") and state in ("", "watching", "rejected", "dropped"),
        "merged": lesson.state in _ALIVE and len(lesson.sessions) > max(sessions, 1),
        "promoted": lesson.promoted and sessions < SESSIONS_TO_PROMOTE and not recurrences,
        "dropped": lesson.state == "dropped" and state != "dropped",
        "rejected": lesson.state == "rejected" and state != "rejected",
        "recurred": len(lesson.recurred) > recurrences,
    }
    return [change for change in CHANGES if holds[change]]
