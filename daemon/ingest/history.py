"""Choosing sessions: by window, host, repository or id. Windows are applied here, never in a projection."""

import difflib
import os
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from daemon.ingest import folders, naming
from daemon.ingest.counts import now as now
from store.database import Store
from store.errors import UsageError

DAY = 86_400_000


class SessionRow(NamedTuple):
    key: int
    id: str
    host: str
    repo: str
    root: str
    cwd: str
    started: int
    ended: int
    steps: int
    turns: int
    calls: int
    corrections: int
    title: str
    approximate: bool = False
    """The host recorded no time for some of its steps."""

    @property
    def stamp(self) -> str:
        """Changes only when the person speaks or the agent calls a tool."""
        return f"{self.turns}-{self.calls}"


class Selection(NamedTuple):
    days: int | None = 30
    hosts: tuple[str, ...] = ()
    repo: str | None = None
    """A name or a path."""
    folder: str | None = None
    """With no `repo`, the repository of this folder is chosen, if it is in one."""


class History(NamedTuple):
    sessions: list[SessionRow]
    """Newest first."""
    days: int | None
    repo: str | None
    latest: int | None
    """When the last session ended, whatever the window."""
    stored: int
    """Sessions of every host, repository and age."""


def occasions(sessions: Iterable[SessionRow]) -> list[SessionRow]:
    """Scripted runs that share a day and a prompt are one occasion, and the first stands for it."""
    first: dict[object, SessionRow] = {}
    for session in sessions:
        first.setdefault(session.key if session.turns else (session.started // DAY, session.title), session)
    return list(first.values())


def independent(sessions: Iterable[SessionRow]) -> int:
    return len(occasions(sessions))


def everything(store: Store, *, excluded_too: bool = False) -> list[SessionRow]:
    query = """
        SELECT session, id, host, repo, root, cwd, started, ended, steps, turns, calls, corrections, title,
            approximate
        FROM activity JOIN sessions USING (session) JOIN repos USING (session)
        WHERE ? OR NOT excluded ORDER BY ended DESC, id
    """
    return [SessionRow(*row) for row in store.execute(query, excluded_too)]


def select(store: Store, selection: Selection) -> History:
    rows = everything(store)
    if selection.repo:
        repo: str | None = find_repo(store, rows, selection.repo)
    else:
        repo = _repo_at(store, rows, selection.folder) if selection.folder else None
    chosen = [row for row in rows if repo in (None, row.repo) and (not selection.hosts or row.host in selection.hosts)]
    since = now() - selection.days * DAY if selection.days else None
    in_window = [row for row in chosen if since is None or row.ended >= since]
    return History(in_window, selection.days, repo, chosen[0].ended if chosen else None, len(rows))


def find_repo(store: Store, rows: list[SessionRow], wanted: str) -> str:
    names = {row.repo.lower(): row.repo for row in rows}
    if wanted.lower() in names:
        return names[wanted.lower()]
    if repo := _repo_at(store, rows, os.path.abspath(os.path.expanduser(wanted)), by_path=True):
        return repo
    close = difflib.get_close_matches(wanted.lower(), names, n=1)
    known = ", ".join(repo for repo, _ in Counter(row.repo for row in rows).most_common(12)) or "none yet"
    raise UsageError(
        f"--repo: no stored session is from {wanted!r}.",
        f"Did you mean {names[close[0]]}?" if close else f"Give a repository's folder or name. Known: {known}.",
    )


def _repo_at(store: Store, rows: list[SessionRow], folder: str, *, by_path: bool = False) -> str | None:
    located = folders.locate(folder) if os.path.isdir(folder) else None
    if not located and not by_path:
        return None
    here = naming.clue(folder, "", located)
    query = "SELECT session, remote FROM sessions WHERE remote != '' UNION SELECT session, remote FROM located"
    remotes = {session: folders.remote_key(remote).lower() for session, remote in store.execute(query) if remote}
    for row in rows:
        if here.root in (row.root, row.cwd) or remotes.get(row.key) == here.remote.lower():
            return row.repo
    if not located:
        return None
    # Sessions from a deleted clone are known only by its name. A namesake with a remote of its own is not ours.
    namesakes = [row for row in rows if row.repo.lower() == here.name.lower()]
    if any(row.key in remotes for row in namesakes):
        return here.remote or here.root
    return namesakes[0].repo if namesakes else here.name


def by_ids(rows: list[SessionRow], ids: tuple[str, ...]) -> list[SessionRow]:
    exact = {row.id: row for row in rows}
    found = []
    for id in ids:
        matches = [exact[id]] if id in exact else [row for row in rows if id and row.id.startswith(id.lower())]
        if not matches:
            raise UsageError(f"No session has the id {id!r}.", "See the ids with `rules sessions list --all`.")
        if len(matches) > 1:
            some = ", ".join(row.id for row in matches[:3])
            raise UsageError(f"{len(matches)} session ids start with {id!r}.", f"Give more of it, such as: {some}.")
        found += matches
    return found
