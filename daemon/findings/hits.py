"""Where rules fired in the past: from the stored replay if it covers them, else by a backtest."""

import msgspec

from daemon.engine.schema import Rule
from daemon.findings import fires
from daemon.findings.probes import Probe
from daemon.ingest.history import SessionRow
from daemon.rulebook.backtest import Hit, Hits, backtest
from store.database import Store


def of(store: Store, rules: dict[str, Rule], wrappers: tuple[str, ...], rows: list[SessionRow]) -> Hits:
    current = [] if fires.stale(store) else store.execute("SELECT probe, body FROM probes")
    stored = {key: msgspec.msgpack.decode(body, type=Probe) for key, body in current}
    found: Hits = {}
    unknown = {}
    for id, rule in rules.items():
        wanted = Probe.of(rule)
        if (key := next((key for key, probe in stored.items() if _covers(probe, wanted)), None)) is None:
            unknown[id] = rule
        else:
            found[id] = _stored(store, id, key, {row.key for row in rows if wanted.applies_in(row.repo)})
    return found | backtest(store, unknown, wrappers, rows) if unknown else found


def _covers(stored: Probe, wanted: Probe) -> bool:
    """A built-in check is replayed in every repository, and offered for some."""
    everywhere = {name: value for name, value in wanted.check.items() if name != "scope_repos"}
    return not stored.only_counted and stored.check in (wanted.check, everywhere)


def _stored(store: Store, id: str, probe: int, sessions: set[int]) -> list[Hit]:
    query = "SELECT session, at, detail, step FROM fires WHERE probe = ? ORDER BY at DESC, session DESC, step DESC"
    return [Hit(id, *row) for row in store.execute(query, probe) if row[0] in sessions]
