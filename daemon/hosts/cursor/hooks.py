"""Cursor's hook dialect."""

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path

from daemon.hosts import cursor
from daemon.hosts.claude.hookformat import TIMEOUT_SECONDS
from daemon.hosts.cursor import tools, words
from daemon.hosts.dialect import Heard, Json, Problem
from daemon.hosts.edits import added_lines
from daemon.hosts.loose import embedded, field
from store.steps import Edit, Result, Run

NAME = cursor.NAME
APPROVAL = ""
SENDS_OUTPUT = True
USES_LOGIN_SHELL = False

_TOOLS = "Shell|Write|Delete"
# One unknown name can switch off the whole file. `beforeShellExecution` would repeat `preToolUse`.
_EVENTS = {
    "sessionStart": "",
    "beforeSubmitPrompt": "",
    "preToolUse": _TOOLS,
    "postToolUse": _TOOLS,
    "postToolUseFailure": "Shell",
}
_MAX_FILE = 32_000_000


def claims(payload: Json) -> bool:
    return "cursor_version" in payload


def hear(payload: Json) -> Heard | None:
    heard = _hear(payload)
    return heard._replace(twice=True) if heard else None


def _hear(payload: Json) -> Heard | None:
    event, session = field(payload, "hook_event_name"), tools.first(payload, "conversation_id", "session_id")
    roots = payload.get("workspace_roots")
    root = roots[0] if isinstance(roots, list) and roots and isinstance(roots[0], str) else ""
    if event == "sessionStart":
        return Heard("start", session, root)
    if event == "beforeSubmitPrompt":
        said = words.prompt("", field(payload, "prompt").strip())
        return Heard("prompt", session, root, steps=tuple(said)) if said else None
    if event not in _EVENTS:
        return None
    id, cwd = field(payload, "tool_use_id"), posixpath.join(root, field(payload, "cwd") or root)
    steps = tuple(tools.calls(id, field(payload, "tool_name"), payload.get("tool_input"), cwd, False))
    cwd = next((step.cwd for step in steps if type(step) is Run), cwd)
    if event != "preToolUse":
        return Heard("after", session, cwd, id, steps, _result(id, payload))
    for step in steps:  # the smallest edit arrives as the whole new file
        if type(step) is Edit and step.whole_file and (old := _on_disk(step.path)):
            step.added, step.whole_file = added_lines(old, step.added.removeprefix("\ufeff")), False
    return Heard("before", session, cwd, id, steps)


def _on_disk(path: str) -> str:
    if not os.path.isfile(path):  # opening a pipe would hang
        return ""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(_MAX_FILE)
    except OSError:
        return ""


def _result(id: str, payload: Json) -> Result:
    if payload.get("is_interrupt"):
        return Result(id, "interrupted")
    if payload.get("failure_type") == "permission_denied":
        return Result(id, "blocked")
    if payload["hook_event_name"] == "postToolUseFailure":
        return Result(id, "failed", *tools.exit_and_output(field(payload, "error_message")))
    details = embedded(payload.get("tool_output"))
    if details.keys() & {"output", "stdout", "exitCode"}:
        output = tools.first(details, "output", "stdout"), field(details, "stderr")
        return Result.of_exit(id, tools.exit_in(details), "\n".join(filter(None, output)))
    return Result(id, "unknown", None, field(payload, "tool_output"))


def answer(payload: Json, text: str, *, refuse: bool) -> Json:
    if refuse:  # the documentation says that the model gets `agent_message`, but it gets `user_message`
        return {"permission": "deny", "user_message": text, "agent_message": text}
    return {"additional_context": text}


def config_file(environment: Mapping[str, str]) -> Path:
    return cursor.root(environment) / "hooks.json"


def entries(command: str) -> Json:
    entry = {"command": command, "timeout": TIMEOUT_SECONDS}
    hooks = {event: [{**entry, "matcher": names} if names else {**entry}] for event, names in _EVENTS.items()}
    return {"version": 1, "hooks": hooks}


def trial(session_id: str, cwd: str, command: str) -> Json:
    call = {"tool_name": "Shell", "tool_input": {"command": command}, "tool_use_id": "trial"}
    common = {"conversation_id": session_id, "cursor_version": "trial", "workspace_roots": [cwd]}
    return {"hook_event_name": "preToolUse", **common, **call}


def obstacle(environment: Mapping[str, str], command: str) -> Problem | None:
    return None
