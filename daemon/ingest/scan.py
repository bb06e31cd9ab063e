"""Comparing what the hosts have on disk with what has been read."""

import os
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from daemon.hosts import HOSTS
from daemon.hosts.files import printable
from daemon.hosts.protocol import Search
from daemon.ingest.commit import parser_names
from daemon.ingest.reading import Task
from daemon.ingest.repos import Naming
from store import sources
from store.database import Store
from store.events import digest
from store.sources import Bookmark


class Scan(NamedTuple):
    changed: list[Task]
    """Newest first, and without their positions."""
    gone: list[int]
    unreadable: dict[str, str]
    """For each host that could not be listed in full, why."""


def scan(store: Store, environment: Mapping[str, str], naming: Naming) -> Scan:
    unseen = sources.listing(store)
    changed: list[Task] = []
    unreadable: dict[str, str] = {}
    for name, host in HOSTS.items():
        errors: list[OSError] = []
        for source in host.find(Search(environment, errors.append, partial(_stamp, unseen, name))):
            task = Task(_key(name, source.name), name, source, None)
            if not _is_current(unseen.pop(task.key, None), task, naming):
                changed.append(task)
        if errors:
            unreadable[name] = f"{printable(str(errors[0].filename))}: {errors[0].strerror}"
    gone = [
        key
        for key, bookmark in unseen.items()
        if bookmark.gone_at is None and bookmark.host not in unreadable and _is_gone(bookmark, environment)
    ]
    return Scan(sorted(changed, key=lambda task: -task.source.modified), gone, unreadable)


def _key(host: str, source: str) -> int:
    return digest(f"{host}:{source}".encode())


def _stamp(bookmarks: dict[int, Bookmark], host: str, source: str) -> str:
    return bookmark.stamp if (bookmark := bookmarks.get(_key(host, source))) else ""


def _is_gone(unseen: Bookmark, environment: Mapping[str, str]) -> bool:
    """A chat can leave a database that stays. Outside today's folders, a variable may be set in another shell only."""
    watches = HOSTS[unseen.host].watches(environment) if unseen.host in HOSTS else []
    return not os.path.exists(unseen.path) or any(watch.holds(unseen.path) for watch in watches)


def _is_current(bookmark: Bookmark | None, task: Task, naming: Naming) -> bool:
    return (
        bookmark is not None
        and bookmark.stamp == task.source.stamp
        and bookmark.parser in parser_names(task.host, naming)
        and bookmark.gone_at is None
    )


def resume(store: Store, tasks: list[Task], naming: Naming) -> list[Task]:
    """The tasks with their positions, less any that another process has done since the scan."""
    resumed = []
    for task in tasks:
        bookmark = sources.get(store, task.key)
        if not _is_current(bookmark, task, naming):
            same_parser = bookmark is not None and bookmark.parser == parser_names(task.host, naming)[0]
            resumed.append(task._replace(position=bookmark.position) if bookmark and same_parser else task)
    return resumed
