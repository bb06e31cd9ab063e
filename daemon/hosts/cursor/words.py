"""Telling a person's words from everything else that Cursor sends with the user's role."""

import re
from datetime import datetime, timedelta, timezone

from daemon.hosts.loose import field
from store.steps import Prompt, Say, Step

_QUERY = re.compile(r"(?:^|(?<=>))[ \t]*<user_query>", re.MULTILINE)
_QUERY_END = "</user_query>"
_INJECTED = re.compile(r"\s*<(?:rules|timestamp|[a-z]+_[a-z_]+)[ >]")  # the names keep changing; their style does not
_NUDGES = (
    "Briefly inform the user about the task result",
    "Perform any necessary follow-up actions",
    "The beginning of the above subagent result is already visible to the user",
    "If the available MCP tools do not fully support",
)
_PLAN_BUTTON = "Implement the plan as specified, it is attached"
_BUTTONS = ("Implement the plan as specified", "Start multitasking")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_TIME = re.compile(
    r"<timestamp>\w{1,12}, ([A-Z][a-z]{2})[a-z]{0,6} (\d\d?), (\d{4}),? (\d\d?):(\d\d)\s?([AP]M)?"
    r" \(UTC(?:([+-])(\d\d?)(?::?(\d\d))?)?\)</timestamp>"
)
_TEMPLATE_LENGTH = 400


def blocks(content: object) -> list[object]:
    return content if isinstance(content, list) else [{"type": "text", "text": content}]


def text_of(content: object) -> str:
    return "\n".join(field(block, "text") for block in blocks(content) if field(block, "type") == "text")


def query(text: str, *, bare: bool) -> str | None:
    """The prompt without what is injected around it. `bare` allows the early form that has no wrapper."""
    if (opening := _QUERY.search(text)) and (end := text.rfind(_QUERY_END)) >= opening.end():
        return text[opening.end() : end].strip()
    return text.strip() if bare and not _INJECTED.match(text) else None


def is_wrapped(text: str) -> bool:
    return _QUERY_END in text


def timestamp(text: str) -> str:
    """A message's time tag in ISO form, or nothing. The tag is English whatever the locale."""
    opening = _QUERY.search(text)
    if not (match := _TIME.search(text, 0, opening.start() if opening else len(text))):
        return ""
    month, day, year, hour, minute, half, sign, hours, minutes = match.groups()
    try:
        zone = timezone(timedelta(hours=int(hours or 0), minutes=int(minutes or 0)) * (-1 if sign == "-" else 1))
        hour = int(hour) % 12 + 12 * (half == "PM") if half else int(hour)
        return datetime(int(year), _MONTHS.index(month) + 1, int(day), hour, int(minute), tzinfo=zone).isoformat()
    except ValueError:
        return ""


def prompt(id: str, text: str, *, scripted: bool = False) -> list[Step]:
    if not text or text.startswith(_NUDGES):
        return []
    return [Prompt(id, text) if scripted or text in _BUTTONS or _PLAN_BUTTON in text else Say(id, text)]


def reply(text: str) -> str:
    return text.replace("[REDACTED]", "").strip()  # it stands for hidden reasoning


def without_templates(steps: list[tuple[int, Step]]) -> list[tuple[int, Step]]:
    """A stop hook's follow-up looks like a typed prompt. Only the return of its long opening gives it away.

    Twice in a row is not enough: that is also a person editing a prompt.
    """
    uses: dict[str, dict[int, str]] = {}
    for turn, said in enumerate(step for _, step in steps if type(step) is Say):
        if len(said.text) > _TEMPLATE_LENGTH:
            uses.setdefault(said.text[:_TEMPLATE_LENGTH], {})[turn] = said.id
    scripted = {id for turns in uses.values() if max(turns) - min(turns) > 1 for id in turns.values()}
    return [
        (at, Prompt(step.id, step.text) if type(step) is Say and step.id in scripted else step) for at, step in steps
    ]
