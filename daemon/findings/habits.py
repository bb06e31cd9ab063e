"""The report's sections on what recurs without being a mistake: skills and workflows."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from daemon.ingest.history import SessionRow, independent
from daemon.mining.check import Habit

ENOUGH_SESSIONS = 4
MAX_ROWS = 8  # of one kind, in one repository


class Workflow(NamedTuple):
    repo: str
    chain: str
    sessions: int
    others: list[str]
    """How else it was run."""


class Request(NamedTuple):
    repo: str
    text: str
    sessions: int
    others: list[str]
    """How else it was put."""
    verdict: Literal["propose", "retyped", "covered"]
    skill: str = ""
    invoked: int = 0
    """In how many sessions."""


def _sessions(habits: Iterable[Habit], selected: dict[int, SessionRow]) -> int:
    return independent(selected[s.session] for habit in habits for s in habit.sightings if s.session in selected)


def _frequent(habits: list[Habit], kind: str, selected: dict[int, SessionRow]) -> list[tuple[Habit, int]]:
    counted = [(habit, _sessions([habit], selected)) for habit in habits if habit.kind == kind]
    frequent, rows = [], Counter[str]()
    for habit, sessions in sorted(counted, key=lambda pair: -pair[1]):
        if sessions >= ENOUGH_SESSIONS and rows[habit.repo] < MAX_ROWS:
            rows[habit.repo] += 1
            frequent.append((habit, sessions))
    return frequent


def workflows(habits: list[Habit], selected: dict[int, SessionRow]) -> list[Workflow]:
    frequent = _frequent(habits, "workflow", selected)
    return [Workflow(habit.repo, habit.text, count, _others(habit, selected)) for habit, count in frequent]


def _others(habit: Habit, selected: dict[int, SessionRow]) -> list[str]:
    """Its latest two other spellings."""
    spellings = dict.fromkeys(s.quote or s.detail for s in reversed(habit.sightings) if s.session in selected)
    return [text for text in spellings if text != habit.text][:2]


def requests(habits: list[Habit], selected: dict[int, SessionRow]) -> list[Request]:
    found: list[Request] = []
    for habit, count in _frequent(habits, "request", selected):
        row = Request(habit.repo, habit.text, count, _others(habit, selected), "propose")
        skills = [
            each for each in habits if each.kind == "skill" and each.repo in ("", habit.repo) and _serves(each, habit)
        ]
        # A name of one word fits many requests, so it stands for the most frequent only.
        taken = {earlier.skill for earlier in found if earlier.repo == habit.repo}
        if skills := [skill for skill in skills if len(skill.words) > 1 or skill.text not in taken]:
            name = max(skills, key=lambda skill: (len(skill.words), len(skill.sightings))).text
            invoked = _sessions((skill for skill in skills if skill.text == name), selected)
            row = row._replace(verdict="covered" if invoked >= count else "retyped", skill=name, invoked=invoked)
        found.append(row)
    return found


def _serves(skill: Habit, request: Habit) -> bool:
    """Its name is made of the request's words."""
    shared = len(set(skill.words) & set(request.words))
    return shared >= 2 or shared == len(skill.words) == 1
