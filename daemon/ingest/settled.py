"""Knowing cheaply that a catch-up would do nothing, by what the last whole one depended on. It imports little."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from daemon import paths, versions
from daemon.hosts import HOSTS
from daemon.ingest import counts, scan
from store import erase, fire_events, log
from store.database import Store
from store.format import SUMMARY

_SETTLED = "settled"


class Settled(NamedTuple):
    basis: str
    naming: str
    """The digest of the settings that exclude."""
    head: int
    files: dict[str, str]
    """Whatever was read besides transcripts, with the stamps from before the reading."""
    until: int
    """When time alone gives it something to do."""


def basis(environment: Mapping[str, str]) -> str:
    """The code, the settings and the hosts' folders. Take it before loading the settings."""
    roots = [os.fspath(host.root(environment)) for host in HOSTS.values()]
    return ascii((versions.of_installation(), versions.stamp(paths.settings_file()), roots))


def save(store: Store, settled: Settled | None) -> None:
    with store.transaction():
        store.set_note(_SETTLED, settled)


def _last(store: Store) -> Settled | None:
    noted = store.note(_SETTLED)
    return Settled(*noted) if noted and len(noted) == len(Settled._fields) else None


def confirm(store: Store, environment: Mapping[str, str], found: scan.Scan | None = None) -> bool:
    """If nothing has changed, note that the store is current."""
    last = _last(store)
    if not last or last.head != log.head(store) or counts.now() >= last.until or last.basis != basis(environment):
        return False
    if erase.is_unscrubbed(store) or any(fire_events.live_folder(store.path).glob("*.fires")):
        return False
    if any(versions.stamp(path) != stamp for path, stamp in last.files.items()):
        return False
    found = found or scan.scan(store, environment, last.naming)
    if found.changed or found.gone or found.unreadable != store.note(SUMMARY)["unreadable_hosts"]:
        return False
    if last.head != log.head(store):  # the service read something during the scan
        return False
    counts.amend(store, synced_at=counts.now(), mined_at=counts.now())
    return True


def is_rulebook_newer(store: Store) -> bool:
    """Whether the log has gained anything but sessions since."""
    query = "SELECT 1 FROM events WHERE seq > ? AND kind NOT IN ('step', 'grew', 'located')"
    return not (last := _last(store)) or bool(store.value(query, last.head))
