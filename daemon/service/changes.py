"""Changes to the person's machine, worked out first so that they can be shown before they are made."""

import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple


class Change(NamedTuple):
    summary: str
    path: Path
    apply: Callable[[], None]
    details: tuple[str, ...] = ()
    notice: str = ""
    """What the person must do once it is made."""


def write(path: Path, data: bytes) -> None:
    """Atomically, through any link, keeping the file's mode and owner."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".rules-", dir=target.parent) as folder:
        with open(draft := Path(folder, target.name), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(0o600)
        if target.exists():
            old = target.stat()
            draft.chmod(old.st_mode)
            if (draft.stat().st_uid, draft.stat().st_gid) != (old.st_uid, old.st_gid):
                os.chown(draft, old.st_uid, old.st_gid)
        draft.replace(target)


def own_file(summary: str, path: Path, data: bytes) -> list[Change]:
    return [] if path.exists() and path.read_bytes() == data else [Change(summary, path, partial(write, path, data))]


def own_link(summary: str, path: Path, target: Path) -> list[Change]:
    def link() -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        (draft := path.with_suffix(f".{os.getpid()}")).symlink_to(target)
        draft.replace(path)

    return [] if path.is_symlink() and path.readlink() == target else [Change(summary, path, link)]
