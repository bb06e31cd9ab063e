"""Codex's patch format, and the items that report a change to files."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from daemon.hosts.edits import added_by_diff
from daemon.hosts.loose import field

_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)$", re.MULTILINE)


class Change(NamedTuple):
    path: str
    added: str
    whole_file: bool


def in_patch(patch: str, cwd: str) -> Iterator[Change]:
    parts = _FILE.split(patch)
    for action, path, diff in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        yield Change(posixpath.normpath(posixpath.join(cwd, path.strip())), added_by_diff(diff), action == "Add")


def in_item(changes: object) -> Iterator[Change]:
    for path, change in changes.items() if isinstance(changes, dict) else ():
        if field(change, "type") == "add":
            yield Change(path, field(change, "content").removesuffix("\n"), True)
        else:
            yield Change(path, added_by_diff(field(change, "unified_diff")), False)
