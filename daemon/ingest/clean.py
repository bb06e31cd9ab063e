"""Redacting and then bounding a step's text. Ingest, rule tests and hooks all use this, or they would disagree."""

import re
from typing import TypeVar

from daemon.ingest.secrets import redact
from store.steps import Edit, Prompt, Reply, Result, Run, Say, Skill, Step, Tool

# The most characters kept of each text: half from its start, half from its end.
LIMITS: dict[type, dict[str, int]] = {
    Say: {"text": 12_000},
    Prompt: {"text": 4_000},
    Reply: {"text": 1_000},
    Run: {"command": 100_000},
    Edit: {"added": 100_000, "path": 4_000},
    Result: {"output": 4_000},
    Tool: {"detail": 200},
    Skill: {"args": 2_000},
}

_ESCAPES = re.compile(r"\x1b(?:\[[0-9;?]*+[ -/]*+[@-~]|\][^\x07\x1b]*+(?:\x07|\x1b\\))?")

AnyStep = TypeVar("AnyStep", bound=Step)


def clean(step: AnyStep) -> AnyStep:
    """Changes the step in place."""
    for name, limit in LIMITS.get(type(step), {}).items():
        if text := getattr(step, name):
            setattr(step, name, clean_text(text, limit))
    return step


def clean_text(text: str, limit: int) -> str:
    # These go first, since they could split a secret or hide the start of a line.
    if "\0" in text:
        text = text.replace("\0", "")
    if "\x1b" in text:
        text = _ESCAPES.sub("", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    text = redact(text)
    if len(text) <= limit:
        return text
    head, tail = text[: limit // 2], text[-limit // 2 :]
    # A cut in mid-line would give the tail a line start that the text never had.
    return f"{head}…\n…{tail}"
