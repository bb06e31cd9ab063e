"""Claude Code as a reader, and its memory files and /insights summaries."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from daemon.hosts.reading import Launch, Question


class _Result(msgspec.Struct):
    is_error: bool = False
    result: str = ""
    subtype: str = ""
    structured_output: object = None


class _Insight(msgspec.Struct):
    friction_counts: dict[str, int] = {}


def launch(question: Question, folder: Path, root: Path, environment: Mapping[str, str]) -> Launch:
    command = ["claude", "-p", "--safe-mode", "--no-session-persistence", "--tools", "", "--strict-mcp-config"]
    command += ["--disable-slash-commands", "--system-prompt", question.instructions, "--output-format", "json"]
    # Otherwise an @path in a digest is read and sent, even with no tools.
    variables = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
    return Launch([*command, "--json-schema", json.dumps(question.schema, separators=(",", ":"))], variables)


def answer(printed: str) -> object:
    try:
        result = msgspec.json.decode(printed, type=_Result)
    except msgspec.DecodeError:
        return printed
    if result.is_error:
        raise ValueError(result.result or result.subtype)
    return result.result if result.structured_output is None else result.structured_output


def also_sends(root: Path) -> str:
    return ""


def friction(root: Path) -> dict[str, int]:
    found = {}
    for file in (root / "usage-data" / "facets").glob("*.json"):
        with suppress(OSError, msgspec.DecodeError, RecursionError):
            found[file.stem] = sum(msgspec.json.decode(file.read_bytes(), type=_Insight).friction_counts.values())
    return found


def memories(root: Path, folders: Iterable[str]) -> list[Path]:
    slugs = {re.sub(r"[^A-Za-z0-9]", "-", folder)[:200] for folder in folders if folder}
    return sorted(file for slug in slugs for file in (root / "projects" / slug / "memory").glob("*.md"))
