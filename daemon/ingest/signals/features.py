"""A turn as hashed features. Training and scoring both use this, so a change here calls for new weights."""

import re
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple
from zlib import crc32

from daemon.ingest.signals.pasted import own_words
from daemon.ingest.signals.scenes import Scene
from daemon.ingest.signals.words import kinds, tokens
from store.steps import Edit, Interrupt, Reply, Run

_TURN, _OWN_WORDS, _REPLY = 2000, 600, 120  # characters read
_OPENING = 8  # tokens
_NEAR = 12  # steps

_COMPLAINTS = {
    *("no", "halt", "doubt", "but", "forbid", "instead", "undo", "wrong"),
    *("odd", "still", "broken", "blame", "told", "why", "challenge", "cross"),
}
_STANDARDS = {"lasting", "always", "each time", "remember", "custom", "norm", "prefer"}
_UNDO = re.compile(r"git (?:revert|restore|reset|checkout (?:HEAD )?--)")
_INSTRUCTIONS = ("CLAUDE.md", "AGENTS.md", "MEMORY.md", ".cursorrules", ".mdc")
_PASTED = {"failure": ("fail", "error", "panic", "fatal", "exception"), "review": ("severity", "medium", "should")}


class Features(NamedTuple):
    words: set[int]
    phrases: set[int]
    facts: set[int]

    def scales(self) -> tuple[float, float, float]:
        """Words share their weight, so that a long text says no more than a short one."""
        return (len(self.words) + 24) ** -0.5, 1.0, 1.0

    def is_worded_as_a_rule(self) -> bool:
        return not self.phrases.isdisjoint(_hashed([*_STANDARDS, "forbid"]))


def of_turn(scene: Scene) -> Features:
    return of_text(scene.said.text, [*_before(scene), *_after(scene)])


def of_text(text: str, context: Iterable[str] = ()) -> Features:
    text = _ends(text, _TURN)
    own = own_words(text)
    words = tokens(_ends(own, _OWN_WORDS))
    return Features(_grams(words), _hashed(_phrases(words)), _hashed([*_shape(text, own, words), *context]))


def _ends(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit * 2 // 3]}\n{text[-limit // 3 :]}"


def _hashed(names: Iterable[str]) -> set[int]:
    return set(map(crc32, map(str.encode, names)))


def _grams(words: list[str]) -> set[int]:
    """Single words and pairs. A word's hash seeds that of the pair it starts."""
    encoded = f"^ {' '.join(words)}".encode().split()
    singles = list(map(crc32, encoded, repeat(1)))
    return {*singles[1:], *map(crc32, encoded[1:], singles)}


def _phrases(words: list[str]) -> list[str]:
    found = _meant(words)
    early = _meant(words[:_OPENING]) if found and len(words) > _OPENING else found
    counts = range(min(len(_COMPLAINTS.intersection(found)), 4))
    lasting = ["some standard"] if _STANDARDS.intersection(found) else []
    return [*found, *lasting, *[f"early {kind}" for kind in early], *[f"complaints {count}" for count in counts]]


def _meant(words: list[str]) -> list[str]:
    """The "no" of "no worries" denies nothing."""
    found = kinds("person", words)
    return [kind for kind in found if kind not in ("negation", "forbid")] if "polite no" in found else found


def _shape(text: str, own: str, words: list[str]) -> Iterator[str]:
    yield f"length {len(words).bit_length()}"
    yield f"opens {' '.join(words[:1])}"
    if "?" in words:
        yield "question"
    if len(words) > 25 and own.endswith(".") and {"i", "we", "you", "?"}.isdisjoint(words):
        yield "impersonal"  # most often a reviewer's comment, pasted as it stood
    if "[Image" in text:
        yield "image"
    if '"' in own or "<-" in own:
        yield "quotes"
    if len(text) - len(own) > 60:
        yield "pasted"
        lowered = text.lower()
        yield from (f"pasted {kind}" for kind, signs in _PASTED.items() if any(sign in lowered for sign in signs))


def _before(scene: Scene) -> Iterator[str]:
    if scene.said.via != "prompt":
        yield f"via {scene.said.via}"
    if not scene.before:
        yield "follows a turn" if scene.previous else "opens the session"
        return
    if not scene.previous:
        yield "first turn"
    for entry in scene.before[-3:]:
        if type(entry.step) is Interrupt:
            yield "interrupted"
        elif entry.result and entry.result.status != "ok":
            yield f"call {entry.result.status}"
    last = scene.before[-1]
    yield f"after {type(last.step).__name__}"
    yield f"pause {(max(scene.entry.at - last.at, 0) // 10_000).bit_length() // 2}"
    if any(type(entry.step) is Edit for entry in scene.before):
        yield "after edits"
    if type(last.step) is Reply:
        ending = tokens(last.step.text[-_REPLY:])
        yield from (f"after {kind}" for kind in kinds("agent", ending))
        if "?" in ending:
            yield "after a question"


def _after(scene: Scene) -> Iterator[str]:
    if reply := next((entry.step.text for entry in scene.after[:_NEAR] if type(entry.step) is Reply), ""):
        answer = tokens(reply[:_REPLY])
        yield from (f"answer {kind}" for kind in kinds("agent", answer))
        yield from (f"answer opens {' '.join(answer[:size])}" for size in (1, 2, 3))
    edited = {entry.step.path for entry in scene.before if type(entry.step) is Edit}
    for entry in scene.after[:_NEAR]:
        step = entry.step
        if type(step) is Edit:
            yield "edits again" if step.path in edited else "edits"
            if step.path.endswith(_INSTRUCTIONS) or "/memory/" in step.path:
                yield "edits instructions"
        elif type(step) is Run and _UNDO.search(step.command, 0, 200):
            yield "undoes"
