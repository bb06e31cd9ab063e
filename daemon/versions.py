"""Versions that follow the code, so that an upgrade derives its tables afresh without anyone raising a number."""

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
