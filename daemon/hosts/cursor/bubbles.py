"""The IDE's records: a composer for each chat, and a bubble for each message."""

import sqlite3
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from daemon.hosts.cursor import database, tools, words
from daemon.hosts.edits import added_by_diff, added_lines
from daemon.hosts.loose import embedded, field, inner
from store.steps import Edit, Reply, Status, Step

USER = 1
_CONTENT = "composer.content."


class Bubble(Struct, rename="camel"):
    bubble_id: str | None = None
    type: Any = None
    text: str | None = None
    created_at: Any = None
    timing_info: Any = None
    tool_former_data: Any = None
    workspace_uris: list[Any] | None = None
    is_simulated_msg: Any = None

    @property
    def at(self) -> int:
        times = (inner(self.timing_info, key) for key in ("clientRpcSendTime", "clientStartTime"))
        return next(filter(None, map(database.time_of, (self.created_at, *times))), 0)


class Header(Struct, rename="camel"):
    bubble_id: str | None = None


class Composer(Struct, rename="camel"):
    created_at: Any = None
    last_updated_at: Any = None
    status: Any = None
    full_conversation_headers_only: list[Header] | None = None
    conversation: list[Bubble] | None = None
    """Very old chats hold their messages here."""
    workspace_identifier: Any = None
    git_worktree: Any = None
    subagent_info: Any = None

    @property
    def ids(self) -> list[str]:
        """In the order of the conversation, which neither times nor keys give."""
        listed: Sequence[Header | Bubble] = self.full_conversation_headers_only or self.conversation or ()
        return [item.bubble_id or str(n) for n, item in enumerate(listed)]


def fetch(connection: sqlite3.Connection, key: str) -> bytes | None:
    return database.value(connection, "SELECT value FROM cursorDiskKV WHERE key = ?", key)


def steps(connection: sqlite3.Connection, id: str, bubble: Bubble, cwd: str, subagent: bool) -> list[Step]:
    text = "" if subagent else (bubble.text or "").strip()
    if bubble.type == USER:
        return words.prompt(id, text, scripted=bool(bubble.is_simulated_msg))
    said: list[Step] = [Reply(id, text)] if text else []
    call = bubble.tool_former_data
    if not (name := field(call, "name")):
        return said
    arguments = embedded(call.get("params")) | embedded(call.get("rawArgs"))
    called = tools.calls(f"{id}.call", name, arguments or call.get("rawArgs"), cwd, subagent)
    result = embedded(call.get("result"))
    if len(called) == 1 and type(edit := called[0]) is Edit and (added := _added(connection, result)) is not None:
        edit.added = added
    error = tools.first(embedded(call.get("error")), "modelVisibleErrorMessage", "clientVisibleErrorMessage")
    output = field(result, "output") or error or field(call, "error")
    return said + called + tools.results(called, _status(call, result, error), tools.exit_in(result), output)


def _added(connection: sqlite3.Connection, result: dict[str, Any]) -> str | None:
    """What an edit really added, where that is recorded. Its arguments can be the whole file, or be left out."""
    before, after = (field(result, key) for key in ("beforeContentId", "afterContentId"))
    if after.startswith(_CONTENT) and (new := fetch(connection, after)) is not None:
        old = fetch(connection, before) if before.startswith(_CONTENT) else None
        return added_lines((old or b"").decode(errors="replace"), new.decode(errors="replace"))
    if isinstance(chunks := inner(result, "diff", "chunks"), list) and chunks:
        lines = (line for chunk in chunks for line in field(chunk, "diffString").split("\n"))
        return added_by_diff("\n".join(line[:1] + line[1:].removeprefix(" ") for line in lines))
    return None


def _status(call: dict[str, Any], result: dict[str, Any], error: str) -> Status:
    if tools.by_hook(error):
        return "blocked"
    if call.get("userDecision") == "rejected" or result.get("rejected") is True:
        return "rejected"
    if call.get("status") == "cancelled":
        return "interrupted"
    return "failed" if call.get("status") == "error" else "unknown"
