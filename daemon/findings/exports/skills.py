"""A recurring request as a skill: its steps are the commands that the agent ran for it in most sessions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from statistics import mean
from typing import NamedTuple

from daemon.engine import programs, shell
from daemon.findings.exports import markdown, private, slugs
from daemon.findings.exports.items import Item
from daemon.mining.check import Habit, Sighting, id_of
from daemon.mining.commands import LOOKING, SUBCOMMAND, leading_words
from daemon.mining.habits import requests
from store import sessions
from store.database import Store
from store.steps import Run, Say

_SESSIONS_READ = 8
_MAX_STEPS = 10
_LOOKING = re.compile(f"{LOOKING}|tr")
_NESTED = ("gh", "glab", "run", "exec", "compose")
_PURPOSES = {
    "git status": "See what has changed",
    "git diff": "Read the changes",
    "git log": "Read the recent commits",
    "git branch": "Check which branch this is",
    "git checkout": "Get onto the right branch",
    "git switch": "Get onto the right branch",
    "gh api": "Read or write what the task needs on GitHub",
    "git fetch": "Update what is known of the remote",
    "git add": "Stage the files that belong to the task",
    "git commit": "Commit",
    "git push": "Push the branch",
    "gh pr create": "Open the pull request",
    "gh pr view": "Read the pull request",
}


class Skill(NamedTuple):
    name: str
    text: str
    is_routine: bool = True
    """False if history shows too little of how it is done to put it before a reviewer."""


def of_request(store: Store, habit: Habit, sightings: list[Sighting], *, quotes: bool) -> Skill:
    """Its name is the words that most of the requests share, so that it quotes none of them."""
    typed = re.findall(r"[^\W\d_]+", private.line(habit.text))
    shared = [word for word in typed if word == "and" or set(requests.words(word)).intersection(habit.words)]
    task = " ".join(dict.fromkeys(shared)).removeprefix("and ").removesuffix(" and")
    name = slugs.of(task.replace(" and ", " ")) or f"task-{id_of(habit.repo, *habit.words)}"
    steps = [
        f"{_PURPOSES[shape]}: `{shape}`." if shape in _PURPOSES else f"Run `{shape}`."
        for shape in _usual(store, sightings)
    ]
    lines = [
        markdown.front_matter(name=name, description=f"This project's routine for: {task}. Use when asked for that."),
        f"# {markdown.text(task[:1].upper() + task[1:])}\n",
        markdown.comment("skill", f"Asked for in {len({seen.session for seen in sightings}):,} sessions.") + "\n",
        *([f"Asked for as: {markdown.text(habit.text)}\n"] if quotes else []),
        "Take the details, and the arguments of each command, from the request and the state of the repository.\n",
        *(f"{number}. {step}" for number, step in enumerate(steps or [f"Do the task: {markdown.text(task)}."], 1)),
        "\nIf a step fails, fix the cause before going on. End by saying what was done and what was not.\n",
    ]
    return Skill(name, "\n".join(lines), len(steps) > 1)


def of_item(item: Item) -> Skill:
    rule, name = item.rule, item.name
    description = f"{rule.title.rstrip('.')}. " + (f"Applies when: {item.when}" if item.when else rule.statement)
    lines = [
        markdown.front_matter(name=name, description=description),
        f"# {markdown.text(rule.title)}\n",
        markdown.comment(item.id, item.evidence) + "\n",
        *(f"{markdown.document(part)}\n" for part in (rule.statement, item.text) if part),
    ]
    return Skill(name, "\n".join(lines))


def _usual(store: Store, sightings: list[Sighting]) -> list[str]:
    """Programs and subcommands only, in the order in which they were first run."""
    latest = list({seen.session: seen for seen in sightings}.values())[-_SESSIONS_READ:]
    places: dict[str, list[float]] = defaultdict(list)
    for seen in latest:
        shapes = list(dict.fromkeys(_shapes(store, seen)))
        for place, shape in enumerate(shapes):
            places[shape].append(place / len(shapes))
    common = [shape for shape in places if 2 * len(places[shape]) > len(latest)][:_MAX_STEPS]
    return sorted(common, key=lambda shape: mean(places[shape]))


def _shapes(store: Store, request: Sighting) -> Iterator[str]:
    entries = sessions.load(store, request.session).entries
    start = next((place + 1 for place, entry in enumerate(entries) if entry.key == request.step), len(entries))
    for entry in takewhile(lambda entry: not isinstance(entry.step, Say), entries[start:]):
        if isinstance(entry.step, Run) and not (entry.result and entry.result.status == "failed"):
            for argv in (c.argvs[-1] for c in shell.parse(entry.step.command, programs.wrappers()).commands if c.argvs):
                words = leading_words(argv)
                if SUBCOMMAND.fullmatch(argv[0]) and not _LOOKING.fullmatch(argv[0]):
                    yield " ".join(words[: 3 if set(words[:2]).intersection(_NESTED) else 2])
