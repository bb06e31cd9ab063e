"""Cursor's tool calls and their results, as steps. Names and keys differ by store, build and model."""

import posixpath
import re

from daemon.hosts.codex import patches
from daemon.hosts.edits import added_lines
from daemon.hosts.loose import embedded, field
from store.steps import Edit, Result, Run, Skill, Status, Step, Tool

_SHELLS = ("Shell", "run_terminal_cmd", "run_terminal_command", "run_terminal_command_v2")
_WRITES = ("Write", "write")
_PATCHES = ("ApplyPatch", "apply_patch")
_DELETES = ("Delete", "delete_file")
_EDITS = ("StrReplace", "MultiEdit", "EditNotebook", "search_replace", "edit_notebook", "edit_file", "edit_file_v2")
_READS = ("Read", "ReadFile", "read_file", "read_file_v2")
_PATHS = ("path", "file_path", "target_file", "targetFile", "relativeWorkspacePath", "target_notebook")
_FOLDERS = ("working_directory", "workingDirectory", "cwd")
_DETAILS = ("pattern", "glob_pattern", "url", "query", "search_term", "description", "toolName", *_PATHS)
_SKILL = re.compile(r"/skills(?:-cursor)?/([^/]{1,100})/SKILL\.md$")
_EXIT = re.compile(r"Exit code: (-?\d{1,10})\s*(?:Command output:\s*)?")
_HOOK = re.compile(r"\b(?:by (?:an? |the )?(?:\w+ )?hook|hook (?:denied|blocked))", re.IGNORECASE)


def first(table: object, *names: str) -> str:
    return next(filter(None, (field(table, name) for name in names)), "")


def calls(id: str, name: str, given: object, cwd: str, subagent: bool) -> list[Step]:
    """One step, or one for each file of a patch."""
    arguments = embedded(given)
    if name in _SHELLS and (command := field(arguments, "command")):
        return [Run(id, command, _within(cwd, first(arguments, *_FOLDERS)), "", subagent)]
    if name in _PATCHES:
        patch = first(arguments, "patch", "input") or (given if isinstance(given, str) else "")
        if changes := list(patches.in_patch(patch, cwd)):
            return [Edit(f"{id}:{n}" if n else id, *change, "", subagent) for n, change in enumerate(changes)]
    path = first(arguments, *_PATHS)
    if path and name in _WRITES:
        return [Edit(id, _within(cwd, path), first(arguments, "contents", "content"), True, "", subagent)]
    if path and name in (*_EDITS, *_PATCHES, *_DELETES):
        parts = edits if isinstance(edits := arguments.get("edits"), list) else [arguments]
        return [Edit(id, _within(cwd, path), "\n".join(map(_added, parts)), False, "", subagent)]
    if name in _READS and (skill := _SKILL.search(path)):
        return [Skill(id, skill[1])]
    return [Tool(id, name, first(arguments, *_DETAILS), subagent)]


def _added(edit: object) -> str:
    new = first(edit, "new_string", "newString", "code_edit", "streamingContent")
    return added_lines(first(edit, "old_string", "oldString"), new)


def _within(cwd: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(cwd, path)) if path else cwd


def exit_in(result: object) -> int | None:
    codes = (result.get(key) for key in ("exitCodeV2", "exitCode")) if isinstance(result, dict) else ()
    return next((code for code in codes if type(code) is int and abs(code) < 1 << 32), None)


def exit_and_output(text: str) -> tuple[int | None, str]:
    """A command's result as the model is shown it."""
    if not (match := _EXIT.match(text)):
        return None, text
    output = text[match.end() :]
    if output.startswith("```\n"):
        output = output[3:].rpartition("\n```")[0].removeprefix("\n") if "\n```" in output else output[4:]
    return int(match[1]), output


def by_hook(text: str) -> bool:
    return bool(_HOOK.search(text))


def results(called: list[Step], status: Status, exit: int | None = None, output: str = "") -> list[Step]:
    """The exit code outranks a flag of failure. With neither, a command's outcome is unknown."""
    if exit is not None and status in ("unknown", "failed"):
        status = "failed" if exit else "ok"
    return [
        Result(call.id, status, exit, output) for call in called if type(call) is Run or status not in ("ok", "unknown")
    ]
