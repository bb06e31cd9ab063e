"""Claude Code, from version 1.0."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from daemon.hosts import files, lines
from daemon.hosts.claude.parser import ClaudeParser
from daemon.hosts.protocol import Reading, Source

NAME = "claude"
VERSION = 1


def root(environment: Mapping[str, str]) -> Path:
    return files.root(environment, "CLAUDE_CONFIG_DIR", ".claude")


def find(root: Path, unreadable: Callable[[OSError], None]) -> Iterator[Source]:
    return files.walk(root / "projects", (".jsonl",), unreadable)


def read(source: Source, position: bytes | None) -> Reading:
    return lines.read(source, position, ClaudeParser)
