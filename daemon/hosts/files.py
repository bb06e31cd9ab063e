"""Finding transcripts that are plain files."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from daemon.hosts.protocol import Source


def root(environment: Mapping[str, str], variable: str, default: str) -> Path:
    return Path(environment.get(variable) or Path(environment.get("HOME") or Path.home(), default))


def walk(
    top: Path, suffixes: tuple[str, ...], unreadable: Callable[[OSError], None], depth: int = 6
) -> Iterator[Source]:
    """Files below `top`, named by their path from it. Links are followed; the depth ends a loop of them."""
    folders = [(str(top), "", depth)]
    while folders:
        folder, prefix, left = folders.pop()
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                unreadable(error)
            continue
        for entry in entries:
            try:
                if entry.name.endswith(suffixes) and entry.is_file():
                    stat = entry.stat()
                    stamp = f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"
                    name = printable(prefix + entry.name)
                    yield Source(name, entry.path, stamp, stat.st_size, stat.st_mtime_ns // 1_000_000)
                elif left and entry.is_dir():
                    folders.append((entry.path, f"{prefix}{entry.name}/", left - 1))
            except FileNotFoundError:
                continue  # the host deleted it just now
            except OSError as error:
                unreadable(error)


def printable(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")
