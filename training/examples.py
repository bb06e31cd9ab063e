"""Labelled turns: real ones from a corpus of sessions, and the made-up ones in written.toml."""

import hashlib
import json
import re
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from daemon.ingest import history
from daemon.ingest.signals import features
from daemon.ingest.signals.scenes import Scene, scenes_of
from daemon.settings import Settings
from daemon.sync import Sync
from store import sessions
from store.database import open_store
from store.sessions import Entry
from store.steps import Reply, Say

WRITTEN = Path(__file__).with_name("written.toml")


class Example(NamedTuple):
    source: str
    """A project, or for a made-up turn its language."""
    features: features.Features
    correction: bool
    standard: bool


def real(labels_file: Path, corpus: Path) -> list[Example]:
    """A labelled turn that ingest does not find has no features, and so counts as not flagged."""
    labels = json.loads(labels_file.read_bytes())
    said = {project: _said(corpus / project / "home") for project in {label["project"] for label in labels}}
    examples = []
    for label in labels:
        turns = said[label["project"]]
        found = turns.get((label["session"], label["key"])) or turns.get(("", label["key"]))
        found = found or features.Features(set(), set(), set())
        examples.append(Example(label["project"], found, label["correction"], label["standard"]))
    return examples


def _said(home: Path) -> dict[tuple[str, str], features.Features]:
    """By session and key, and by key alone, since a fork's copy may be the one that was kept."""
    found: dict[tuple[str, str], features.Features] = {}
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "rules.db")) as store:
        Sync(store, Settings(), {"HOME": str(home)}).catch_up()
        for row in history.everything(store):
            for scene in scenes_of(sessions.load(store, row.key).entries):
                if scene.entry.own:
                    key = _key(scene.said.text)
                    found.setdefault(("", key), found.setdefault((row.id, key), features.of_turn(scene)))
    return found


def _key(text: str) -> str:
    return hashlib.sha1(re.sub(r"\W+", "", text).lower()[:60].encode()).hexdigest()[:10]


def written(*, held_out: bool) -> Iterator[Example]:
    """Those to train on have words alone. Those held out follow a plain reply, as they would in use."""
    for language, kinds in tomllib.loads(WRITTEN.read_text(encoding="utf-8")).items():
        for kind, lines in kinds.items():
            for text in lines.splitlines():
                if (crc32(text.encode()) % 4 == 0) == held_out:
                    found = features.of_turn(_after_a_reply(text)) if held_out else features.of_text(text)
                    yield Example(language, found, kind in ("correction", "both"), kind in ("standard", "both"))


def _after_a_reply(text: str) -> Scene:
    said, reply = Say("said", text), Entry(Reply("reply", "Here it is."), 1, 0, True)
    return Scene(Entry(said, 2, 30_000, True), said, [reply], [], Say("earlier", "Start."))
