"""Finding transcripts that are plain files."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path

from daemon.hosts.protocol import Source


def home(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("HOME") or Path.home())


def root(environment: Mapping[str, str], variable: str, default: str) -> Path:
    return Path(environment.get(variable) or home(environment) / default)


def folders(top: Path, unreadable: Callable[[OSError], None]) -> list[Path]:
    return [Path(entry.path) for entry in _entries(str(top), unreadable) if os.path.isdir(entry)]


def _entries(folder: str, unreadable: Callable[[OSError], None]) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            return list(listing)
    except OSError as error:
        if not isinstance(error, FileNotFoundError):
            unreadable(error)
        return []


def _toward(folder: str, paths: Collection[str]) -> list[Path]:
    """The folder's entries that lead to these paths, without listing it."""
    below = {path[len(folder) + 1 :].partition("/")[0] for path in paths if path.startswith(f"{folder}/")}
    return [Path(folder, name) for name in below]


def stamp(stat: os.stat_result) -> str:
    return f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"


def walk(
    top: Path,
    suffixes: tuple[str, ...],
    unreadable: Callable[[OSError], None],
    depth: int = 6,
    only: Collection[str] = (),
) -> Iterator[Source]:
    """Files below `top`, named by their path from it. Links are followed; the depth ends a loop of them."""
    waiting = [(str(top), "", depth)]
    while waiting:
        folder, prefix, left = waiting.pop()
        entries = _toward(folder, only) if only else _entries(folder, unreadable)
        for entry in entries:
            try:
                if entry.name.endswith(suffixes) and entry.is_file():
                    stat = entry.stat()
                    name = printable(prefix + entry.name)
                    yield Source(name, os.fspath(entry), stamp(stat), stat.st_size, stat.st_mtime_ns // 1_000_000)
                elif left and entry.is_dir():
                    waiting.append((os.fspath(entry), f"{prefix}{entry.name}/", left - 1))
            except FileNotFoundError:
                continue  # the host deleted it just now
            except OSError as error:
                unreadable(error)


def printable(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")
