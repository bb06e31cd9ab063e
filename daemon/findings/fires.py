"""The stored fires of every candidate, proposed and active rule, each with its cost.

Probes are added in generations, and each session notes the last one that it was replayed with. So a grown session
gets every probe, and any other only the new ones.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import msgspec

from daemon import progress, versions
from daemon.findings import probes
from daemon.findings.probes import Job, Probe, Replayed
from daemon.ingest.history import SessionRow
from daemon.rulebook import commands, parcels
from daemon.workers import Workers
from store import derive
from store.database import Store, as_json
from store.projections import Projection

_BY_SESSION = ("fires", "kept", "resisted")


class FireRow(NamedTuple):
    session: int
    probe: int
    step: int
    at: int
    detail: str
    failure: str
    worked: bool
    rejected: bool
    undo: str
    quote: str
    quoted_at: int
    agreed: bool

    @property
    def bit(self) -> bool:
        return bool(self.failure or self.rejected or self.undo or self.quote)


class Fires(NamedTuple):
    """By probe."""

    rows: dict[int, list[FireRow]]
    """Oldest first."""
    kept: dict[int, set[int]]
    """The sessions that demonstrably did it right."""
    resisted: dict[int, set[int]]
    """Those in which the person refused the very command that it requires."""


class Stale(NamedTuple):
    session: int
    repo: str
    generation: int
    changed: int
    """As it was before the replay, during which the service may read more of the session."""


def projection(wrappers: tuple[str, ...]) -> Projection:
    tables = {
        "chosen": "(version TEXT NOT NULL)",
        "probes": "(probe INTEGER PRIMARY KEY, generation INTEGER NOT NULL, body BLOB NOT NULL)",
        "replayed": """(
            session INTEGER PRIMARY KEY, changed INTEGER NOT NULL, repo TEXT NOT NULL, generation INTEGER NOT NULL
        )""",
        "fires": """(
            session INTEGER, probe INTEGER, step INTEGER, at INTEGER NOT NULL, detail TEXT NOT NULL,
            failure TEXT NOT NULL, worked INTEGER NOT NULL, rejected INTEGER NOT NULL, undo TEXT NOT NULL,
            quote TEXT NOT NULL, quoted_at INTEGER NOT NULL, agreed INTEGER NOT NULL, PRIMARY KEY (session, probe, step)
        )""",
        "kept": "(session INTEGER, probe INTEGER, times INTEGER NOT NULL, PRIMARY KEY (session, probe)) WITHOUT ROWID",
        "resisted": "(session INTEGER, probe INTEGER, PRIMARY KEY (session, probe)) WITHOUT ROWID",
    }
    code = versions.of_code("engine", "ingest/signals", "rulebook/replay", "findings/cost", "findings/probes")
    return Projection("fires", f"{code} {wrappers}", tables)


def is_chosen(store: Store, version: str) -> bool:
    return bool(store.value("SELECT version FROM chosen") == version)


def choose(store: Store, wanted: Iterable[Probe], version: str) -> None:
    """Make these the probes that are kept current. `version` names the rules that they came from."""
    by_key = {probe.key: probe for probe in wanted}
    known = {key for (key,) in store.execute("SELECT probe FROM probes")}
    query = "SELECT max(generation) FROM (SELECT generation FROM probes UNION ALL SELECT generation FROM replayed)"
    generation = (store.value(query) or 0) + 1
    new = [(key, generation, msgspec.msgpack.encode(probe)) for key, probe in by_key.items() if key not in known]
    with store.transaction():
        if dropped := known - by_key.keys():
            for table in ("probes", *_BY_SESSION):
                store.execute(f"DELETE FROM {table} WHERE probe IN (SELECT value FROM json_each(?))", as_json(dropped))
        store.execute_many("INSERT INTO probes VALUES (?, ?, ?)", new)
        store.execute("INSERT OR REPLACE INTO chosen (rowid, version) VALUES (1, ?)", version)


def stale(store: Store) -> list[Stale]:
    query = """
        SELECT session, repos.repo,
            iif(replayed.changed = sessions.changed AND replayed.repo = repos.repo, generation, 0) AS seen,
            sessions.changed
        FROM sessions JOIN repos USING (session) LEFT JOIN replayed USING (session)
        WHERE seen < (SELECT max(generation) FROM probes) ORDER BY repos.repo, seen
    """
    return [Stale(*row) for row in store.execute(query)]


def catch_up(store: Store, workers: Workers, wrappers: tuple[str, ...], work: list[Stale]) -> Iterator[int]:
    """Yields counts of sessions, as progress."""
    decode = msgspec.msgpack.Decoder(Probe).decode
    rows = store.execute("SELECT generation, body FROM probes ORDER BY probe") if work else ()
    known = [(generation, decode(body)) for generation, body in rows]
    plan: dict[bytes, list[tuple[int, str]]] = defaultdict(list)
    chosen: dict[tuple[str, int], bytes] = {}
    for session, repo, seen, _ in work:
        if (repo, seen) not in chosen:
            chosen[repo, seen] = _in_repo([probe for generation, probe in known if generation > seen], repo)
        plan[chosen[repo, seen]].append((session, repo))
    newest, by_session = max((generation for generation, _ in known), default=0), {s.session: s for s in work}
    for answers in _replay(store, workers, wrappers, plan):
        with store.transaction():
            for answer in answers:
                _save(store, answer, newest, by_session[answer.session])
        yield len(answers)


def _in_repo(some: list[Probe], repo: str) -> bytes:
    chosen = [probe for probe in some if probe.applies_in(repo)]
    return msgspec.msgpack.encode(chosen) if chosen else b""


def _replay(
    store: Store, workers: Workers, wrappers: tuple[str, ...], plan: dict[bytes, list[tuple[int, str]]]
) -> Iterator[list[Replayed]]:
    concerned = {encoded: _concerned(store, encoded, members) for encoded, members in plan.items()}
    if untouched := [key for encoded, members in plan.items() for key, _ in members if key not in concerned[encoded]]:
        yield [Replayed(session, [], [], []) for session in untouched]

    def jobs() -> Iterator[Job]:
        for encoded, repos in concerned.items():
            for parcel in parcels.of(store, repos):
                yield Job(encoded, wrappers, parcel, _corrections(store, parcel.repos))

    yield from workers.map(probes.run, jobs(), heavy=sum(map(len, concerned.values())) > derive.SESSIONS_FOR_WORKERS)


def _concerned(store: Store, encoded: bytes, members: list[tuple[int, str]]) -> dict[int, str]:
    some = msgspec.msgpack.decode(encoded, type=list[Probe]) if encoded else []
    if not all("matcher" in probe.check for probe in some):  # an ordering is also kept or resisted where it never fires
        return dict(members)
    keys = commands.concerning(store, (probe.rule() for probe in some), {key for key, _ in members})
    return {key: repo for key, repo in members if key in keys}


def _corrections(store: Store, keys: Iterable[int]) -> set[int]:
    query = "SELECT step FROM turns WHERE correction AND session IN (SELECT value FROM json_each(?))"
    return {step for (step,) in store.execute(query, as_json(keys))}


def _save(store: Store, answer: Replayed, generation: int, was: Stale) -> None:
    for table in () if was.generation else _BY_SESSION:
        store.execute(f"DELETE FROM {table} WHERE session = ?", answer.session)
    store.execute_many(f"INSERT OR REPLACE INTO fires VALUES ({', '.join('?' * len(FireRow._fields))})", answer.fires)
    store.execute_many("INSERT OR REPLACE INTO kept VALUES (?, ?, ?)", answer.kept)
    store.execute_many("INSERT OR REPLACE INTO resisted VALUES (?, ?)", answer.resisted)
    store.execute("INSERT OR REPLACE INTO replayed VALUES (?, ?, ?, ?)", was.session, was.changed, was.repo, generation)


def in_sessions(store: Store, rows: list[SessionRow], extra: list[Probe], wrappers: tuple[str, ...]) -> Fires:
    """What is stored, and the fires of any extra probes, which are replayed now and not kept."""
    among = "WHERE session IN (SELECT value FROM json_each(?))"
    keys = as_json(row.key for row in rows)
    fired, kept, resisted = (store.execute(f"SELECT * FROM {table} {among}", keys).fetchall() for table in _BY_SESSION)
    known = {key for (key,) in store.execute("SELECT probe FROM probes")}
    if extra := [probe for probe in extra if probe.key not in known]:
        plan: dict[bytes, list[tuple[int, str]]] = defaultdict(list)
        chosen = {repo: _in_repo(extra, repo) for repo in {row.repo for row in rows}}
        for row in rows:
            plan[chosen[row.repo]].append((row.key, row.repo))
        with Workers() as workers:
            batches = progress.counted("replay", _replay(store, workers, wrappers, plan), len(rows), len)
            for answer in chain.from_iterable(batches):
                fired += answer.fires
                kept += answer.kept
                resisted += answer.resisted
    found = Fires(defaultdict(list), defaultdict(set), defaultdict(set))
    for fire in sorted(map(FireRow._make, fired), key=lambda fire: (fire.at, fire.session, fire.step)):
        found.rows[fire.probe].append(fire)
    for session, probe, _ in kept:
        found.kept[probe].add(session)
    for session, probe in resisted:
        found.resisted[probe].add(session)
    return found


def counts(store: Store, session: int) -> dict[str, int]:
    return dict(
        store.execute("SELECT 'fires ' || probe, count(*) FROM fires WHERE session = ? GROUP BY probe", session)
    )
