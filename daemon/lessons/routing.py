"""Where a lesson belongs, and the exact text to put there."""

import json
from typing import NamedTuple

from daemon.engine.schema import MAX_STATEMENT
from daemon.lessons import wording
from daemon.lessons.facets import Lesson, Route
from daemon.lessons.merging import Merged

PLACES: dict[Route, str] = {
    "hook": "a hook rule",
    "instruction": "an instruction line",
    "path_rule": "a path-scoped rule",
    "skill": "a skill",
    "memory": "a memory",
    "subagent": "a subagent",
    "command": "a command",
    "setting": "a setting",
    "lint": "a lint check",
    "task": "a task for the backlog",
    "person": "something only you can do",
}

_INSTRUCTION_FILES = {"claude": ("CLAUDE.md", "~/.claude/CLAUDE.md"), "codex": ("AGENTS.md", "~/.codex/AGENTS.md")}


class Routed(NamedTuple):
    route: Route
    target: str
    text: str


def statement(lesson: Lesson) -> str:
    """What the agent is told: as much of the rule, its reason and its occasion as fits."""
    rule, why = _closed(lesson.rule), _closed(lesson.why)
    when = "" if wording.share(lesson.applies_when, lesson.rule) > 0.5 else f" ({lesson.applies_when.rstrip('.')})"
    return next(text for text in (f"{rule} {why}{when}", f"{rule} {why}", lesson.rule) if len(text) <= MAX_STATEMENT)


def of(merged: Merged) -> Routed:
    lesson, host = merged.lesson, merged.sessions[-1].host
    route, target, line = lesson.route, lesson.target or "", f"- {statement(lesson)}"
    if route == "path_rule" and target:
        return Routed(route, target, f"---\npaths: {json.dumps([target])}\n---\n{lesson.text or line}")
    if route in ("instruction", "path_rule"):
        here, everywhere = _INSTRUCTION_FILES.get(host, ("AGENTS.md", "your user rules"))
        return Routed("instruction", everywhere if len(merged.repos) > 1 else target or here, lesson.text or line)
    return Routed(route, target, lesson.text or (f"- [ ] {lesson.rule}" if route == "task" else statement(lesson)))


def _closed(text: str) -> str:
    return text if text[-1] in ".!?。！？" or not text[-1].isascii() else f"{text}."
