"""Claude Code, from version 1.0."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from daemon.hosts import files, lines
from daemon.hosts.claude.parser import ClaudeParser
from daemon.hosts.protocol import Conventions, Reading, Search, Source, Watch

NAME = "claude"
VERSION = 1
CONVENTIONS = Conventions(".claude", ("claude.md", "claude.local.md"))

_SUFFIXES = (".jsonl",)


def root(environment: Mapping[str, str]) -> Path:
    return files.root(environment, "CLAUDE_CONFIG_DIR", ".claude")


def watches(environment: Mapping[str, str]) -> list[Watch]:
    return [Watch(root(environment) / "projects")]


def matters(path: str) -> bool:
    return path.endswith(_SUFFIXES)


def find(search: Search) -> Iterator[Source]:
    return files.walk(root(search.environment) / "projects", _SUFFIXES, search.unreadable, only=search.only)


def read(source: Source, position: bytes | None) -> Reading:
    return lines.read(source, position, ClaudeParser)


def caveats(environment: Mapping[str, str]) -> list[str]:
    return []
