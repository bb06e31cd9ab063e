"""Where a path lies: in the project, in a throwaway folder, or elsewhere. Nothing here looks at the disk."""

import posixpath
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

_SCRATCH = re.compile(r"(?i)(?:/private)?/(?:tmp|var/tmp|var/folders)(?:/|$)|\$[({]?(?:mktemp|\w*(?:te?mp|scratch))")
_TOP = re.compile(r"\$\(git rev-parse --show-toplevel\)|\$\{?CLAUDE_PROJECT_DIR\}?")
_HOME = re.compile(r"/(?:Users|home)/[^/]+|/root")


class Place(NamedTuple):
    path: str
    """From the project's top if it is inside."""
    inside: bool
    scratch: bool


@lru_cache(maxsize=4096)
def locate(root: str, *parts: str) -> Place:
    path = root
    for part in filter(None, parts):
        if part.startswith(("~", "$HOME")) and (home := _HOME.match(root)):
            part = home[0] + part.removeprefix("~").removeprefix("$HOME")
        if named := _TOP.match(part):
            path, part = root, part[named.end() :].lstrip("/")
        path = part if part.startswith(("~", "$")) else posixpath.join(path, part)
    path = posixpath.normpath(path)
    if root and (path + "/").startswith(top := root.rstrip("/") + "/"):
        return Place(path[len(top) :] or ".", True, False)
    scratch = bool(_SCRATCH.match(path))
    return Place(path, not scratch and not (root and path.startswith(("/", "~", "$"))), scratch)


def is_home(path: str) -> bool:
    return bool(_HOME.fullmatch(path))


def within(path: str, globs: Iterable[str]) -> bool:
    """Whether a glob names the path, or a folder above it."""
    for glob in globs:
        glob = glob.removeprefix("./").strip("/")
        for spelling in {glob, glob.replace("**/", "")}:
            if fnmatchcase(path, spelling) or fnmatchcase(path + "/", spelling.removesuffix("/**") + "/*"):
                return True
    return False
