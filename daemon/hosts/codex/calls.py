"""Joining Codex's calls to their ends.

One command can appear as a call, inside a script, as an item, in an output and in later polls, or in only some
of these. It becomes one step at its call, and the best source gives its result.
"""

import posixpath
import shlex
from typing import Any
from urllib.parse import unquote

import msgspec
from msgspec import Struct

from daemon.hosts.codex import outputs, patches, scripts
from daemon.hosts.codex.records import Payload
from daemon.hosts.lines import mark
from daemon.hosts.loose import field
from store.steps import Edit, Result, Run, Step, Tool

_SHELLS = ("exec_command", "shell_command", "shell", "local_shell", "container.exec")
_DETAILS = ("path", "query", "url", "task_name", "name")
_MAX_OPEN = 24


class Slot(Struct, array_like=True):
    """A command or edit whose end is awaited."""

    id: str
    mark: str
    """The hash of a command, or of an edited file's name. A poll has none."""
    is_edit: bool = False
    settled: bool = False


class Calls(Struct, omit_defaults=True):
    cwd: str = ""
    branch: str = ""
    subagent: bool = False
    open: dict[str, list[Slot]] = {}
    running: dict[str, str] = {}
    """The step behind each process id, and the call behind each script's cell id."""
    waits: dict[str, str] = {}
    script: str = ""

    def begin(self, id: str, name: str, arguments: dict[str, Any]) -> list[Step]:
        if name == "wait" and (script := self.running.pop(f"cell {arguments.get('cell_id')}", "")):
            self.waits[id] = script
            return []
        slots: list[Slot] = []
        steps: list[Step] = []
        if name == "exec":
            self.script = id
            for number, (tool, literals) in enumerate(scripts.calls(field(arguments, "input"))):
                steps += self._start(f"{id}#{number}", tool, literals, slots)
        else:
            steps = self._start(id, name, arguments, slots)
        if slots:
            self.open[id] = slots
        for table in (self.open, self.running, self.waits):
            if len(table) > _MAX_OPEN:
                del table[next(iter(table))]
        return steps

    def _start(self, id: str, name: str, arguments: dict[str, Any], slots: list[Slot]) -> list[Step]:
        cwd = posixpath.join(self.cwd, workdir) if (workdir := field(arguments, "workdir")) else self.cwd
        command = _script_of(arguments.get("cmd") or arguments.get("command")) if name in _SHELLS else ""
        if name == "apply_patch" or command.startswith("apply_patch"):
            changes = list(patches.in_patch(command or field(arguments, "input"), cwd))
            edits = self._edits(id, changes)
            slots += [Slot(e.id, mark(posixpath.basename(c.path)), True) for e, c in zip(edits, changes, strict=True)]
            return edits
        if command:
            slots.append(Slot(id, mark(command)))
            return [Run(id, command, cwd, self.branch, self.subagent)]
        if name == "write_stdin":
            slots.append(Slot(self.running.get(str(arguments.get("session_id")), ""), ""))
        if name in (*_SHELLS, "write_stdin", "wait"):
            return []
        return [Tool(id, name, next(filter(None, (field(arguments, key) for key in _DETAILS)), ""), self.subagent)]

    def _edits(self, id: str, changes: list[patches.Change]) -> list[Step]:
        return [Edit(f"{id}/{n}", *change, self.branch, self.subagent) for n, change in enumerate(changes)]

    def awaits(self, id: str) -> bool:
        return id in self.open or id in self.waits

    def answered(self, id: str, parts: list[str]) -> list[Step]:
        call = self.waits.pop(id, id)
        slots = self.open.get(call, [])
        text = "".join(parts)
        if text.startswith("Script "):
            steps = self._script_answered(id, call, slots, parts)
        else:
            outcome = outputs.of_call(text)
            steps = [step for slot in slots for step in self._settle(id, slot, outcome)]
        if all(slot.settled or not slot.mark for slot in slots) and call not in self.running.values():
            self.open.pop(call, None)
        return steps

    def _script_answered(self, id: str, call: str, slots: list[Slot], parts: list[str]) -> list[Step]:
        head = outputs.of_call(parts[0])
        printed = [*filter(None, [head.output]), *parts[1:]]
        if head.running:
            self.running[f"cell {head.running}"] = call
        if parts[0].startswith("Script failed"):
            error = outputs.of_call("\n".join(printed).rpartition("Script error:\n")[2])
            if error.status != "unknown":  # the script stopped at the first call that has no end
                return [step for slot in slots for step in self._settle(id, slot, error)]
        commands = [slot for slot in slots if not slot.is_edit]
        if len(printed) != len(commands):
            # Which command printed what is lost, so an exit status can be trusted only if there was just one.
            answers = [outputs.of_printed(text) for text in printed]
            whole = (
                max(answers, key=lambda answer: answer.exit is not None, default=head) if len(commands) == 1 else head
            )
            outcome = whole._replace(output="\n".join(answer.output for answer in answers), running="")
            return self._settle(id, commands[-1], outcome) if commands and printed else []
        pairs = zip(commands, printed, strict=True)
        return [step for slot, text in pairs for step in self._settle(id, slot, outputs.of_printed(text))]

    def _settle(self, answer: str, slot: Slot, outcome: outputs.Outcome) -> list[Step]:
        if slot.settled or not slot.id:
            return []
        if outcome.running:
            self.running[outcome.running] = slot.id
        # An interrupted command may run on, and its item then arrives turns later.
        slot.settled = outcome.status not in ("unknown", "interrupted")
        if slot.is_edit and outcome.status in ("ok", "unknown"):
            return []
        if slot.mark:
            return [Result(slot.id, outcome.status, outcome.exit, outcome.output)]
        return [Result(f"{answer}:{slot.id}", outcome.status, outcome.exit, outcome.output, continues=slot.id)]

    def command_ended(self, id: str, item: Payload) -> list[Step]:
        command = _script_of(item.command)
        if item.source == "user_shell":
            return [Tool(id, "!", command)]
        if not command or item.source == "unified_exec_interaction":
            return []
        steps: list[Step] = []
        slot = self._slot(id, mark(command), is_edit=False)
        if not slot:
            # The script built the command, or a hook rewrote it: the item says what really ran.
            waiting = (s for s in self.open.get(self.script, ()) if s.mark and not (s.is_edit or s.settled))
            slot = next(waiting, None) if id.startswith("exec-") else None
            cwd = unquote(item.cwd[7:]) if item.cwd and item.cwd.startswith("file://") else item.cwd or self.cwd
            steps.append(Run(slot.id if slot else id, command, cwd, self.branch, self.subagent))
        if slot:
            id, slot.settled = slot.id, True
        if item.status == "declined":
            return [*steps, Result(id, "rejected")]
        if item.exit_code == -1:
            return [*steps, Result(id, "interrupted", None, item.aggregated_output or "")]
        return [*steps, Result.of_exit(id, item.exit_code, item.aggregated_output or "")]

    def patch_ended(self, id: str, item: Payload) -> list[Step]:
        steps: list[Step] = []
        changes = list(patches.in_item(msgspec.json.decode(item.changes)))
        for change, edit in zip(changes, self._edits(id, changes), strict=True):
            if slot := self._slot(id, mark(posixpath.basename(change.path)), is_edit=True):
                slot.settled = True
            elif id not in self.open:
                steps.append(edit)
            if item.status in ("declined", "failed") or item.success is False:
                steps.append(Result((slot or edit).id, "rejected" if item.status == "declined" else "failed"))
        return steps

    def _slot(self, id: str, wanted: str, is_edit: bool) -> Slot | None:
        if id in self.open and not is_edit:
            return self.open[id][0]
        calls = [self.open[id]] if id in self.open else reversed(self.open.values())
        return next((slot for slots in calls for slot in slots if slot.mark == wanted and not slot.settled), None)


def _script_of(command: object) -> str:
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = [str(word) for word in command]
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") and words[0].endswith("sh") else shlex.join(words)
