"""The health of the lessons, and whether the accepted ones stuck."""

from typing import NamedTuple

from daemon.ingest import history
from daemon.ingest.history import SessionRow
from daemon.lessons import merging, readings, record
from daemon.lessons.merging import Merged
from daemon.lessons.record import Health
from daemon.rulebook import marks
from store.database import Store


class Accepted(NamedTuple):
    lesson: Merged
    read_since: int
    """Sessions in its reach. Only a reader can see it recur."""


class Scoreboard(NamedTuple):
    health: Health
    accepted: list[Accepted]
    """Those that recur most come first."""
    waiting: list[Merged]
    """With no answer yet, the best first."""


def of(store: Store, sessions: list[SessionRow]) -> Scoreboard | None:
    """Of the lessons seen in these sessions."""
    chosen = {session.key for session in sessions}
    lessons = [each for each in merging.lessons(store) if any(session.key in chosen for session in each.sessions)]
    if not lessons:
        return None
    keys = readings.sessions_read(store)
    read = [session for session in history.everything(store) if session.key in keys]
    accepted = [Accepted(each, _read_since(each, read)) for each in lessons if each.state == "accepted"]
    accepted.sort(key=lambda each: -len(each.lesson.recurred))
    return Scoreboard(record.health(lessons), accepted, [each for each in lessons if each.state == "new"])


def _read_since(lesson: Merged, read: list[SessionRow]) -> int:
    if not (lesson.entry and (since := lesson.entry.active_since)):
        return 0
    repos = lesson.entry.rule.scope_repos
    reached = {session.key for session in read if session.started > since and marks.meet(repos, [session.repo])}
    return len(reached | {session.key for session in lesson.recurred})
