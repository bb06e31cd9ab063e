"""Codex's hook dialect."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from daemon.hosts import codex
from daemon.hosts.claude import hookformat
from daemon.hosts.codex.calls import Calls
from daemon.hosts.codex.parser import INJECTED, CodexParser
from daemon.hosts.dialect import Heard, Json, Problem
from daemon.hosts.loose import field
from store.steps import Result, Run, Say

NAME = codex.NAME
APPROVAL = "Codex skips a new hook until you approve it: start `codex`, and trust ours in its dialog or with /hooks."
SENDS_OUTPUT = False
USES_LOGIN_SHELL = True

_TOOLS = "Bash|apply_patch"
_EVENTS = {"SessionStart": "", "UserPromptSubmit": "", "PreToolUse": _TOOLS, "PostToolUse": _TOOLS}
_TAIL_BYTES = 1_000_000

answer = hookformat.answer
trial = hookformat.trial


def claims(payload: Json) -> bool:
    return os.path.basename(field(payload, "transcript_path")).startswith("rollout-")


def hear(payload: Json) -> Heard | None:
    if not (heard := hookformat.heard(payload)):
        return None
    if heard.moment == "prompt":
        text = field(payload, "prompt").strip()
        return None if INJECTED.match(text) or "agent_id" in payload else heard._replace(steps=(Say("", text),))
    if heard.moment not in ("before", "after"):
        return heard
    name, text = field(payload, "tool_name"), field(payload.get("tool_input"), "command")
    if name not in _TOOLS.split("|"):
        return None
    tool = ("exec_command", {"cmd": text}) if name == "Bash" else (name, {"input": text})
    steps = tuple(Calls(heard.cwd, subagent="agent_id" in payload).begin(heard.call, *tool))
    if heard.moment == "before":
        return heard._replace(steps=steps)
    logged = steps and type(steps[0]) is Run and _logged(heard.call, field(payload, "transcript_path"))
    return heard._replace(
        steps=steps, result=logged or Result(heard.call, "unknown", None, field(payload, "tool_response"))
    )


def _logged(id: str, rollout: str) -> Result | None:
    """The payload has no exit code, but the rollout has the finished command by now."""
    if not id or not os.path.isfile(rollout):
        return None
    with suppress(OSError), open(rollout, "rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        wanted = f'"{id}"'.encode()
        for line in reversed(file.readlines()):
            with suppress(ValueError):
                steps = CodexParser("").feed(CodexParser.decoder.decode(line)) if wanted in line else ()
                if steps and isinstance(ended := steps[-1], Result) and ended.id == id:
                    return ended
    return None


def config_file(environment: Mapping[str, str]) -> Path:
    return codex.root(environment) / "hooks.json"


def entries(command: str) -> Json:
    return hookformat.entries(command, _EVENTS)


def obstacle(environment: Mapping[str, str], command: str) -> Problem | None:
    from daemon.hosts.codex import trust

    return Problem(why, APPROVAL) if (why := trust.why_not(environment, config_file(environment), command)) else None
