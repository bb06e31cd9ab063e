"""The fields of Claude Code's records that we use. `Raw` ones are decoded only when needed."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

_NULL = Raw(b"null")


class Block(Struct, gc=False):
    type: str = ""
    text: str | None = None
    id: str | None = None
    name: str | None = None
    input: Any = None
    tool_use_id: str | None = None
    is_error: bool | None = None
    content: Raw = _NULL


Content = str | list[Block | str] | None


class Message(Struct, gc=False):
    content: Content = None
    model: str | None = None


class Attachment(Struct, gc=False, rename="camel"):
    type: str = ""
    prompt: Content = None
    command_mode: str | None = None
    origin: Any = None


class Progress(Struct, gc=False):
    message: "Record | str | None" = None


class Record(Struct, gc=False, rename="camel"):
    type: str = ""
    uuid: str | None = None
    timestamp: str | None = None
    session_id: str | None = None
    cwd: str | None = None
    git_branch: str | None = None
    version: str | None = None
    entrypoint: str | None = None
    is_sidechain: bool | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    forked_from: Any = None
    origin: Any = None
    prompt_source: str | None = None
    message: Message | None = None
    attachment: Attachment | None = None
    data: Progress | None = None
    operation: str | None = None
    content: Raw = _NULL
    tool_use_result: Raw = _NULL
    tool_denial_kind: str | None = None
    tool_call_ended: str | None = None
    user_feedback: str | None = None
    permission_decision: Any = None


decode_content = msgspec.json.Decoder(Content).decode


def texts(content: Content) -> list[str]:
    if isinstance(content, str):
        return [content]
    return [text for block in content or () if (text := block if isinstance(block, str) else block.text)]
