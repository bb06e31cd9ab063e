"""A lesson goes where the sweep routed it, in the reader's own text."""

import re

from daemon.findings.exports import private
from daemon.findings.exports.items import Item, Place
from daemon.findings.exports.quotes import Typed
from daemon.lessons.facets import Lesson, Route

_PLACES: dict[Route, Place] = {
    "hook": "project",
    "instruction": "project",
    "path_rule": "path",
    "skill": "skill",
    "command": "skill",
    "memory": "memory",
}
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


def routed(item: Item, lesson: Lesson, typed: list[str] | None) -> Item:
    """One that has become a check is a rule like any other. `typed` is what its text may not repeat."""
    if item.rule.lane != "note":
        return item
    lines = _FRONT_MATTER.sub("", private.scrubbed(lesson.text or "")).splitlines()
    when = lesson.applies_when
    if typed is not None:
        known = Typed(typed)
        lines = [line for line in lines if not known.holds(line)]
        when = known.removed_from(when)
    place, paths = _PLACES.get(lesson.route, "elsewhere"), private.line(lesson.target or "")
    if place == "path" and (not paths or paths.startswith(("~", "/"))):
        place = "project"
    return item._replace(place=place, text="\n".join(lines).strip(), paths=paths, when=private.line(when))
