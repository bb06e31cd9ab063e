"""Where Cursor keeps things, and which folder a conversation was held in."""

import os
import posixpath
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from daemon.hosts import files
from daemon.hosts.loose import embedded, field

TRANSCRIPTS = "agent-transcripts"
CHAT_DATABASE = "store.db"
CHAT_DETAILS = "meta.json"
IDE_DATABASE = "state.vscdb"
CLI_VARIABLE = "CURSOR_CONFIG_DIR"
CONFIG_VARIABLE = "XDG_CONFIG_HOME"

_MAX_DETAILS = 1_000_000
_MAX_DEPTH = 64


def root(environment: Mapping[str, str]) -> Path:
    """Transcripts and hooks stay here, wherever the CLI's settings are."""
    return files.home(environment) / ".cursor"


def projects(environment: Mapping[str, str]) -> Path:
    return root(environment) / "projects"


def chat_folders(environment: Mapping[str, str]) -> list[Path]:
    tops = [root(environment), *(folder / "cursor" for folder in _config_homes(environment))]
    tops.append(files.root(environment, CLI_VARIABLE, ".cursor"))
    return [top / name for top in dict.fromkeys(tops) for name in ("chats", "acp-sessions")]


def ide_databases(environment: Mapping[str, str]) -> list[Path]:
    tops = [files.home(environment) / "Library/Application Support", *_config_homes(environment)]
    return [top / "Cursor/User/globalStorage" / IDE_DATABASE for top in dict.fromkeys(tops)]


def _config_homes(environment: Mapping[str, str]) -> list[Path]:
    # The default counts too, since a service and a desktop launcher lack the shell's variables.
    return [files.home(environment) / ".config", files.root(environment, CONFIG_VARIABLE, ".config")]


def details(path: Path) -> dict[str, Any]:
    """A small JSON file that may be missing or half written."""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return embedded(file.read(_MAX_DETAILS).strip())
    except OSError:
        return {}


def path_of(uri: object) -> str:
    """The path in a URI, whether it is text or the editor's object. A remote workspace's is its path there."""
    if isinstance(uri, str) and "://" in uri:
        return "/" + unquote(uri.partition("://")[2].partition("/")[2]).rstrip("/")
    return field(uri, "fsPath") or field(uri, "path")


def with_parents(paths: Iterable[str]) -> set[str]:
    split = (posixpath.normpath(path).split("/", _MAX_DEPTH) for path in set(paths) if path.startswith("/"))
    return {"/".join(parts[:end]) for parts in split for end in range(2, len(parts) + 1)}


def workspaces(ide_database: Path) -> dict[Path, str]:
    """The folders that the IDE has opened, by where it keeps their state."""
    storage = ide_database.parents[1] / "workspaceStorage"
    try:
        return _workspaces(storage, storage.stat().st_mtime_ns)
    except OSError:
        return {}


@lru_cache(maxsize=4)
def _workspaces(storage: Path, changed: int) -> dict[Path, str]:
    states = (storage / name for name in sorted(os.listdir(storage)))
    return {state: path for state in states if (path := path_of(details(state / "workspace.json").get("folder")))}
