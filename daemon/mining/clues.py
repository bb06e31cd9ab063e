"""The projection of what each miner noted in each session."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import Any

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


def propose(store: Store, sessions: Mapping[int, SessionRow]) -> Iterator[Check | Habit]:
    decoders = {name: msgspec.msgpack.Decoder(miner.Noted).decode for name, miner in _miners().items()}
    clues: dict[str, list[Clue[Any]]] = defaultdict(list)
    query = "SELECT session, miner, step, at, data FROM clues ORDER BY at, session, number"
    for session, name, step, at, data in store.execute(query):
        if session in sessions:
            clues[name].append(Clue(sessions[session], step, at, decoders[name](data)))
    for name, miner in _miners().items():
        yield from miner.propose(clues[name], sessions)
