"""Codex: legacy and paginated rollouts, direct calls and code mode, archived and compressed files."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from daemon.hosts import files, lines
from daemon.hosts.codex.parser import CodexParser
from daemon.hosts.protocol import Reading, Source

NAME = "codex"
VERSION = 1


def root(environment: Mapping[str, str]) -> Path:
    return files.root(environment, "CODEX_HOME", ".codex")


def find(root: Path, unreadable: Callable[[OSError], None]) -> Iterator[Source]:
    # Archiving moves a rollout and compression renames it. For a moment there can be two copies.
    found: dict[str, Source] = {}
    for folder in ("sessions", "archived_sessions"):
        for source in files.walk(root / folder, (".jsonl", ".jsonl.zst"), unreadable):
            name = source.name.rpartition("/")[2].removesuffix(".zst")
            if name not in found or (source.modified, source.size) > (found[name].modified, found[name].size):
                found[name] = source._replace(name=name)
    return iter(found.values())


def read(source: Source, position: bytes | None) -> Reading:
    return lines.read(source, position, CodexParser)
