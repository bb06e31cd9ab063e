"""Claude Code's tool calls and their results, as steps."""

import re

import msgspec

from daemon.hosts.claude.records import Block, Record, decode_content, texts
from daemon.hosts.edits import added_lines
from daemon.hosts.loose import field
from store.fire_events import SIGNATURE
from store.steps import Edit, Result, Run, Say, Skill, Status, Step, Tool

_DETAILS = ("file_path", "pattern", "url", "query", "description", "subject", "path")
_EXIT = re.compile(r"(?:Error: )?Exit code (-?\d{1,10})\n?")
_REFUSAL = "The user doesn't want to"
_HOST_ADVICE = "\n\nNote: The user's next message may contain"
_HOST_FEEDBACK = "The user wants to clarify these questions."
_NEVER_RAN = ("<tool_use_error>", "PreToolUse:", "Permission ", "This command requires", "This Bash command contains")
_BACKGROUNDED = ("Command running in background", "Command was manually backgrounded", "Command did not complete")


def call(id: str, name: str, arguments: object, cwd: str, branch: str, subagent: bool) -> Step:
    if name == "Bash" and (command := field(arguments, "command")):
        return Run(id, command, cwd, branch, subagent)
    path = field(arguments, "file_path") or field(arguments, "notebook_path")
    if path and isinstance(arguments, dict):
        if name == "Write":
            return Edit(id, path, field(arguments, "content"), True, branch, subagent)
        if name in ("Edit", "MultiEdit", "NotebookEdit"):
            changes = edits if isinstance(edits := arguments.get("edits"), list) else [arguments]
            added = (
                added_lines(field(change, "old_string"), field(change, "new_string") or field(change, "new_source"))
                for change in changes
            )
            return Edit(id, path, "\n".join(added), False, branch, subagent)
    if name == "Skill":
        return Skill(id, field(arguments, "skill") or field(arguments, "command"), field(arguments, "args"))
    return Tool(id, name, next(filter(None, (field(arguments, key) for key in _DETAILS)), ""), subagent)


def result(id: str, block: Block, record: Record, is_command: bool) -> list[Step]:
    text = "\n".join(texts(decode_content(block.content)))
    if not block.is_error:
        if text.startswith(_BACKGROUNDED):
            return [Result(id, "unknown", background=True)]
        if text.startswith("<persisted-output>"):
            text = field(msgspec.json.decode(record.tool_use_result), "stdout") or text
        return [Result(id, "ok", 0, "" if text == "(Bash completed with no output)" else text)]
    if ended := exited(id, text):
        return [ended]
    status = _status(text, record, is_command)
    if status != "rejected":
        return [Result(id, status, None, text)]
    reason = (record.user_feedback or text.partition("the user said:\n")[2]).partition(_HOST_ADVICE)[0].strip()
    if reason and not reason.startswith(_HOST_FEEDBACK):
        return [Result(id, status), Say(f"{id}:reason", reason, "rejection")]
    return [Result(id, status)]


def exited(id: str, error: str) -> Result | None:
    if not (exit := _EXIT.match(error)):
        return None
    interrupted = error.startswith("[Request interrupted by user", exit.end())
    return Result(id, "interrupted" if interrupted else "failed", int(exit[1]), error[exit.end() :])


def _status(text: str, record: Record, is_command: bool) -> Status:
    if SIGNATURE in text[:80]:  # older versions record a hook's refusal as any other error
        return "blocked"
    if record.tool_call_ended == "stopped_during_run" or text.startswith("[Request interrupted by user"):
        return "interrupted"
    if record.tool_denial_kind:
        # A hook's question in a headless run is logged as the user's rejection.
        by_rule = field(record.permission_decision, "source") in ("config", "hook")
        return "rejected" if record.tool_denial_kind == "user-rejected" and not by_rule else "blocked"
    if text.startswith(_REFUSAL):
        return "rejected"
    if not is_command or text.startswith("Command timed out"):
        return "failed"
    # From 2.1 on, a command that ran and failed always states its exit code.
    states_exit = (record.version or "") >= "2.1"
    return "blocked" if states_exit or text.startswith(_NEVER_RAN) else "failed"
