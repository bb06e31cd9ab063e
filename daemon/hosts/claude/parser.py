"""One Claude Code transcript, record by record."""

from collections.abc import Sequence
from typing import Any, ClassVar

import msgspec

from daemon.hosts import lines
from daemon.hosts.claude import tools, words
from daemon.hosts.claude.records import Attachment, Block, Record, decode_content, texts
from daemon.hosts.loose import field
from store.events import Thread
from store.steps import Reply, Run, Say, Step, Withdrawn

_UUID_LENGTH = 36
_MAX_REMEMBERED = 50


class ClaudeParser(lines.Parser):
    decoder: ClassVar[msgspec.json.Decoder[Any]] = msgspec.json.Decoder(Record)
    record_types: ClassVar[frozenset[str]] = frozenset(("user", "assistant"))

    session_id: str = ""
    cwd: str = ""
    born: str = ""
    forked: bool = False
    subagent: bool = False
    in_git: bool = False
    interactive: bool = False
    commands: set[str] = msgspec.field(default_factory=set)
    """Commands that await their result."""
    queued: dict[str, str] = msgspec.field(default_factory=dict)
    """The step id of each mid-turn message, by its hash, until a proper record of it turns up."""
    unnamed: int = 0

    def thread(self) -> Thread | None:
        if not self.session_id:
            return None
        born = lines.milliseconds(self.born)
        return Thread("claude", self.session_id, self.name, self.cwd, "", born, self.forked, self.subagent, self.in_git)

    def feed(self, record: Record) -> Sequence[Step]:
        if record.timestamp:
            self.timestamp = record.timestamp
            self.born = self.born or record.timestamp
        match record.type:
            case "user" | "assistant":
                if not (self.cwd and self.in_git):
                    self._identify(record)
                return self._message(record, record, bool(record.is_sidechain) or self.subagent)
            case "progress" if record.data and isinstance(inner := record.data.message, Record):
                # Some versions echo a subagent's calls here, and its own file may be gone.
                return self._message(inner, record, True)
            case "attachment" if record.attachment and record.attachment.type == "queued_command":
                self._identify(record)
                return self._mid_turn(record, record.attachment)
            case "queue-operation" if self.interactive:
                return self._queue(record)
        return ()

    def _identify(self, record: Record) -> None:
        self.cwd = self.cwd or record.cwd or ""
        self.in_git = self.in_git or (record.git_branch or "HEAD") != "HEAD"
        if self.session_id:
            return
        stem = self.name.rpartition("/")[2].removesuffix(".jsonl")
        self.subagent = stem.startswith("agent-") or "/subagents/" in self.name
        # A resumed copy can keep the original's session id on the lines that it copied.
        named_by_file = len(stem) == _UUID_LENGTH and not self.subagent
        self.session_id = stem if named_by_file else record.session_id or stem
        self.forked = bool(record.forked_from) or (record.session_id or stem) != self.session_id

    def _message(self, record: Record, context: Record, subagent: bool) -> list[Step]:
        content = record.message.content if record.message else None
        steps: list[Step] = []
        for block in content if isinstance(content, list) else ():
            if isinstance(block, Block) and block.type != "text":
                steps += self._block(block, record, context, subagent)
        if subagent or not (parts := texts(content)):
            return steps
        if record.type == "user":
            return steps + self._prompt(record, parts)
        if record.message and record.message.model != "<synthetic>" and (text := "\n".join(parts).strip()):
            steps.insert(0, Reply(self._id(record.uuid, text), text))
        return steps

    def _block(self, block: Block, record: Record, context: Record, subagent: bool) -> Sequence[Step]:
        if block.type == "tool_use":
            branch = "" if context.git_branch == "HEAD" else context.git_branch or ""
            id = self._id(block.id, block.input)
            if lines.is_counted(id):
                id = self.rename(id, f"{self._id(record.uuid, block.input)}:{id}")
            step = tools.call(id, block.name or "", block.input, context.cwd or self.cwd, branch, subagent)
            if type(step) is Run:
                self.commands.add(id)
            return (step,)
        if block.type == "tool_result" and block.tool_use_id:
            id = self.ours(block.tool_use_id)
            if (is_command := id in self.commands) or block.is_error:
                self.commands.discard(id)
                return tools.result(id, block, record, is_command)
        return ()

    def _prompt(self, record: Record, parts: list[str]) -> list[Step]:
        if ended := self._ended(parts[0]):
            return ended
        origin = field(record.origin, "kind")
        if (
            record.is_meta
            or record.is_compact_summary
            or origin not in ("", "human")
            or record.prompt_source == "system"
        ):
            return []
        # Editor and desktop clients go through the SDK too, so the entry point decides where there is one.
        scripted = not origin and (record.entrypoint or record.prompt_source or "").startswith("sdk")
        self.interactive = not scripted
        step = words.step_of(self._id(record.uuid, parts), parts, scripted)
        return [*self._withdraw(step), step] if step else []

    def _mid_turn(self, record: Record, attachment: Attachment) -> list[Step]:
        parts = texts(attachment.prompt)
        if parts and (ended := self._ended(parts[0])):
            return ended
        origin = field(attachment.origin, "kind")
        by_person = (attachment.command_mode or "prompt") == "prompt" and origin in ("", "human")
        if not by_person or record.is_sidechain or self.subagent:
            return []
        step = words.step_of(self._id(record.uuid, parts), parts, scripted=False)
        return [*self._withdraw(step), Say(step.id, step.text, "mid-turn")] if isinstance(step, Say) else []

    def _ended(self, notification: str) -> list[Step]:
        if not (result := words.background_result(notification)):
            return []
        result.id = self.ours(result.id)
        return [result]

    def _queue(self, record: Record) -> list[Step]:
        """Versions up to about 2.1.90 record a mid-turn message nowhere but in their queue's log."""
        parts = texts(decode_content(record.content))
        step = words.step_of("", parts, scripted=False)
        if not isinstance(step, Say) or step.text.startswith(("/", "!")):
            return []
        if record.operation == "popAll":  # taken back to be edited
            return self._withdraw(step)
        if record.operation != "enqueue":
            return []
        id = self.queued[lines.mark(step.text)] = self._id(None, step.text)
        if len(self.queued) > _MAX_REMEMBERED:
            del self.queued[next(iter(self.queued))]
        return [Say(id, step.text, "mid-turn")]

    def _withdraw(self, step: Step) -> list[Step]:
        if not self.queued or not isinstance(step, Say):
            return []
        # Messages that waited together arrive as the lines of one prompt.
        ids = [self.queued.pop(lines.mark(text.strip()), None) for text in (step.text, *step.text.split("\n"))]
        return [Withdrawn(id) for id in ids if id]

    def _id(self, given: str | None, content: object) -> str:
        if given:
            return given
        self.unnamed += 1
        return lines.mark(self.session_id, content, self.unnamed)
