"""The grounds that admit and reject a lesson. The reader judges; what can be checked is checked here."""

from daemon.ingest import personal
from daemon.ingest.history import SessionRow
from daemon.lessons import wording
from daemon.lessons.facets import NEED_THE_CODE, Admit, Lesson, Objection, Reject
from daemon.lessons.provenance import Provenance
from daemon.lessons.recorded import Recorded

ADMITS: dict[Admit, str] = {
    "A1": "a redirect with a stated reason",
    "A2": "seen in two sessions",
    "A3": "a new constraint of this project",
    "A4": "measurable waste",
}
REJECTS: dict[Reject, str] = {
    "R1": "readable from the code in a minute",
    "R2": "in the framework's docs",
    "R3": "already fixed in code, so add a comment at the fix",
    "R4": "generic, with no trigger",
    "R5": "a preference with no reason",
    "R6": "not from your own words",
    "R7": "already recorded",
}

_NO_TRIGGER = "always any anytime time everywhere general generally coding code working work task writing"


def judged(lesson: Lesson, session: SessionRow, provenance: Provenance, recorded: Recorded, has_tools: bool) -> Lesson:
    """With the grounds that its reader cannot have known taken out, and those that it missed put in."""
    # A2 is counted when lessons are merged, and never taken on trust.
    admit = {code for code in lesson.admit if code != "A2" and (lesson.quote or code != "A1")}
    reject = {each.code: each for each in lesson.reject if has_tools or each.code not in NEED_THE_CODE}
    if where := recorded.where(lesson.rule, session):
        reject["R7"] = Objection(code="R7", note=f"in {where}")
    elif source := provenance.planted(lesson.rule) or (lesson.text and provenance.planted(lesson.text)):
        reject["R6"] = Objection(code="R6", note=f"it is from {source}")
    if wording.gist(lesson.applies_when) <= wording.gist(_NO_TRIGGER):
        reject.setdefault("R4", Objection(code="R4"))
    prose = lesson.model_dump(include={"title", "rule", "why", "applies_when", "target", "text"}, exclude_none=True)
    grounds = {
        "admit": tuple(sorted(admit)),
        "reject": tuple(reject[code] for code in sorted(reject)),
        "checked_code": lesson.checked_code and has_tools,
    }
    return lesson.model_copy(update={name: personal.removed(text) for name, text in prose.items()} | grounds)


def reason(objection: Objection) -> str:
    return f"{objection.code} {REJECTS[objection.code]}" + (f" ({objection.note})" if objection.note else "")
