"""What a session's folder says about its repository: from git while it exists, else from its path."""

import os
import posixpath
import re
from typing import NamedTuple

from daemon import git
from daemon.hosts import HOSTS
from store.events import Located

# Each layout gives the worktree, and the main checkout's path or else just its name.
_LAYOUTS = [
    re.compile(layout)
    for layout in (
        *(f"(?P<worktree>.*/{own})" for host in HOSTS.values() for own in host.CONVENTIONS.worktrees),
        r"(?P<worktree>.*/conductor/workspaces/(?P<name>[^/]+)/[^/]+)",
        r"(?P<worktree>(?P<main>.+?)/(?:\.claude/worktrees|\.git/worktrees|\.conductor|\.trees)/[^/]+)",
        r"(?P<main>.+?)/\.worktrees/.+",
        r"(?P<worktree>(?P<main>.+?[^/])(?:[.-]|__)worktrees/[^/]+)",
    )
]


class Layout(NamedTuple):
    worktree: str
    main: str
    """Empty if the path shows only the name."""
    name: str


def by_layout(cwd: str) -> Layout | None:
    for layout in _LAYOUTS:
        if match := layout.match(cwd):
            parts = match.groupdict()
            main = parts.get("main", "")
            return Layout(parts.get("worktree", cwd), main, parts.get("name") or posixpath.basename(main))
    return None


def project_top(cwd: str, worktree: str) -> str:
    """The folder that a session's paths are relative to."""
    return worktree or (layout.worktree if (layout := by_layout(cwd)) else cwd)


def remote_key(url: str) -> str:
    """`host/owner/name`, however the URL is spelled, without any credentials."""
    path = re.sub(r"^\w[\w+]*://", "", url.strip()).rpartition("@")[2].partition("?")[0]
    return re.sub(r":(?:\d+/)?", "/", path, count=1).replace("//", "/").rstrip("/").removesuffix(".git")


def locate(cwd: str) -> Located | None:
    """Ask git about the folder, or about the nearest one above it if it has been deleted."""
    top = git.top_of(cwd)
    is_below_dotfiles = top == os.path.expanduser("~") and top != cwd  # that repository does not own the whole home
    if not top or is_below_dotfiles:
        return None
    if not (common := git.ask(top, "rev-parse", "--git-common-dir")):
        return None
    repository = os.path.realpath(os.path.join(top, common))
    urls = [line.partition(" ") for line in git.ask(top, "config", "--get-regexp", r"^remote\..*\.url$").splitlines()]
    remote = min(urls, key=lambda url: url[0] != "remote.origin.url")[2] if urls else ""
    if remote.startswith(("/", "file://")) and not remote.endswith(".git"):  # a clone of a checkout on this disk
        repository, remote = os.path.realpath(remote.removeprefix("file://")), ""
    layout = None if os.path.isdir(cwd) else by_layout(cwd)
    repository = re.sub(r"/?\.(?:git|bare)$", "", repository)
    return Located(cwd, layout.worktree if layout else top, repository, remote_key(remote))
