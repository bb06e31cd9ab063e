"""The IDE's `state.vscdb`: every project's chats in one file of many GB. Only keys and key ranges are queried."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from daemon.hosts import lines
from daemon.hosts.cursor import bubbles, database, places
from daemon.hosts.cursor.bubbles import Bubble, Composer
from daemon.hosts.cursor.progress import Progress
from daemon.hosts.loose import embedded, field, inner
from daemon.hosts.protocol import Reading, Search, Source
from store.events import Thread

RICHNESS = 3

_COMPOSERS = "SELECT substr(key, 14), rowid FROM cursorDiskKV WHERE key >= 'composerData:' AND key < 'composerData;'"
_RECENT_CHATS = 8
_RECENT_BUBBLES = 40
_BYTES_PER_BUBBLE = 8_000  # a rough weight, for sharing out the work
_UUID_LENGTH = 36
_MAX_NESTING = 8


def find(search: Search) -> Iterator[Source]:
    for path in filter(os.path.lexists, map(str, places.ide_databases(search.environment))):
        if search.only and not any(changed.startswith(path) for changed in search.only):
            continue
        try:
            with database.opened(path) as connection:
                found = _chats(connection, path, search)
        except OSError as error:
            search.unreadable(error)
        else:
            yield from found


def _chats(connection: sqlite3.Connection, path: str, search: Search) -> list[Source]:
    """A stamp is `last update/row/contents`.

    A chat that gains a message changes its row's id or size, which cost little to see. Messages change in place
    only in the chats used last, so only those have their contents looked at every time.
    """
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'cursorDiskKV'").fetchall():
        return []
    rows = {id.decode(errors="replace"): rowid for id, rowid in connection.execute(_COMPOSERS).fetchall()}
    stamps = {id: search.stamp_of(f"ide/{id}") for id in rows}
    recent = sorted(rows, key=stamps.__getitem__)[-_RECENT_CHATS:]
    found = []
    for id, rowid in rows.items():
        row = f"{rowid}:{_size(connection, rowid)}"
        if id not in recent and f"/{row}/" in stamps[id]:
            found.append(Source(f"ide/{id}", path, stamps[id], 0, int(stamps[id].partition("/")[0])))
        else:
            found.append(_looked_at(connection, path, id, row))
    return found


def _size(connection: sqlite3.Connection, rowid: int) -> int:
    """SQL's `length` would read the whole text."""
    try:
        with connection.blobopen("cursorDiskKV", "value", rowid, readonly=True) as value:
            return len(value)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname != "SQLITE_ERROR":
            raise
        return 0  # it is NULL, or was replaced just now


def _looked_at(connection: sqlite3.Connection, path: str, id: str, row: str) -> Source:
    composer, contents = Composer(), list[int]()
    with suppress(sqlite3.DatabaseError):  # reading this chat will report it, and the others are still read
        data = bubbles.fetch(connection, f"composerData:{id}")
        composer = database.decoded(data, Composer) or composer
        latest = (bubbles.fetch(connection, f"bubbleId:{id}:{bubble}") for bubble in composer.ids[-_RECENT_BUBBLES:])
        contents = [zlib.crc32(value or b"") for value in (data, *latest)]
    updated = database.time_of(composer.last_updated_at) or database.time_of(composer.created_at)
    stamp = f"{updated:013}/{row}/{lines.mark(*contents)}"
    return Source(f"ide/{id}", path, stamp, len(composer.ids) * _BYTES_PER_BUBBLE, updated)


def read(source: Source, position: bytes | None) -> Reading:
    id = source.name.partition("/")[2]
    with database.opened(source.path) as connection:
        data = bubbles.fetch(connection, f"composerData:{id}")
        if (composer := Composer() if data is None else database.decoded(data, Composer)) is None:
            raise database.undecodable(source.path)
        progress = Progress(composer.ids, position)
        progress.parsed += len(data or b"")
        progress.at = progress.at or source.modified or os.stat(source.path).st_mtime_ns // 1_000_000
        progress.cwd = _workspace(composer) or progress.cwd
        session = _top(connection, id, composer)
        subagent = session != id or id.startswith("task-")
        if composer.ids and not progress.cwd:
            progress.cwd = _older_workspace(connection, Path(source.path), id, composer)
        _take(connection, id, composer, progress, subagent)
    return progress.reading(Thread("cursor", session, id, progress.cwd, subagent=subagent, richness=RICHNESS))


def _take(connection: sqlite3.Connection, id: str, composer: Composer, progress: Progress, subagent: bool) -> None:
    ids = composer.ids
    for index in range(progress.start, len(ids)):
        bubble: Bubble | None
        if composer.conversation and not composer.full_conversation_headers_only:
            bubble = composer.conversation[index]
        elif (data := bubbles.fetch(connection, f"bubbleId:{id}:{ids[index]}")) is not None:
            bubble = database.decoded(data, Bubble)
            progress.parsed += len(data)
        elif composer.status == "generating" and index >= len(ids) - _RECENT_BUBBLES:
            return  # it is about to be written, and what follows must be stored after it
        else:
            continue
        if bubble is None:
            progress.damaged += 1
            continue
        if bubble.type == bubbles.USER and not progress.begin_turn(index):
            return
        progress.at = (at := bubble.at) or progress.at
        # A copy of a chat that keeps its bubbles' ids shares those steps.
        step = ids[index] if len(ids[index]) == _UUID_LENGTH else lines.mark(id, ids[index])
        progress.add(bubbles.steps(connection, step, bubble, progress.cwd, subagent), approximate=not at)


def _top(connection: sqlite3.Connection, id: str, composer: Composer) -> str:
    """The chat that a person started, if this is a subagent's."""
    for _ in range(_MAX_NESTING):
        if not (parent := field(composer.subagent_info, "parentComposerId")):
            break
        id = parent
        composer = database.decoded(bubbles.fetch(connection, f"composerData:{id}"), Composer) or Composer()
    return id


def _workspace(composer: Composer) -> str:
    return field(composer.git_worktree, "worktreePath") or places.path_of(inner(composer.workspace_identifier, "uri"))


def _older_workspace(connection: sqlite3.Connection, path: Path, id: str, composer: Composer) -> str:
    opening = database.decoded(bubbles.fetch(connection, f"bubbleId:{id}:{composer.ids[0]}"), Bubble)
    if opening and opening.workspace_uris and (folder := places.path_of(opening.workspace_uris[0])):
        return folder
    by_id = {state.name: folder for state, folder in places.workspaces(path).items()}
    return by_id.get(field(composer.workspace_identifier, "id")) or _workspace_listing(path, id)


def _workspace_listing(ide_database: Path, chat: str) -> str:
    """Up to Cursor 2, only a workspace's own database says which chats are its."""
    for state, folder in places.workspaces(ide_database).items():
        with suppress(OSError):
            if chat in _listed(path := f"{state}/{places.IDE_DATABASE}", database.stamp(path)):
                return folder
    return ""


@lru_cache(maxsize=4096)
def _listed(path: str, stamp: str) -> frozenset[str]:
    with database.opened(path) as connection:
        row = database.value(connection, "SELECT value FROM ItemTable WHERE key = 'composer.composerData'")
    listed = embedded((row or b"").decode(errors="replace")).get("allComposers")
    return frozenset(field(chat, "composerId") for chat in listed) if isinstance(listed, list) else frozenset()
