"""Claude Code's hook dialect."""

from collections.abc import Mapping
from pathlib import Path

from daemon.hosts import claude
from daemon.hosts.claude import hookformat, tools, words
from daemon.hosts.dialect import Heard, Json, Problem
from daemon.hosts.loose import field
from store.steps import Result

NAME = claude.NAME
APPROVAL = ""
SENDS_OUTPUT = True
USES_LOGIN_SHELL = False

_TOOLS = "Bash|Edit|MultiEdit|NotebookEdit|Write"
_EVENTS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": _TOOLS,
    "PostToolUse": _TOOLS,
    "PostToolUseFailure": "Bash",
}

answer = hookformat.answer
trial = hookformat.trial


def claims(payload: Json) -> bool:
    return False  # the others copy its format


def hear(payload: Json) -> Heard | None:
    if not (heard := hookformat.heard(payload)):
        return None
    if heard.moment == "prompt":
        step = words.step_of("", [field(payload, "prompt")], scripted=False)
        return heard._replace(steps=(step,)) if step else None
    if heard.moment not in ("before", "after"):
        return heard
    name, arguments = field(payload, "tool_name"), payload.get("tool_input")
    call = tools.call(heard.call, name, arguments, heard.cwd, "", "agent_id" in payload)
    return heard._replace(steps=(call,), result=_result(heard.call, payload) if heard.moment == "after" else None)


def _result(id: str, payload: Json) -> Result:
    response = payload.get("tool_response")
    details = response if isinstance(response, dict) else {"stdout": response}
    if payload.get("is_interrupt") or details.get("interrupted"):
        return Result(id, "interrupted")
    if payload["hook_event_name"] == "PostToolUseFailure":
        return tools.exited(id, error := field(payload, "error")) or Result(id, "failed", None, error)
    if details.get("backgroundTaskId"):
        return Result(id, "unknown", background=True)
    return Result(id, "ok", 0, "\n".join(filter(None, (field(details, "stdout"), field(details, "stderr")))))


def config_file(environment: Mapping[str, str]) -> Path:
    return claude.root(environment) / "settings.json"


def entries(command: str) -> Json:
    return hookformat.entries(command, _EVENTS)


def obstacle(environment: Mapping[str, str], command: str) -> Problem | None:
    from daemon import userfiles

    path = config_file(environment)
    if userfiles.read(path).get("disableAllHooks"):
        return Problem("every hook is switched off", f"Remove disableAllHooks from {path}.")
    return None
