"""Claude Code, from version 1.0."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from daemon.hosts import files, lines
from daemon.hosts.claude.parser import ClaudeParser
from daemon.hosts.protocol import Conventions, Reading, Search, Source, Watch

NAME = "claude"
VERSION = 1
CONVENTIONS = Conventions(".claude", ("claude.md", "claude.local.md"))
ROOT_VARIABLE = "CLAUDE_CONFIG_DIR"
VARIABLES = (ROOT_VARIABLE,)

_SUFFIXES = (".jsonl",)


def root(environment: Mapping[str, str]) -> Path:
    return files.root(environment, ROOT_VARIABLE, ".claude")


def watches(environment: Mapping[str, str]) -> list[Watch]:
    return [Watch(root(environment) / "projects")]


def matters(path: str) -> bool:
    return path.endswith(_SUFFIXES)


def files_of(path: str) -> tuple[str, ...]:
    return (path,)


def find(search: Search) -> Iterator[Source]:
    return files.walk(root(search.environment) / "projects", _SUFFIXES, search.unreadable, only=search.only)


def read(source: Source, position: bytes | None) -> Reading:
    return lines.read(source, position, ClaudeParser)


def caveats(environment: Mapping[str, str]) -> list[str]:
    return []
