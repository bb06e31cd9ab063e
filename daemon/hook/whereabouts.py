"""A live session's checkout, repository and branch, as replay will know them once it is ingested."""

from contextlib import suppress
from pathlib import Path

from daemon import git
from store.errors import RulesError

_BRANCH = "ref: refs/heads/"


def checkout_of(cwd: str) -> str:
    from daemon.ingest import folders

    located = folders.locate(cwd)
    return folders.project_top(cwd, located.worktree if located else "")


def repo_of(store_file: Path, settings_file: Path, session: int, cwd: str) -> tuple[str, bool]:
    """Its name, and whether it is excluded. A name depends on the other sessions, since a namesake qualifies it."""
    import sqlite3

    from daemon.hook.active import settings_or_defaults
    from daemon.ingest import folders, naming, repos
    from store.database import peek_store

    clues = repos.Clues({}, {}, set())
    with suppress(RulesError, sqlite3.OperationalError), peek_store(store_file) as store:  # no tables before a sync
        clues = repos.stored_clues(store)
    if session not in clues.of:
        clues.of[session] = naming.clue(cwd, "", folders.locate(cwd))
    name = naming.name_all(clues.of, clues.in_git)[session]
    return naming.Naming(settings_or_defaults(settings_file)).identify(name, cwd, clues.of[session])


def branch_at(folder: str) -> str:
    """Read from the checkout's files, since no payload names it and starting git is slow."""
    if not (top := git.top_of(folder)):
        return ""
    own = Path(top, ".git")
    try:
        if own.is_file():  # a worktree or a submodule
            own = Path(top, own.read_text().removeprefix("gitdir:").strip())
        head = (own / "HEAD").read_text().strip()
    except (OSError, ValueError):
        return ""
    if head == f"{_BRANCH}.invalid":  # the refs are in a reftable
        return git.ask(top, "branch", "--show-current")
    return head.removeprefix(_BRANCH) if head.startswith(_BRANCH) else ""
