"""The format of Claude Code's hooks, which Codex shares."""

from collections.abc import Mapping
from typing import Any

from daemon.hosts.dialect import Heard, Json
from daemon.hosts.loose import field

TIMEOUT_SECONDS = 10

_SOURCES: dict[str, Any] = {"resume": "resume", "compact": "compact"}


def heard(payload: Json) -> Heard | None:
    """All but the steps and the result."""
    moment: Any = {
        "SessionStart": _SOURCES.get(field(payload, "source"), "start"),
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before",
        "PostToolUse": "after",
        "PostToolUseFailure": "after",
    }.get(field(payload, "hook_event_name"))
    if not moment:
        return None
    return Heard(moment, field(payload, "session_id"), field(payload, "cwd"), field(payload, "tool_use_id"))


def answer(payload: Json, text: str, *, refuse: bool) -> Json:
    # Codex discards an answer that has one key more.
    said = {"permissionDecision": "deny", "permissionDecisionReason": text} if refuse else {"additionalContext": text}
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **said}}


def entries(command: str, tools_by_event: Mapping[str, str]) -> Json:
    hooks = [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}]
    return {
        "hooks": {
            event: [{"matcher": tools, "hooks": hooks} if tools else {"hooks": hooks}]
            for event, tools in tools_by_event.items()
        }
    }


def trial(session_id: str, cwd: str, command: str) -> Json:
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "trial"}
    return {"hook_event_name": "PreToolUse", "session_id": session_id, "cwd": cwd, **call}
