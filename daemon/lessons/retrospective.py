"""Looking back at one session, or at a plan and the sessions that carried it out. Nothing of it is stored."""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

from daemon import userfiles
from daemon.engine.fields import AnyCase
from daemon.hosts.reading import Question
from daemon.ingest import signals
from daemon.ingest.clean import clean_text
from daemon.ingest.history import SessionRow
from daemon.lessons import answers, digests, questions, wording
from daemon.lessons.facets import Answer, Prose
from store import sessions
from store.database import Store
from store.errors import RulesError
from store.steps import Edit, Prompt, Run, Say, Tool

MAX_PLAN = 40_000
MAX_SESSIONS = 3
_SEARCHED = 100

Item = TypeVar("Item", bound=Answer)


class Mistake(Answer):
    turn: int | None = None
    said: Prose
    true: Prose
    missing: Prose
    findable: bool
    fix: Prose


class Departure(Answer):
    planned: Prose | None = None
    happened: Prose
    kind: Annotated[Literal["wrong_premise", "blind_spot", "one_off"], AnyCase]
    line: Prose | None = None


def corrections(store: Store, row: SessionRow) -> list[tuple[int, str]]:
    """What there is to say with no reader: each turn's number and words."""
    turns = [(e.step, flags) for e, flags in signals.turns(sessions.load(store, row.key).entries) if e.own]
    return [
        (number, signals.own_words(step.text) or step.text)
        for number, (step, flags) in enumerate(turns, 1)
        if flags.correction and type(step) is Say
    ]


def read_plan(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_PLAN + 1)
    if len(data) > MAX_PLAN:
        raise RulesError(f"{path} is over {MAX_PLAN // 1000} KB.", "Give the part of the plan that was carried out.")
    try:
        plan = clean_text(data.decode("utf-8-sig"), 2 * MAX_PLAN).strip()
    except UnicodeDecodeError as error:
        raise RulesError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from error
    if not plan:
        raise RulesError(f"{path} is empty.", "Give the file that holds the plan.")
    return plan


def carried_out(store: Store, rows: list[SessionRow], name: str, plan: str) -> list[SessionRow]:
    """The latest sessions that name the plan's file or were given its text, oldest first."""
    opening, found = wording.plain(plan[:1000])[:200], []
    for row in rows[:_SEARCHED]:
        steps = [entry.step for entry in sessions.load(store, row.key).entries if entry.own]
        said = [step.text for step in steps if isinstance(step, Say | Prompt)]
        named = [*said, *(s.path for s in steps if type(s) is Edit), *(s.detail for s in steps if type(s) is Tool)]
        named += [step.command for step in steps if type(step) is Run and "rules sweep" not in step.command]
        if any(name in text for text in named) or any(opening in wording.plain(text) for text in said):
            found.append(row)
            if len(found) == MAX_SESSIONS:
                break
    return found[::-1]


def question(store: Store, rows: list[SessionRow], plan: str | None) -> Question:
    steps = "\n\n".join(digests.of(row, sessions.load(store, row.key), in_full=True) for row in rows)
    if plan is None:
        return Question(questions.prompt("session"), steps, questions.schema("mistakes", Mistake))
    quoted = "\n".join(f"> {line}" for line in plan.splitlines())
    return Question(
        questions.prompt("plan"), f"## The plan\n{quoted}\n\n{steps}", questions.schema("departures", Departure)
    )


def mistakes(row: SessionRow, answer: object) -> tuple[list[Mistake], list[str]]:
    """Those that hold up, and why the others do not."""
    found, problems = _valid(Mistake, "mistakes", answer)
    kept = [each for each in found if each.turn is None or 0 <= each.turn <= row.turns]
    return kept, problems + [f"The session has no turn {each.turn}." for each in found if each not in kept]


def departures(plan: str, answer: object) -> tuple[list[Departure], list[str]]:
    found, problems = _valid(Departure, "departures", answer)
    kept, text = [], wording.plain(plan)
    for each in found:
        if each.planned and wording.plain(each.planned) not in text:
            problems.append(f'"{wording.cut(each.planned, 80)}" is not in the plan.')
        else:
            kept.append(each.model_copy(update={"line": None}) if each.kind == "one_off" else each)
    return kept, problems


def _valid(model: type[Item], key: str, answer: object) -> tuple[list[Item], list[str]]:
    found, problems = [], []
    for number, item in enumerate(answers.listed(answer, key, "The answer"), 1):
        try:
            found.append(userfiles.validate(model, answers.fields_of(item), f"{key}[{number}]"))
        except RulesError as error:
            problems.append(error.problem.replace("\n", " "))
    return found, problems
