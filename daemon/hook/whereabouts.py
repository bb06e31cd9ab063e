"""A live session's checkout, repository and branch, as replay will know them once it is ingested."""

import os
import posixpath
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from store.errors import RulesError

if TYPE_CHECKING:
    from daemon.ingest.repos import Clue
    from store.database import Store

_BRANCH = "ref: refs/heads/"


def checkout_of(cwd: str) -> str:
    from daemon.ingest import folders

    located = folders.locate(cwd)
    return folders.project_top(cwd, located.worktree if located else "")


def repo_of(store_file: Path, settings_file: Path, session: int, cwd: str) -> tuple[str, bool]:
    """Its name, and whether it is excluded. A name depends on the other sessions, since a namesake qualifies it."""
    import sqlite3

    from daemon.hook.active import settings_or_defaults
    from daemon.ingest import folders, repos
    from store.database import peek_store

    clues: dict[int, Clue] = {}
    in_git: set[str] = set()
    with suppress(RulesError, sqlite3.OperationalError), peek_store(store_file) as store:  # no tables before a sync
        clues, in_git = _stored_clues(store)
    own = clues.setdefault(session, repos.clue(cwd, "", folders.locate(cwd)))
    name = repos.name_all(clues, in_git)[session]
    naming = repos.Naming(settings_or_defaults(settings_file))
    known_as = [name, own.name, posixpath.basename(own.root)], [cwd, own.root]
    return naming.alias(*known_as) or name, naming.hides(*known_as)


def _stored_clues(store: "Store") -> tuple[dict[int, "Clue"], set[str]]:
    from functools import cache

    from daemon.ingest import repos
    from store.events import Located

    @cache
    def clue(cwd: str, remote: str, *git: str) -> "Clue":
        return repos.clue(cwd, remote, Located(cwd, *git) if git[0] else None)

    query = """
        SELECT session, in_git, sessions.cwd, sessions.remote, worktree, repository, located.remote
        FROM sessions LEFT JOIN located USING (session, cwd)
    """
    rows = [(session, in_git, clue(*folder)) for session, in_git, *folder in store.execute(query)]
    return {session: found for session, _, found in rows}, {found.root for _, in_git, found in rows if in_git}


def branch_at(folder: str) -> str:
    """Read from the checkout's files, since no payload names it and starting git is slow."""
    while os.path.isabs(folder) and folder.strip("/") and not os.path.lexists(f"{folder}/.git"):
        folder = os.path.dirname(folder)
    git = Path(folder, ".git")
    try:
        if git.is_file():  # a worktree or a submodule
            git = Path(folder, git.read_text().removeprefix("gitdir:").strip())
        head = (git / "HEAD").read_text().strip() if os.path.isabs(folder) else ""
    except (OSError, ValueError):
        return ""
    if head == f"{_BRANCH}.invalid":  # the refs are in a reftable
        from daemon.git import ask

        return ask(folder, "branch", "--show-current")
    return head.removeprefix(_BRANCH) if head.startswith(_BRANCH) else ""
