"""Comparing what the hosts have on disk with what has been read."""

import os
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from daemon.hosts import HOSTS
from daemon.hosts.files import printable
from daemon.hosts.protocol import Search
from daemon.ingest.reading import Task
from store import sources
from store.database import Store
from store.events import digest
from store.sources import Bookmark


class Scan(NamedTuple):
    changed: list[Task]
    """From a whole scan they come newest first, and without their positions."""
    gone: list[int]
    unreadable: dict[str, str]
    """For each host that could not be listed in full, why."""


class Parsers(NamedTuple):
    """What a bookmark says of how its source was treated."""

    read: str
    excluded: str
    doubted: str
    """It may be from an excluded folder. As it grows, it may show that it is not."""


def parser_names(host: str, naming: str) -> Parsers:
    """`naming` is the digest of the settings that exclude."""
    version = HOSTS[host].VERSION
    return Parsers(f"{version}", f"{version} excluded {naming}", f"{version} doubted {naming}")


def scan(store: Store, environment: Mapping[str, str], naming: str) -> Scan:
    unseen = sources.listing(store)
    changed: list[Task] = []
    unreadable: dict[str, str] = {}
    for name in HOSTS:
        tasks, problems = _find(name, environment, unseen.get)
        parsers = parser_names(name, naming)
        changed += [task for task in tasks if not _is_current(unseen.pop(task.key, None), task, parsers)]
        unreadable |= problems
    gone = [
        key
        for key, bookmark in unseen.items()
        if bookmark.gone_at is None and bookmark.host not in unreadable and _is_gone(bookmark, environment)
    ]
    return Scan(sorted(changed, key=lambda task: -task.source.modified), gone, unreadable)


def of_paths(store: Store, environment: Mapping[str, str], naming: str, host: str, paths: Collection[str]) -> Scan:
    """Looks at little more than what these changed files can affect."""
    tasks, problems = _find(host, environment, lambda key: sources.get(store, key), paths)
    return Scan(resume(store, tasks, naming), [], problems)


def _find(
    host: str, environment: Mapping[str, str], bookmark: Callable[[int], Bookmark | None], only: Collection[str] = ()
) -> tuple[list[Task], dict[str, str]]:
    def stamp_of(source: str) -> str:
        return known.stamp if (known := bookmark(_key(host, source))) else ""

    errors: list[OSError] = []
    try:
        found = list(HOSTS[host].find(Search(environment, errors.append, stamp_of, only)))
    except Exception as error:  # a fault of ours with one host must not stop the others
        return [], {host: f"our search failed with {type(error).__name__}"}
    problems = {host: f"{printable(str(errors[0].filename))}: {errors[0].strerror}"} if errors else {}
    return [Task(_key(host, source.name), host, source, None) for source in found], problems


def _key(host: str, source: str) -> int:
    return digest(f"{host}:{source}".encode())


def _is_gone(unseen: Bookmark, environment: Mapping[str, str]) -> bool:
    """A chat can leave a database that stays. Outside today's folders, a variable may be set in another shell only."""
    watches = HOSTS[unseen.host].watches(environment) if unseen.host in HOSTS else []
    return not os.path.exists(unseen.path) or any(watch.holds(unseen.path) for watch in watches)


def _is_current(bookmark: Bookmark | None, task: Task, parsers: Parsers) -> bool:
    if bookmark is None or bookmark.parser not in parsers or bookmark.gone_at is not None:
        return False
    is_out_for_good = not bookmark.path and bookmark.parser != parsers.doubted  # so its growth is no news
    return is_out_for_good or bookmark.stamp == task.source.stamp


def resume(store: Store, tasks: list[Task], naming: str) -> list[Task]:
    """The tasks with their positions, less any that another process has done since the scan."""
    resumed = []
    for task in tasks:
        bookmark, parsers = sources.get(store, task.key), parser_names(task.host, naming)
        if not _is_current(bookmark, task, parsers):
            same_parser = bookmark is not None and bookmark.parser == parsers.read
            resumed.append(task._replace(position=bookmark.position) if bookmark and same_parser else task)
    return resumed
