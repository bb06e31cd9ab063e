"""Lessons, folded from the readings, so that a rebuild gives the same and an erased session leaves none."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from daemon.ingest import history
from daemon.ingest.history import DAY, SessionRow
from daemon.lessons import readings, wording
from daemon.lessons.facets import NEED_THE_CODE, NOT_FOR_THE_AGENT, Admit, Lesson, Objection, Reject
from daemon.lessons.readings import Reading
from daemon.lessons.source import FILED_LESSONS, LESSON
from daemon.mining.check import Sighting, id_of
from daemon.rulebook import book, marks
from daemon.rulebook.book import Entry
from store.database import Store
from store.reading_events import LESSONS_WRITTEN_DOWN

MAX_OPEN = 100
SESSIONS_TO_PROMOTE = 3
_STALE_DAYS = 90
_HALF_LIFE_DAYS = 30
_RECURRING_WEIGHT = 2.5

State = Literal["new", "watching", "proposed", "accepted", "dismissed", "rejected", "dropped"]


class Seen(NamedTuple):
    reading: Reading
    lesson: Lesson

    @property
    def sighting(self) -> Sighting:
        return self.reading.sighting(self.lesson.quote, self.lesson.why)


@dataclass
class Merged:
    id: str
    seen: list[Seen] = field(default_factory=list)
    entry: Entry | None = None
    idle_days: float = 0
    """From its last sighting to its repositories' latest session. The clock plays no part."""
    dropped: str = ""
    written_in: str = ""
    """The instruction file that has come to say it since it was marked."""

    @property
    def _sound(self) -> list[Seen]:
        return [each for each in self.seen if not each.lesson.reject]

    @property
    def _counted(self) -> list[Seen]:
        """Being written down already makes a sighting no less real."""
        return [each for each in self.seen if all(objection.code == "R7" for objection in each.lesson.reject)]

    @property
    def lesson(self) -> Lesson:
        """The first sound wording stays, so that what the person has seen does not change under them."""
        return (self._sound or self.seen)[0].lesson

    @property
    def is_to_do(self) -> bool:
        return self.lesson.route in NOT_FOR_THE_AGENT

    @property
    def sightings(self) -> tuple[Sighting, ...]:
        return tuple(sorted({each.sighting for each in self._counted or self.seen}, key=lambda s: (s.at, s.detail)))

    @property
    def sessions(self) -> list[SessionRow]:
        return list(dict.fromkeys(each.reading.session for each in self._counted or self.seen))

    @property
    def repos(self) -> list[str]:
        return sorted({session.repo for session in self.sessions})

    @property
    def admitted_by(self) -> list[Admit]:
        codes: set[Admit] = {code for each in self._sound or self.seen for code in each.lesson.admit}
        if history.independent(self.sessions) > 1:
            codes.add("A2")
        return sorted(codes)

    @property
    def objections(self) -> tuple[Objection, ...]:
        """One sound sighting answers the others, unless the last found it fixed or written down since."""
        if self.written_in:
            return (Objection(code="R7", note=f"in {self.written_in}"),)
        last = self.seen[-1].lesson.reject
        return tuple(each for each in last if each.code in ("R3", "R7")) if self._sound else last

    @property
    def unchecked(self) -> tuple[Reject, ...]:
        return () if any(each.lesson.checked_code for each in self.seen) else NEED_THE_CODE

    @property
    def recurred(self) -> list[SessionRow]:
        """The sessions that began after it was accepted, and show it all the same."""
        since = self.entry.active_since if self.entry and self.entry.state == "active" else None
        return [session for session in self.sessions if since and session.started > since]

    @property
    def state(self) -> State:
        if self.entry:
            return "accepted" if self.entry.state == "active" else "proposed" if self.entry.in_play else "dismissed"
        if self.objections:
            return "rejected"
        if self.dropped:
            return "dropped"
        return "new" if self.admitted_by else "watching"

    @property
    def promoted(self) -> bool:
        """Telling the agent at the start is not enough for it: it should become a check."""
        often = len(self.sessions) >= SESSIONS_TO_PROMOTE or bool(self.recurred)
        return often and not self.is_to_do and self.state in ("new", "proposed", "accepted")

    @property
    def confidence(self) -> float:
        return round(1 - 0.4 * 0.75 ** (len(self.sessions) - 1), 2)

    @property
    def worth(self) -> float:
        fresh = self.confidence * len(self.sessions) / (1 + self.idle_days / _HALF_LIFE_DAYS)
        return fresh * (_RECURRING_WEIGHT if self.recurred else 1)


def lessons(store: Store, written_in: Callable[[Merged], str] | None = None) -> list[Merged]:
    """In every state, the best first. Searching instruction files is slow, so by default the last search stands."""
    if not (read := [reading for reading in readings.every(store) if reading.facet.lessons]):
        return []
    found: dict[str, str] = store.note(LESSONS_WRITTEN_DOWN) or {}
    written_in = written_in or (lambda merged: found.get(merged.id, ""))
    return _merged(read, book.entries(store).values(), history.everything(store), written_in)


def _merged(
    read: Iterable[Reading], entries: Iterable[Entry], sessions: list[SessionRow], written_in: Callable[[Merged], str]
) -> list[Merged]:
    found: dict[str, Merged] = {}
    for reading in read:
        for lesson in reading.facet.lessons:
            kin = next((each for each in found.values() if _is_same(each.lesson, lesson)), None)
            id = kin.id if kin else id_of(LESSON, reading.session.id, wording.plain(lesson.rule))
            found.setdefault(id, Merged(id)).seen.append(Seen(reading, lesson))
    latest = {session.repo: session.ended for session in sorted(sessions, key=lambda session: session.ended)}
    filed = sorted(entries, key=lambda entry: (entry.state != "active", not entry.in_play, entry.rule.lane != "note"))
    for each in found.values():
        each.entry = next((entry for entry in filed if _is_filed_as(each, entry)), None)
        each.written_in = "" if each.entry or each.objections else written_in(each)
        each.idle_days = (max(latest[repo] for repo in each.repos) - max(s.ended for s in each.sessions)) / DAY
        if len(wording.gist(each.lesson.rule)) < 2:
            each.dropped = "it names nothing to do"
        elif each.idle_days > _STALE_DAYS * min(len(each.sessions), 2):
            each.dropped = f"it has not come up in {each.idle_days:.0f} days of work"
    ranked = sorted(found.values(), key=lambda each: (-each.worth, each.id))
    for each in [each for each in ranked if each.state in ("new", "watching")][MAX_OPEN:]:
        each.dropped = f"{MAX_OPEN} better lessons are open"
    return ranked


def _is_same(known: Lesson, other: Lesson) -> bool:
    """Shared words miss most paraphrases, so readers are told the known titles and asked to reuse them."""
    if wording.likeness(known.rule, other.rule) >= wording.ALIKE:
        return not wording.opposed(known.rule, other.rule)
    return wording.plain(known.title) == wording.plain(other.title)


def _is_filed_as(merged: Merged, entry: Entry) -> bool:
    """A lesson's id changes when its first session is erased."""
    if entry.candidate == merged.id:
        return True
    lesson, rule = merged.lesson, entry.rule
    if not (rule.source in FILED_LESSONS and rule.do and marks.meet(rule.scope_repos, merged.repos)):
        return False
    return _is_same(lesson.model_copy(update={"title": rule.title, "rule": rule.do}), lesson)
