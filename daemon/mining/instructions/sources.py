"""The documents to compile: those in the store's snapshots, and those that a person names for one run."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from daemon import git
from daemon.mining.documents import Document
from daemon.mining.instructions import find, read
from store import snapshots
from store.database import Store
from store.errors import RulesError
from store.snapshots import Snapshot


def by_repo(store: Store, roots: list[tuple[str, str]]) -> dict[str | None, list[Snapshot]]:
    """`roots` has each (repo, root), the one last worked in first. None is for the person's own files."""
    latest = snapshots.latest(store)
    found: dict[str | None, list[Snapshot]] = {}
    for repo, root in [*((repo, root) for repo, root in roots if root), (None, "")]:
        if root in latest:
            found.setdefault(repo, list(latest[root].values()))
    return found


def documents(repo: str | None, files: list[Snapshot]) -> Iterator[Document]:
    guards = {file.path: file.text for file in files if file.role == "guard"}
    instructions = [file for file in files if file.role == "instructions"]
    seen: set[tuple[str, str]] = set()  # AGENTS.md is often a copy of CLAUDE.md
    for file in sorted(instructions, key=lambda file: (file.folder, "claude" not in file.path.lower())):
        if (file.folder, file.text) not in seen:
            seen.add((file.folder, file.text))
            yield Document(repo, file.path, file.text, file.folder, file.written, guards)


def given(paths: Iterable[Path]) -> list[Document]:
    found = [find.Found(path, "instructions", _folder_of(path)) for path in paths]
    files = [snapshot for _, snapshot in read.snapshots(found, str, os.path.expanduser("~"))]
    for file in files:
        if file.error:
            problem, _, remedy = file.error.rpartition(". ")
            raise RulesError(f"{file.path} {problem}.", f"{remedy}.")
    return list(documents(None, files))


def _folder_of(path: Path) -> str:
    return find.governed(git.ask(str(path.parent), "rev-parse", "--show-prefix") + path.name) or ""
