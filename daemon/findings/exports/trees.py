"""Where an export goes: a folder or a commit. Every change is worked out against what is there before any is made."""

import os
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol

MAX_BYTES = 4_000_000
TOO_LARGE = f"it is over {MAX_BYTES // 1_000_000} MB"

Edit = Callable[[bytes | None], bytes]
"""From a file's content, or None if there is no such file, to its new content."""


class UnwritableError(Exception):
    """The message reads on from "Left out, since"."""


class Tree(Protocol):
    def names(self, folder: str) -> list[str]:
        """What the folder holds, if there is one."""

    def resolve(self, path: str) -> str:
        """The path, with its symbolic links followed."""

    def read(self, path: str) -> bytes | None:
        """Of a resolved path."""


class Write(NamedTuple):
    path: str
    what: str
    old: bytes | None
    new: bytes


def planned(tree: Tree, path: str, what: str, edit: Edit) -> Write:
    """A link in a cloned repository may lead anywhere, so it is followed only to a file of the same kind."""
    target = tree.resolve(path)
    old, kind = tree.read(target), PurePosixPath(path).suffix.lower()
    if PurePosixPath(target).suffix.lower() != kind or ".git" in PurePosixPath(target).parts:
        raise UnwritableError("it is a link to another kind of file")
    if target.startswith("../") and (old is None or kind != ".md"):
        raise UnwritableError("a link leads it out of the folder")
    return Write(target, what, old, edit(old))


def peek(tree: Tree, path: str) -> bytes:
    try:
        return tree.read(tree.resolve(path)) or b""
    except UnwritableError:
        return b""


class Folder:
    def __init__(self, top: Path) -> None:
        self.top = Path(os.path.realpath(top))

    def names(self, folder: str) -> list[str]:
        return sorted(os.listdir(self.top / folder)) if (self.top / folder).is_dir() else []

    def resolve(self, path: str) -> str:
        return os.path.relpath(os.path.realpath(self.top / path), self.top)

    def read(self, path: str) -> bytes | None:
        file = self.top / path
        if not os.path.lexists(file):
            if not (above := next(folder for folder in file.parents if os.path.lexists(folder))).is_dir():
                raise UnwritableError(f"{above.name} is not a folder")
            return None
        if not file.is_file():
            raise UnwritableError("it is not a plain file")
        if file.stat().st_size > MAX_BYTES:
            raise UnwritableError(TOO_LARGE)
        if not os.access(file, os.R_OK | os.W_OK):
            raise UnwritableError("its permissions do not allow a change")
        return file.read_bytes()
