"""Keeping the snapshots current. With nothing changed it costs a few `stat` calls a repository."""

import os
from collections.abc import Iterable, Mapping
from functools import cache, partial
from pathlib import Path

from daemon import versions
from daemon.hosts import HOSTS
from daemon.mining.instructions import find
from store import snapshots
from store.database import Store
from store.snapshots import Snapshot

_STAMPS = "instruction stamps"


def refresh(store: Store, environment: Mapping[str, str]) -> None:
    home = environment.get("HOME") or os.path.expanduser("~")
    before: dict[str, dict[str, str]] = store.note(_STAMPS) or {}
    stored = cache(partial(snapshots.latest, store))
    stamps = {}
    hosts = [host.root(environment) for host in HOSTS.values()]
    for root, tops in {"": hosts, **_checkouts(store, home)}.items():
        watched = [str(path) for top in tops for path in find.watched(top, own=not root)]
        stamps[root] = _stamps([*watched, *before.get(root, ())])
        if stamps[root] != before.get(root):
            files = _read(root, tops, home, hosts)
            stamps[root] = _stamps([*map(str, files), *watched]) | {path: stamps[root][path] for path in watched}
            with store.transaction():
                snapshots.save(store, root, stored().get(root, {}), list(files.values()))
    if stamps != before:
        with store.transaction():
            store.set_note(_STAMPS, stamps)


def inputs(store: Store) -> dict[str, str]:
    """The stamps that the snapshots rest on. A checkout that is missing may come back."""
    roots = store.execute("SELECT DISTINCT root FROM repos WHERE NOT excluded")
    missing = {root: "" for (root,) in roots if not versions.stamp(root)}
    return missing | {path: stamp for stamps in (store.note(_STAMPS) or {}).values() for path, stamp in stamps.items()}


def forget_orphans(store: Store) -> None:
    """Erase the snapshots of repositories that have no session left."""
    with store.transaction():
        snapshots.keep_only(store, [root for (root,) in store.execute("SELECT DISTINCT root FROM repos")])
        store.set_note(_STAMPS, {})


def _checkouts(store: Store, home: str) -> dict[str, list[Path]]:
    """By root, the checkout that each repository was last worked in, of those that still exist."""
    query = """
        SELECT repo, root, coalesce(worktree, root), max(ended) AS last
        FROM repos JOIN activity USING (session) LEFT JOIN located USING (session)
        WHERE NOT excluded GROUP BY 1, 2, 3 ORDER BY last DESC
    """
    chosen: dict[str, tuple[str, list[Path]]] = {}
    for repo, root, worktree, _ in store.execute(query):
        if repo not in chosen and os.path.isabs(root) and root not in (home, "/"):
            top = root if os.path.isdir(f"{root}/.git") else worktree  # a bare repository has only worktrees
            if os.path.isdir(top):
                chosen[repo] = root, [Path(top)]
    return dict(chosen.values())


def _read(root: str, tops: list[Path], home: str, hosts: list[Path]) -> dict[Path, Snapshot]:
    from daemon.mining.instructions import read

    def name(file: Path) -> str:
        if root and file.is_relative_to(tops[0]):
            return file.relative_to(tops[0]).as_posix()
        return f"~/{file.relative_to(home)}" if file.is_relative_to(home) else str(file)

    found = [item for top in tops for item in (find.in_repository if root else find.of_person)(top)]
    return dict(read.snapshots(found, name, home, inside=[*tops, *hosts] if root else ()))


def _stamps(paths: Iterable[str]) -> dict[str, str]:
    return {path: versions.stamp(path) for path in paths}
