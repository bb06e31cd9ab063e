"""A repository's instruction files as they were last seen, so that its rules outlive its folder."""

from typing import Literal

from msgspec import Struct

from store import log
from store.database import Store, as_json
from store.events import digest, event_row


class Written(Struct, array_like=True, frozen=True):
    commit: str
    at: int


class Snapshot(Struct, array_like=True, frozen=True):
    path: str
    """From the repository's top."""
    role: Literal["instructions", "guard", "skill"]
    """A guard is a git hook or a linter's settings. Of a skill, only the name is kept."""
    text: str
    folder: str = ""
    written: tuple[Written | None, ...] = ()
    error: str = ""


class Seen(Struct, array_like=True, tag="seen"):
    root: str
    """Empty for the person's own files, which apply everywhere."""
    changed: list[Snapshot]
    gone: list[str]
    after: int
    """The log's head, so that going back to an old text is a new event."""


def latest(store: Store) -> dict[str, dict[str, Snapshot]]:
    """By root, then by path."""
    roots: dict[str, dict[str, Snapshot]] = {}
    for _, _, seen in log.of_types(store, Seen):
        files = roots.get(seen.root, {}) | {snapshot.path: snapshot for snapshot in seen.changed}
        roots[seen.root] = {path: files[path] for path in sorted(files) if path not in seen.gone}
    return roots


def save(store: Store, root: str, before: dict[str, Snapshot], now: list[Snapshot]) -> None:
    changed = [snapshot for snapshot in now if before.get(snapshot.path) != snapshot]
    gone = sorted(before.keys() - {snapshot.path for snapshot in now})
    if changed or gone:
        log.append(store, [event_row(Seen(root, changed, gone, log.head(store)), _owner(root))])


def version(store: Store) -> str:
    query = "SELECT count(*) || ' ' || total(seq) FROM events WHERE kind != 'step' AND kind = 'seen'"
    return str(store.value(query))


def keep_only(store: Store, roots: list[str]) -> None:
    """Part of erasing sessions, whose tombstones keep the log's head from moving back."""
    query = """
        DELETE FROM events WHERE kind != 'step' AND kind = 'seen' AND session NOT IN (SELECT value FROM json_each(?))
    """
    store.execute(query, as_json(map(_owner, ["", *roots])))


def _owner(root: str) -> int:
    return digest(f"root:{root}".encode())
