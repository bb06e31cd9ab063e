"""The fields of Codex's records that we use. One struct serves every payload, so shared names are loosely typed."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from daemon.hosts.loose import field

_NULL = Raw(b"null")


class Git(Struct, gc=False):
    branch: str | None = None
    repository_url: str | None = None


class Labels(Struct, gc=False):
    content_item_kinds: list[str] | None = None


class Payload(Struct, gc=False):
    type: str = ""
    id: Any = None
    turn_id: str | None = None
    cwd: str | None = None
    # A header.
    timestamp: str | None = None
    session_id: Any = None
    parent_thread_id: str | None = None
    forked_from_id: str | None = None
    originator: str | None = None
    source: Any = None
    subagent_history_start_ordinal: int | None = None
    git: Git | None = None
    # A message.
    role: str | None = None
    message: Any = None
    content: Raw = _NULL
    labels: Labels | None = msgspec.field(default=None, name="internal_chat_message_metadata_passthrough")
    reason: Any = None
    # A call, its output, or the item that reports its end.
    call_id: str | None = None
    name: str | None = None
    arguments: Any = None
    input: Any = None
    action: Any = None
    output: Raw = _NULL
    item: "Payload | None" = None
    command: list[str] | str | None = None
    status: Any = None
    success: bool | None = None
    exit_code: int | None = None
    aggregated_output: str | None = None
    changes: Raw = _NULL


class Record(Struct, gc=False):
    type: str = ""
    timestamp: str | None = None
    ordinal: int | None = None
    payload: Payload | None = None


def texts(raw: Raw) -> list[str]:
    content = msgspec.json.decode(raw)
    if isinstance(content, list):
        return [field(part, "text") for part in content]
    return [content if isinstance(content, str) else field(content, "content")]
