"""The projection of what each miner noted in each session."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, partial

import msgspec

from daemon import versions
from daemon.engine import programs
from daemon.ingest.history import SessionRow
from daemon.mining.check import Check, Habit
from daemon.mining.miner import Clue, Miner, Scene
from store.database import Store
from store.derive import Derivation, Tables
from store.events import encode
from store.sessions import Session


@cache
def _miners() -> dict[str, Miner]:
    # Imported here, since a catch-up with nothing new needs none of them.
    from daemon.mining import people, repairs
    from daemon.mining.habits import requests, workflows

    return {"repairs": repairs, **people.MINERS, "requests": requests, "workflows": workflows}


_wrappers = cache(programs.wrappers)


def _derive(wrappers: tuple[str, ...], session: Session) -> Tables:
    scene = Scene(session, _wrappers(wrappers))
    noted = [
        (name, entry.key, entry.at, encode(data))
        for name, miner in _miners().items()
        for index, data in miner.observe(scene)
        if (entry := session.entries[index]).own
    ]
    return {"clues": [(number, *row) for number, row in enumerate(noted)]}


def projection(wrappers: tuple[str, ...]) -> Derivation:
    table = """(
        session INTEGER, number INTEGER, miner TEXT NOT NULL, step INTEGER NOT NULL, at INTEGER NOT NULL,
        data BLOB NOT NULL, PRIMARY KEY (session, number)
    )"""
    return Derivation("clues", f"{version()} {wrappers}", {"clues": table}, partial(_derive, wrappers))


def version() -> str:
    return versions.of_code("engine", "ingest/signals", "mining")


def as_mined(rows: list[SessionRow]) -> dict[int, SessionRow]:
    """Without what changes as a session grows, so that a miner whose clues are the same has the same input."""
    return {
        row.key: SessionRow(*row[:4], "", "", row.started, 0, 0, min(row.turns, 1), 0, 0, row.title)
        for row in sorted(rows)
    }


def by_miner(store: Store) -> dict[str, bytes]:
    """Each miner's clues, packed."""
    found: dict[str, list[object]] = defaultdict(list)
    for row in store.execute("SELECT miner, at, session, number, step, data FROM clues ORDER BY session, number"):
        found[row[0]].append(row[1:])
    return {name: msgspec.msgpack.encode(rows) for name, rows in found.items()}


def propose(name: str, packed: bytes, sessions: Mapping[int, SessionRow]) -> Iterable[Check | Habit]:
    decode = msgspec.msgpack.Decoder((miner := _miners()[name]).Noted).decode
    rows = sorted(msgspec.msgpack.decode(packed, type=list[tuple[int, int, int, int, bytes]]))
    clues = [Clue(sessions[key], step, at, decode(data)) for at, key, _, step, data in rows if key in sessions]
    return miner.propose(clues, sessions)
