"""The projection that gives each stored session its repository."""

from functools import cache, partial
from typing import NamedTuple

from daemon.ingest.naming import Clue, Naming, clue, name_all
from store import log
from store.database import Store
from store.events import Located
from store.projections import Follower


class Clues(NamedTuple):
    of: dict[int, Clue]
    cwds: dict[int, str]
    in_git: set[str]
    """The roots at which a host reported a branch."""


def stored_clues(store: Store) -> Clues:
    query = """
        SELECT group_concat(session), sessions.cwd, sessions.remote, max(in_git), worktree, repository, located.remote
        FROM sessions LEFT JOIN located USING (session, cwd) GROUP BY 2, 3, 5, 6, 7
    """
    clues = Clues({}, {}, set())
    for sessions, cwd, remote, has_branch, *git in store.execute(query).fetchall():
        found = clue(cwd, remote, Located(cwd, *git) if git[0] else None)
        if has_branch:
            clues.in_git.add(found.root)
        for session in map(int, sessions.split(",")):
            clues.of[session], clues.cwds[session] = found, cwd
    return clues


def _apply(naming: Naming, store: Store, after: int, upto: int) -> None:
    """Naming costs a look at every session, so it is not done for one that merely grew."""
    query = """
        SELECT 1 FROM sessions LEFT JOIN named USING (session, cwd, remote, in_git)
        WHERE changed > ? AND named.session IS NULL
    """
    events = list(log.between(store, after, upto, "located", "erased"))
    if events or store.value(query, after):
        store.execute("DELETE FROM named")
    for _, session, event in events:
        if isinstance(event, Located):
            row = session, event.cwd, event.worktree, event.repository, event.remote
            store.execute("INSERT OR REPLACE INTO located VALUES (?, ?, ?, ?, ?)", *row)
    if upto == log.head(store) and not store.value("SELECT 1 FROM named"):
        _name_sessions(store, naming)
        store.execute("INSERT INTO named SELECT session, cwd, remote, in_git FROM sessions")


def _name_sessions(store: Store, naming: Naming) -> None:
    """A new folder can join two projects, so every name is worked out afresh."""
    clues, identify = stored_clues(store), cache(naming.identify)
    stored = {row[0]: row for row in store.execute("SELECT session, repo, root, excluded FROM repos")}
    for session, name in name_all(clues.of, clues.in_git).items():
        found = clues.of[session]
        repo, excluded = identify(name, clues.cwds[session], found)
        row = session, repo, found.root, excluded
        if stored.get(session) != row:
            store.execute("INSERT OR REPLACE INTO repos VALUES (?, ?, ?, ?)", *row)


def projection(naming: Naming) -> Follower:
    tables = {
        "located": """(
            session INTEGER, cwd TEXT, worktree TEXT NOT NULL, repository TEXT NOT NULL, remote TEXT NOT NULL,
            PRIMARY KEY (session, cwd)
        )""",
        "named": "(session INTEGER PRIMARY KEY, cwd TEXT NOT NULL, remote TEXT NOT NULL, in_git INTEGER NOT NULL)",
        "repos": "(session INTEGER PRIMARY KEY, repo TEXT NOT NULL, root TEXT NOT NULL, excluded INTEGER NOT NULL)",
    }
    return Follower("repos", f"2 {naming.digest}", tables, partial(_apply, naming))
