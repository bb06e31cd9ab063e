"""The CLI's chats: a `store.db` each, of blobs named by their hash. A root blob lists the messages in order."""

import os
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from daemon.hosts import files, lines
from daemon.hosts.cursor import database, places, protobuf, tools, words
from daemon.hosts.cursor.progress import Progress
from daemon.hosts.loose import field, inner
from daemon.hosts.protocol import Reading, Search, Source
from store.events import Thread
from store.steps import Reply, Status, Step

RICHNESS = 2

_MESSAGES, _ARCHIVES = 1, 13  # the root's field numbers
_DIGEST_SIZE = 32
_WORKSPACE = re.compile(r"^Workspace Path: (/.*)$", re.MULTILINE)


class _Meta(Struct, rename="camel"):
    latest_root_blob_id: str | None = None
    created_at: Any = None
    subagent_info: Any = None


class _Message(Struct, rename="camel"):
    role: str
    content: Any = None
    provider_options: Any = None


def find(search: Search) -> Iterator[Source]:
    only = [f"{os.path.dirname(path)}/{places.CHAT_DATABASE}" for path in search.only]
    for folder in places.chat_folders(search.environment):
        for source in files.walk(folder, (places.CHAT_DATABASE,), search.unreadable, depth=2, only=only):
            chat = os.path.dirname(source.path)
            with suppress(FileNotFoundError):
                stamp = f"{database.stamp(source.path)}:{os.path.exists(f'{chat}/{places.CHAT_DETAILS}')}"
                yield source._replace(name=f"chat/{files.printable(os.path.basename(chat))}", stamp=stamp)


def read(source: Source, position: bytes | None) -> Reading:
    folder, name = Path(source.path).parent, source.name.partition("/")[2]
    with database.opened(source.path) as connection:
        meta = _meta(connection, source.path)
        ids = _message_ids(connection, meta.latest_root_blob_id or "", source.path)
        progress = Progress(ids, position)
        progress.at = progress.at or database.time_of(meta.created_at) or source.modified
        progress.cwd = field(places.details(folder / places.CHAT_DETAILS), "cwd") or progress.cwd
        parent = tools.first(meta.subagent_info, "rootParentAgentId", "parentAgentId")
        _Chat(name, bool(parent), progress).take(connection, ids)
    if ids and progress.damaged == len(ids):
        raise database.undecodable(source.path)
    return progress.reading(
        Thread("cursor", parent or name, name, progress.cwd, subagent=bool(parent), richness=RICHNESS)
    )


def _meta(connection: sqlite3.Connection, path: str) -> _Meta:
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchall():
        return _Meta()  # it is being created
    if (data := database.value(connection, "SELECT value FROM meta WHERE key = '0'")) is None:
        return _Meta()
    with suppress(ValueError):
        data = bytes.fromhex(data.decode())
    if (meta := database.decoded(data, _Meta)) is None:
        raise database.undecodable(path)
    return meta


def _blob(connection: sqlite3.Connection, id: str) -> bytes | None:
    return database.value(connection, "SELECT data FROM blobs WHERE id = ?", id)


def _listed(blob: bytes | None, number: int) -> list[str]:
    return [id.hex() for found, id in protobuf.byte_fields(blob or b"") if found == number and len(id) == _DIGEST_SIZE]


def _message_ids(connection: sqlite3.Connection, root_id: str, path: str) -> list[str]:
    """What compaction has archived, then the rest. The table also holds abandoned branches, so it is never scanned."""
    root = _blob(connection, root_id) if root_id else b""
    if root is None or (root and not any(protobuf.byte_fields(root))):
        raise database.undecodable(path)
    archives = (_blob(connection, id) for id in _listed(root, _ARCHIVES))
    return [id for blob in (*archives, root) for id in _listed(blob, _MESSAGES)]


class _Chat:
    def __init__(self, name: str, subagent: bool, progress: Progress) -> None:
        self._name = name
        self._subagent = subagent
        self._progress = progress
        self._calls: dict[str, list[Step]] = {}
        self._approximate = True

    def take(self, connection: sqlite3.Connection, ids: list[str]) -> None:
        progress = self._progress
        seen = Counter(ids[: progress.start])
        for index in range(progress.start, len(ids)):
            progress.parsed += len(blob := _blob(connection, ids[index]) or b"")
            seen[ids[index]] += 1
            id = lines.mark(self._name, ids[index], seen[ids[index]])
            if (message := database.decoded(blob, _Message)) is None:
                progress.damaged += 1
            elif message.role == "assistant":
                progress.add(self._answer(id, message), approximate=self._approximate)
            elif message.role == "tool":
                progress.add(self._results(message), approximate=self._approximate)
            elif message.role == "user" and not self._prompt(id, index, message):
                return

    def _prompt(self, id: str, index: int, message: _Message) -> bool:
        progress, text = self._progress, words.text_of(message.content)
        if not progress.cwd and text.lstrip().startswith("<user_info>") and (stated := _WORKSPACE.search(text)):
            progress.cwd = stated[1].strip()
        typed = words.query(text, bare=False)
        if typed is None or inner(message.provider_options, "cursor", "isSummary"):
            return True
        if not progress.begin_turn(index):
            return False
        at = lines.milliseconds(words.timestamp(text))
        progress.at, self._approximate = at or progress.at, not at
        progress.add([] if self._subagent else words.prompt(id, typed), approximate=not at)
        return True

    def _answer(self, id: str, message: _Message) -> list[Step]:
        said = "" if self._subagent else words.reply(words.text_of(message.content))
        steps: list[Step] = [Reply(id, said)] if said else []
        for n, block in enumerate(words.blocks(message.content)):
            if field(block, "type") == "tool-call":
                name, given = field(block, "toolName"), inner(block, "args") or inner(block, "input")
                called = tools.calls(f"{id}.{n}", name, given, self._progress.cwd, self._subagent)
                self._calls[field(block, "toolCallId")] = called
                steps += called + tools.results(called, "unknown")  # some never get a result
        return steps

    def _results(self, message: _Message) -> list[Step]:
        verdict = inner(message.provider_options, "cursor", "highLevelToolCallResult")
        steps: list[Step] = []
        for block in words.blocks(message.content):
            if called := self._calls.pop(field(block, "toolCallId"), None):
                text = field(block, "result") or words.text_of(inner(block, "experimental_content"))
                exit, output = tools.exit_and_output(text)
                steps += tools.results(called, _status(verdict, text) if exit is None else "unknown", exit, output)
        return steps


def _status(verdict: object, text: str) -> Status:
    if inner(verdict, "output", "permissionDenied") is not None:
        return "blocked"
    if inner(verdict, "output", "rejected") is not None:
        return "blocked" if tools.by_hook(text) else "rejected"
    if inner(verdict, "isError") or inner(verdict, "output", "isError"):
        return "blocked" if tools.by_hook(text) else "failed"
    return "unknown"
