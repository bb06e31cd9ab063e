"""Hints that a transcript may have changed: the OS's events, and a look at the files that were active lately."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from watchdog import events
from watchdog.observers import Observer

from daemon import versions
from daemon.hosts import HOSTS
from daemon.hosts.protocol import Watch
from store.errors import RulesError

ACTIVE_SECONDS = 86_400
MAX_ACTIVE = 30

# Without this filter, our own reading comes back as events.
_KINDS = [events.FileModifiedEvent, events.FileCreatedEvent, events.FileMovedEvent, events.DirCreatedEvent]


class _Handler(events.FileSystemEventHandler):
    def __init__(self, host: str, hint: Callable[[str, str], None]) -> None:
        self._host, self._hint = host, hint

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        path = os.fsdecode(event.dest_path or event.src_path)
        if not event.is_directory and HOSTS[self._host].matters(path):
            self._hint(self._host, path)


class Watcher:
    def __init__(self, environment: Mapping[str, str], hint: Callable[[str, str], None]) -> None:
        """`hint` takes a host and a path, on any thread."""
        self._hint = hint
        self._wanted = [(name, watch) for name, host in HOSTS.items() for watch in host.watches(environment)]
        self._observer = Observer()
        self._observer.start()
        self._watched: dict[Watch, tuple[int, Any]] = {}
        self._refused: dict[Watch, OSError] = {}
        self._active: dict[str, tuple[str, str]] = {}

    def stop(self) -> None:
        self._observer.stop()

    @property
    def refusal(self) -> RulesError | None:
        for watch, error in self._refused.items():
            return RulesError(
                f"The system refused to watch {watch.folder} ({error.strerror}), so the service is polling.",
                "New sessions show a little later. On Linux, raise fs.inotify.max_user_watches and max_user_instances.",
            )
        return None

    def follow_folders(self, *, retry: bool = False) -> bool:
        """Watch the folders that have appeared or been replaced. True if there were any."""
        appeared = False
        for host, watch in self._wanted:
            inode = _inode(watch)
            if watch in self._watched and not self._is_alive(watch, inode):
                with suppress(KeyError, OSError):
                    self._observer.unschedule(self._watched.pop(watch)[1])
            if not inode:
                self._refused.pop(watch, None)
            elif watch not in self._watched and (retry or watch not in self._refused):
                appeared |= watch not in self._refused
                self._watch(host, watch, inode)
        return appeared

    def _is_alive(self, watch: Watch, inode: int) -> bool:
        """A folder that is deleted and made again can get its old inode, but its emitter has ended."""
        watched, handle = self._watched[watch]
        return inode == watched and any(each.watch == handle and each.is_alive() for each in self._observer.emitters)

    def _watch(self, host: str, watch: Watch, inode: int) -> None:
        handler = _Handler(host, self._hint)
        try:
            handle = self._observer.schedule(handler, str(watch.folder), recursive=watch.recursive, event_filter=_KINDS)
        except OSError as error:
            self._refused[watch] = error
        else:
            self._watched[watch] = inode, handle
            self._refused.pop(watch, None)

    def note_active(self, host: str, paths: Iterable[str]) -> None:
        """These are about to be read, so only a later change is news."""
        for path in paths:
            self._active.pop(path, None)
            self._active[path] = host, versions.stamp(path)
        for path in list(self._active)[:-MAX_ACTIVE]:
            del self._active[path]

    def adopt(self, sources: Iterable[tuple[str, str]]) -> None:
        """The (host, path) of what a worker read, the latest first. They may have grown since."""
        for host, source in sources:
            for path in HOSTS[host].files_of(source):
                if path not in self._active and len(self._active) < MAX_ACTIVE:
                    self._active = {path: (host, "")} | self._active

    def glance(self) -> None:
        """macOS reports no append to a file that is held open."""
        for path, (host, before) in self._active.items():
            if (stamp := versions.stamp(path)) != before:
                self._active[path] = host, stamp
                if HOSTS[host].matters(path):
                    self._hint(host, path)

    def forget_quiet(self) -> None:
        for path in list(self._active):
            with suppress(OSError):
                if os.path.getmtime(path) < time.time() - ACTIVE_SECONDS:
                    del self._active[path]


def _inode(watch: Watch) -> int:
    try:
        return os.stat(watch.folder).st_ino
    except OSError:
        return 0
