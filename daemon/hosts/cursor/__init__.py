"""Cursor. A conversation can be in a transcript, the CLI's database and the IDE's. Each is read as a source."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from daemon.hosts.cursor import places, transcripts
from daemon.hosts.protocol import Conventions, Reading, Search, Source, Watch

NAME = "cursor"
VERSION = 1
CONVENTIONS = Conventions(".cursor", (".cursorrules",), (r"\.cursor/worktrees/(?P<name>[^/]+)/[^/]+",))
ROOT_VARIABLE = ""
VARIABLES = (places.CLI_VARIABLE, places.CONFIG_VARIABLE)


def root(environment: Mapping[str, str]) -> Path:
    return places.root(environment)


def watches(environment: Mapping[str, str]) -> list[Watch]:
    return [
        Watch(places.projects(environment)),
        *(Watch(folder) for folder in places.chat_folders(environment)),
        *(Watch(database.parent, recursive=False) for database in places.ide_databases(environment)),
    ]


def matters(path: str) -> bool:
    name = os.path.basename(path)
    if name.removesuffix("-wal") not in (places.CHAT_DATABASE, places.IDE_DATABASE):
        return (name.endswith(".jsonl") and f"/{places.TRANSCRIPTS}/" in path) or name == places.CHAT_DETAILS
    try:
        return not name.endswith("-wal") or os.path.getsize(path) > 0  # a mere reader can leave an empty one
    except OSError:
        return False  # it was written into the database, which is a change of its own


def files_of(path: str) -> tuple[str, ...]:
    return (path,) if path.endswith(".jsonl") else (path, f"{path}-wal")


def find(search: Search) -> Iterator[Source]:
    from daemon.hosts.cursor import chats, ide  # the hook has no use for SQLite

    for store in (ide, chats, transcripts):
        newest: dict[str, Source] = {}  # a chat is copied when its workspace moves
        for source in sorted(store.find(search), key=lambda source: (source.modified, source.path)):
            newest[source.name] = source
        yield from newest.values()


def read(source: Source, position: bytes | None) -> Reading:
    from daemon.hosts.cursor import chats, ide

    if source.path.endswith(places.IDE_DATABASE):
        return ide.read(source, position)
    if source.path.endswith(places.CHAT_DATABASE):
        return chats.read(source, position)
    return transcripts.read(source, position)


def caveats(environment: Mapping[str, str]) -> list[str]:
    found = ["the hooks and the database readers follow public notes and samples, and were never run against Cursor"]
    if old := transcripts.count_old(Search(environment, lambda error: None, lambda name: "")):
        found.append(f"transcripts in the old .txt format are not read ({old:,} found)")
    return found
