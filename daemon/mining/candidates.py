"""What mining found, stored by source, so that only a source whose input changed is mined again."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import Any

import msgspec
from pydantic import BaseModel

from daemon.engine.schema import Rule
from daemon.ingest import history
from daemon.mining import catalogue, clues
from daemon.mining.check import Check, Declaration, Habit, Prescription
from daemon.mining.documents import Document, without_exports
from store import snapshots
from store.database import Store
from store.events import digest, encode
from store.projections import Projection


@dataclass
class Mined:
    checks: list[Check] = field(default_factory=list)
    left: list[Declaration] = field(default_factory=list)
    """Directives that could not become checks."""
    habits: list[Habit] = field(default_factory=list)
    unreadable: list[tuple[str | None, str]] = field(default_factory=list)
    """Each instruction file that could not be read: its repository, and why."""
    prescribed: list[Prescription] = field(default_factory=list)

    def __add__(self, other: "Mined") -> "Mined":
        return Mined(*(ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


def projection(wrappers: tuple[str, ...]) -> Projection:
    table = "(source TEXT PRIMARY KEY, input INTEGER NOT NULL, found BLOB NOT NULL)"
    return Projection("mined", f"{clues.version()} {wrappers}", {"mined": table})


def mine(store: Store, readings: tuple[object, Callable[[], Mined]]) -> int:
    """Returns how many sources had to be mined. `readings` is the input and miner of one that builds on the others."""
    rows = history.everything(store)
    # By repository, or working in two by turns would compile their instructions again each time.
    roots = sorted(dict.fromkeys((row.repo, row.root) for row in rows), key=itemgetter(0))
    sources: dict[str, tuple[object, Callable[[], Mined]]] = {
        "catalogue": (None, lambda: Mined(catalogue.checks())),
        "declared": ((snapshots.version(store), roots), lambda: _declared(store, roots)),
    }
    seen = digest(encode(sessions := clues.as_mined(rows)))
    for name, packed in clues.by_miner(store).items():
        sources[f"sessions: {name}"] = (seen, packed), partial(_observed, name, packed, sessions)
    # The service may have read steps whose clues are still to come.
    changed = store.value("SELECT position FROM projections WHERE name = 'clues'")
    others = changed, rows, [input for input, _ in sources.values()]
    sources["with readings"] = (readings[0] and (readings[0], others), readings[1])
    known = dict(store.execute("SELECT source, input FROM mined"))
    inputs = {source: digest(encode(input)) for source, (input, _) in sources.items()}
    stale = [source for source in sources if known.get(source) != inputs[source]]
    for source in known.keys() - sources.keys():
        store.execute("DELETE FROM mined WHERE source = ?", source)
    for source in stale:
        found = msgspec.msgpack.encode(sources[source][1](), enc_hook=_dump)
        with store.transaction():
            store.execute("INSERT OR REPLACE INTO mined VALUES (?, ?, ?)", source, inputs[source], found)
    return len(stale)


def version(store: Store) -> str:
    """New code finds other candidates in the same input."""
    return f"{clues.version()} {store.execute('SELECT input FROM mined ORDER BY source').fetchall()}"


def everything(store: Store) -> Mined:
    return sum((_decode(found) for (found,) in store.execute("SELECT found FROM mined ORDER BY source")), Mined())


def stored(store: Store) -> list[Check]:
    return everything(store).checks


def compiled(documents: Iterable[Document]) -> Mined:
    return sum(map(_compiled, documents), Mined())


def _compiled(document: Document) -> Mined:
    from daemon.mining import declared

    try:
        found = declared.compile(without_exports(document))
    except Exception as error:  # a fault of ours with one file must not stop the report
        why = f"Our compiler failed on it with {type(error).__name__}."
        return Mined(left=[Declaration(document.repo, document.path, "", "The whole file.", why_not=why)])
    return Mined(found.checks, found.left, prescribed=found.prescribed)


def _declared(store: Store, roots: list[tuple[str, str]]) -> Mined:
    mined = Mined()
    if not snapshots.latest(store):
        return mined
    from daemon.mining.habits.requests import words
    from daemon.mining.instructions import sources

    for repo, files in sources.by_repo(store, roots).items():
        mined += compiled(sources.documents(repo, files))
        mined.habits += [Habit("skill", repo or "", f.text, (), words(f.text)) for f in files if f.role == "skill"]
        mined.unreadable += [(repo, f"{f.path} {f.error}.") for f in files if f.error and f.role == "instructions"]
    return mined


def _observed(miner: str, packed: bytes, sessions: dict[int, history.SessionRow]) -> Mined:
    found = list(clues.propose(miner, packed, sessions))
    return Mined([f for f in found if isinstance(f, Check)], habits=[f for f in found if isinstance(f, Habit)])


def _dump(model: BaseModel) -> Any:
    return model.body() if isinstance(model, Rule) else model.model_dump(exclude_defaults=True)


_decode = msgspec.msgpack.Decoder(Mined, dec_hook=lambda model, body: model.model_validate(body)).decode
