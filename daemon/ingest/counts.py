"""The counts in the row that `rules status` reads. Write them under the ingest lock."""

import time
from collections.abc import Iterable
from typing import Any, NamedTuple

from daemon.hosts import HOSTS
from store.database import Store, as_json
from store.format import SUMMARY

_FILES_NAMED = 20
_COUNTED = "activity JOIN sessions USING (session) JOIN repos USING (session) WHERE NOT excluded"
_LEFT_OUT = """
    SELECT 1 FROM erased UNION ALL SELECT 1 FROM repos WHERE excluded UNION ALL SELECT 1 FROM sources WHERE path = ''
"""


class Tally(NamedTuple):
    sessions: int
    steps: int
    last_at: int


def save(store: Store, **more: Any) -> None:
    """Count everything afresh. The rest of the row is left alone, since mining writes it under another lock."""
    unreadable_hosts = more.get("unreadable_hosts", (store.note(SUMMARY) or {}).get("unreadable_hosts", {}))
    query = f"SELECT host, repo, count(*), sum(steps), max(ended) FROM {_COUNTED} GROUP BY 1, 2"
    groups = store.execute(query).fetchall()
    flawed = store.execute("""
        SELECT host, path, damaged, iif(gone_at IS NULL, error, '') FROM sources
        WHERE damaged OR error != '' ORDER BY damaged DESC, path
    """).fetchall()
    damaged = [{"path": path, "lines": lines} for _, path, lines, _ in flawed if lines]
    unreadable = [{"path": path, "error": error} for _, path, _, error in flawed if error]
    per_host = {name: sum(count for host, _, count, _, _ in groups if host == name) for name in HOSTS}
    # A host of which nothing could be read is unknown, not empty.
    doubtful = {*unreadable_hosts, *(host for host, _, _, error in flawed if error)}
    lines = sum(file["lines"] for file in damaged)
    expired = "SELECT count(*) FROM erased WHERE reason = 'expired' AND tombstone NOT IN (SELECT session FROM sessions)"
    counted = {
        "unreadable_hosts": unreadable_hosts,
        "sessions": {host: None if host in doubtful and not count else count for host, count in per_host.items()},
        "repos": len({repo for _, repo, *_ in groups}),
        "steps": sum(steps for *_, steps, _ in groups),
        "last_session_at": max((ended for *_, ended in groups), default=None),
        "expired": store.value(expired),
        "left_out": bool(store.value(_LEFT_OUT)),
        "damaged": lines + len(unreadable),
        "damaged_lines": lines,
        "damaged_files": damaged[:_FILES_NAMED],
        "unreadable": len(unreadable),
        "unreadable_files": unreadable[:_FILES_NAMED],
    }
    amend(store, **more | counted, synced_at=now())


def tally(store: Store, sessions: Iterable[int]) -> Tally:
    query = f"SELECT count(*), sum(steps), max(ended) FROM {_COUNTED} AND session IN (SELECT value FROM json_each(?))"
    return Tally(*(value or 0 for value in store.execute(query, as_json(sessions)).fetchone()))


def add(store: Store, before: Tally, after: Tally) -> None:
    """Known sessions grew. This costs the same whatever the size of the history."""
    summary = store.note(SUMMARY)
    last_at = max(summary["last_session_at"] or 0, after.last_at) or None
    amend(store, steps=summary["steps"] + after.steps - before.steps, last_session_at=last_at, synced_at=now())


def amend(store: Store, **facts: Any) -> None:
    with store.transaction():
        store.set_note(SUMMARY, (store.note(SUMMARY) or {}) | facts)


def now() -> int:
    return time.time_ns() // 1_000_000
