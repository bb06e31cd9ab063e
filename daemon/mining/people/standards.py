"""Standards that the person stated. Once is enough, and the latest statement wins."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from msgspec import Struct

from daemon.ingest.history import SessionRow
from daemon.mining import lexicon
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import drafts, edits, notes, readings, speech
from daemon.mining.people.readings import Reading, Said

_PERMITS = r"\b(?:you (?:can|may)|(?:fine|ok|okay|allowed|free) to|(?:is|are) (?:fine|ok|okay|allowed))\b"
_NO_ORDER = r"[?？]\W*$|\b(?:might|maybe|perhaps|wonder|never mind|users?|customers?|i will|i['’]ll|we will|we['’]ll)\b"
_CUES = f"{notes.LASTING}|{readings.CUES}|{edits.CUES}"
_NOT_HERE = r"\bwe (?:don['’]?t|do not) use \S+ here\b"
_READERS = (
    readings.attribution,
    edits.choice,
    edits.frozen_file,
    edits.banned_character,
    readings.other_tool,
    readings.banned_command,
    notes.read,
)

Key = tuple[str, str]


class Noted(Struct, array_like=True):
    banned: str
    blessed: list[str]
    body: drafts.Body | None
    detail: str
    needs: int
    quote: str


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for turn in speech.turns(scene):
        for sentence in () if turn.brief else speech.saying(_CUES, turn):
            if speech.says(_NO_ORDER, sentence):
                continue
            lasting = speech.says(notes.LASTING, sentence)
            passing = speech.says(speech.FOR_NOW, sentence) and not (lasting or speech.says(_NOT_HERE, sentence))
            for reading in () if passing else _read(Said(scene, turn.at, sentence, lasting)):
                yield turn.at, Noted(*reading, sentence)


def _read(said: Said) -> list[Reading]:
    if speech.says(_PERMITS, said.sentence) and not speech.says(lexicon.FORBIDS, said.sentence):
        return (
            [Reading("", lexicon.stems(said.sentence), None)] if speech.says(notes.FROM_NOW_ON, said.sentence) else []
        )
    found = readings.compiled(said)
    # The words alone may take a name for a program or a package. The edit that drew them shows better.
    if (shown := edits.banned_text(said)) and not any(reading.catches(shown.detail) for reading in found):
        return [shown]
    if found:
        return found
    return list(islice(filter(None, (reader(said) for reader in _READERS)), 1))


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Check]:
    standing: dict[Key, list[Clue[Noted]]] = defaultdict(list)
    overruled: dict[Key, list[Clue[Noted]]] = defaultdict(list)
    blessed_by: dict[Key, Key] = {}
    for clue in reversed(clues):
        repo, noted = clue.session.repo, clue.data
        key = (repo, noted.body["title"] if noted.body else "")
        if winner := blessed_by.get((repo, noted.banned)):
            overruled[winner].append(clue)
        elif noted.body or not noted.banned:  # a passing choice overrules no standard
            standing[key].append(clue)
            for word in noted.blessed:
                blessed_by.setdefault((repo, word), key)
    for key, group in standing.items():
        if body := group[0].data.body:
            yield from drafts.candidate(
                "standard",
                ":".join(key),
                body,
                group[::-1],
                needs=min(clue.data.needs for clue in group),
                origin="asserted",
                overruled=overruled[key][::-1],
            )
