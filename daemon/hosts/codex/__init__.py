"""Codex: legacy and paginated rollouts, direct calls and code mode, archived and compressed files."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from daemon.hosts import files, lines
from daemon.hosts.codex.parser import CodexParser
from daemon.hosts.protocol import Conventions, Reading, Search, Source, Watch

NAME = "codex"
VERSION = 1
CONVENTIONS = Conventions(".codex", ("agents.md", "agents.override.md"), (r"\.codex/worktrees/[^/]+/(?P<name>[^/]+)",))
ROOT_VARIABLE = "CODEX_HOME"
VARIABLES = (ROOT_VARIABLE,)

_SUFFIXES = (".jsonl", ".jsonl.zst")


def root(environment: Mapping[str, str]) -> Path:
    return files.root(environment, ROOT_VARIABLE, ".codex")


def watches(environment: Mapping[str, str]) -> list[Watch]:
    return [Watch(root(environment) / folder) for folder in ("sessions", "archived_sessions")]


def matters(path: str) -> bool:
    return path.endswith(_SUFFIXES)


def files_of(path: str) -> tuple[str, ...]:
    return (path,)


def find(search: Search) -> Iterator[Source]:
    # Archiving moves a rollout and compression renames it. For a moment there can be two copies.
    found: dict[str, Source] = {}
    for watch in watches(search.environment):
        for source in files.walk(watch.folder, _SUFFIXES, search.unreadable, only=search.only):
            name = source.name.rpartition("/")[2].removesuffix(".zst")
            if name not in found or (source.modified, source.size) > (found[name].modified, found[name].size):
                found[name] = source._replace(name=name)
    return iter(found.values())


def read(source: Source, position: bytes | None) -> Reading:
    return lines.read(source, position, CodexParser)


def caveats(environment: Mapping[str, str]) -> list[str]:
    return []
