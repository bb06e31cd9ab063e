"""One Codex rollout, record by record."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

import msgspec

from daemon.hosts import lines
from daemon.hosts.codex.calls import Calls
from daemon.hosts.codex.records import Payload, Record, texts
from daemon.hosts.loose import embedded, field
from store.events import Thread
from store.steps import Interrupt, Prompt, Reply, Say, Skill, Step, Withdrawn

INJECTED = re.compile(
    r"\s*(?:# AGENTS\.md instructions|</?image\b|<(?:codex_internal_context|environment_context|goal_context"
    r"|hook_prompt|recommended_plugins|skill|"
    r"subagent_notification|turn_aborted|user_action|user_instructions|user_shell_command)\b)"
)
_SKILL = re.compile(r"<skill>\s*<name>([^<]+)</name>")
_URL_USER = re.compile(r"(?<=://)[^/]*@")
_UUID_LENGTH = 36


class CodexParser(lines.Parser):
    decoder: ClassVar[msgspec.json.Decoder[Any]] = msgspec.json.Decoder(Record)
    record_types: ClassVar[frozenset[str]] = frozenset(("session_meta", "response_item"))

    header: Thread | None = None
    thread_id: str = ""
    scripted: bool = False
    reviewing: bool = False
    first_ordinal: int = 0
    inherited: bool = False
    """Inside a turn that a subagent copied from its parent."""
    turn: str = ""
    """What makes an id-less step unique. A fork's copy of a turn has the same."""
    has_turn_ids: bool = False
    seen: dict[str, int] = msgspec.field(default_factory=dict)
    has_prompt_events: bool = False
    unconfirmed: list[str] = msgspec.field(default_factory=list)
    calls: Calls = msgspec.field(default_factory=Calls)

    def thread(self) -> Thread:
        # With its header damaged, a rollout is still named by its file.
        named = self.name.removesuffix(".jsonl").partition("_")[0][-_UUID_LENGTH:]
        return self.header or Thread("codex", named, self.name, self.calls.cwd)

    def feed(self, record: Record) -> Sequence[Step]:
        payload = record.payload
        self.timestamp = record.timestamp or self.timestamp
        if payload is None or (record.ordinal is not None and record.ordinal < self.first_ordinal):
            return ()
        if payload.type == "task_started":
            self._start_turn(payload.turn_id or "")
        elif record.type == "session_meta":
            self._header(payload)
        elif record.type == "turn_context":
            self.calls.cwd = payload.cwd or self.calls.cwd
        elif record.type == "response_item" and not self.inherited:
            return self._response(payload)
        elif record.type == "event_msg" and not self.inherited:
            return self._event(payload.item or payload)
        return ()

    def _header(self, meta: Payload) -> None:
        id = meta.id if isinstance(meta.id, str) else self.thread().session_id
        if not self.has_turn_ids and not self.seen:
            self.turn = id  # a fork repeats its ancestors' headers, the oldest last
        if self.header is None:
            spawned = embedded(meta.source).get("subagent")
            parent = meta.parent_thread_id or field(embedded(spawned).get("thread_spawn"), "parent_thread_id")
            root = meta.session_id if isinstance(meta.session_id, str) and meta.session_id != id else parent
            subagent = bool(spawned or parent)
            remote = _URL_USER.sub("", meta.git.repository_url or "") if meta.git else ""
            born = lines.milliseconds(meta.timestamp or self.timestamp)
            self.header = Thread(
                *("codex", root if subagent and root else id, self.name, meta.cwd or "", remote, born),
                *(bool(meta.forked_from_id), subagent, meta.git is not None),
            )
            self.thread_id, self.first_ordinal = id, meta.subagent_history_start_ordinal or 0
            self.scripted = meta.originator == "codex_exec" or meta.source in ("exec", "mcp")
            self.calls.cwd, self.calls.subagent = meta.cwd or "", subagent
        if id == self.thread_id and meta.git:
            self.calls.branch = meta.git.branch or ""

    def _start_turn(self, id: str) -> None:
        if len(id) == _UUID_LENGTH:  # older versions merely count turns
            self.turn, self.has_turn_ids, self.seen = id, True, {}
            # Version 7 ids sort by time, and a thread's own turns are younger than it is.
            ordered = id[14] == "7" == self.thread_id[14:15]
            self.inherited = self.calls.subagent and self.thread().forked and ordered and id[:13] < self.thread_id[:13]

    def _response(self, item: Payload) -> Sequence[Step]:
        if item.type == "message" and item.role == "user":
            return self._user_message(item)
        self.unconfirmed.clear()
        match item.type:
            case "message" if item.role == "assistant" and not self.calls.subagent:
                if text := "\n".join(texts(item.content)).strip():
                    return (Reply(self._id("reply", text), text),)
            case "function_call" | "custom_tool_call" | "local_shell_call" | "web_search_call":
                arguments = embedded(item.arguments or item.action) if item.input is None else {"input": item.input}
                name = item.name or item.type.removesuffix("_call")
                id = item.call_id or self._id(name, arguments)
                if lines.is_counted(id):
                    id = self.rename(id, self._id("call", id))
                return self.calls.begin(id, name, arguments)
            case "function_call_output" | "custom_tool_call_output":
                if self.calls.awaits(id := self.ours(item.call_id or "")):
                    return self.calls.answered(id, texts(item.output) or [""])
        return ()

    def _event(self, event: Payload) -> Sequence[Step]:
        match event.type:
            case "user_message":
                return self._confirmed(event.message if isinstance(event.message, str) else "")
            case "UserMessage":
                return self._confirmed("\n".join(filter(None, texts(event.content))))
            case "exec_command_end" | "CommandExecution":
                return self.calls.command_ended(self.ours(event.call_id or str(event.id)), event)
            case "patch_apply_end" | "FileChange":
                return self.calls.patch_ended(self.ours(event.call_id or str(event.id)), event)
            case "turn_aborted" if event.reason in ("interrupted", None) and not self.calls.subagent:
                return (Interrupt(self._id("interrupt", "")),)
            case "entered_review_mode" | "EnteredReviewMode" | "exited_review_mode" | "ExitedReviewMode":
                self.reviewing = event.type.lower().startswith("entered")
        return ()

    def _user_message(self, item: Payload) -> Sequence[Step]:
        """These repeat each prompt among injected text, so they count only where no event reports the prompts."""
        parts = texts(item.content)
        if parts and (skill := _SKILL.match(parts[0])) and not self.calls.subagent:
            return (Skill(self._id("skill", skill[1]), skill[1], by_person=not self.scripted),)
        if self.has_prompt_events:
            return ()
        kinds = item.labels and item.labels.content_item_kinds
        if kinds and len(kinds) == len(parts):
            parts = [part for part, kind in zip(parts, kinds, strict=True) if kind in ("user.text", "unknown")]
        steps = self._prompt("unconfirmed", "\n".join(part for part in parts if not INJECTED.match(part)))
        self.unconfirmed += [step.id for step in steps]
        return steps

    def _confirmed(self, text: str) -> list[Step]:
        withdrawn = [Withdrawn(id) for id in self.unconfirmed]
        self.has_prompt_events, self.unconfirmed = True, []
        return [*withdrawn, *([] if INJECTED.match(text) else self._prompt("prompt", text))]

    def _prompt(self, kind: str, text: str) -> list[Step]:
        if self.calls.subagent or not (text := text.strip()):
            return []
        id = self._id(kind, text)
        if not self.has_turn_ids:
            self.turn, self.seen = id, {id: 1}
        return [Prompt(id, text) if self.scripted or self.reviewing else Say(id, text)]

    def _id(self, kind: str, content: object) -> str:
        key = lines.mark(self.turn or self.name, kind, content)
        self.seen[key] = count = self.seen.get(key, 0) + 1
        return f"{key}.{count}"
