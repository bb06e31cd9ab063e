"""Versions that follow the code, so that an upgrade derives its tables afresh without anyone raising a number."""

import os
from functools import cache
from hashlib import blake2b
from pathlib import Path


@cache
def of_code(*parts: str) -> str:
    """Of the source and data files whose paths in this package start with any of these."""
    top, content = Path(__file__).parent, blake2b(digest_size=8)
    for found in sorted(path for part in parts for path in top.glob(f"{part}*")):
        for path in sorted(found.rglob("*.*")) if found.is_dir() else [found]:
            if path.suffix != ".pyc":
                content.update(path.read_bytes())
    return content.hexdigest()


def stamp(path: str | Path) -> str:
    """Changes when the file does. Empty if there is none."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_mode}"


def of_installation() -> str:
    """Of all our files as they are on disk now, without reading them."""
    top, stamps = Path(__file__).parents[1], []
    for package in ("cli", "daemon", "store"):
        for folder, folders, names in os.walk(top / package):
            folders[:] = [name for name in folders if name != "__pycache__"]
            stamps += [stamp(f"{folder}/{name}") for name in names]
    return blake2b(repr(sorted(stamps)).encode(), digest_size=8).hexdigest()
