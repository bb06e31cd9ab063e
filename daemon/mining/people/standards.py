"""Standards that the person stated. Once is enough, and the latest statement wins."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from msgspec import Struct

from daemon.ingest.history import SessionRow
from daemon.ingest.signals import states_standard
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import bodies, drafts, readings, speech
from daemon.mining.people.readings import Reading, Said

_FROM_NOW_ON = (
    r"\b(?:from now on|going forward|as a rule|(?:every time|whenever) you|ab jetzt|in zukunft|d.sormais"
    r"|a partir de ahora)\b|^\W*(?:\w+,? )?(?:in (?:the )?future|next time)\b|以后|今后|今後|これから"
)
_ALWAYS = r"(?:always|never|immer|niemals|toujours|jamais|siempre|nunca)"
_LASTING = rf"{_FROM_NOW_ON}|\b(?:{_ALWAYS}|ever|everywhere)\b|总是|永远|必ず|常に|絶対"
_ORDERS_ALWAYS = (
    r"(?:^\W*(?:(?:ok|and|also|but|so|no|please|remember(?: to)?)\W+)*|\byou (?:should|must|need to) )"
    rf"{_ALWAYS} (?:ever )?(?:use|run|ask|commit|push|test|write|add|check|create|prefer|follow|read|put|keep|make sure"
    r"|edit|touch|update|open|branch|rebase|merge|delete|reply|answer|tell|mock|hard-?code|include|install|deploy)\b"
)
_PERMITS = r"\b(?:you (?:can|may)|(?:fine|ok|okay|allowed|free) to|(?:is|are) (?:fine|ok|okay|allowed))\b"
_NO_ORDER = r"[?？]\W*$|\b(?:might|maybe|perhaps|wonder|never mind|users?|customers?|i will|i['’]ll|we will|we['’]ll)\b"
_POINTS = r"\b(?:do|does|doing|happen\w*|repeat\w*|like|break) (?:this|that|it)\b|\b(?:this|that|it) (?:again|never)\b"
_MARKERS = frozenset(
    speech.stems("always never ever not don dont stop from going forward future rule next time every whenever")
)
_READERS = (readings.choice, readings.frozen_file, readings.other_tool, readings.banned_text, readings.banned_command)

Key = tuple[str, str]


class Noted(Struct, array_like=True):
    banned: str
    blessed: list[str]
    body: drafts.Body | None
    detail: str
    quote: str


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for turn in speech.turns(scene):
        for sentence in () if turn.brief else speech.saying(f"{_LASTING}|{readings.CUES}", turn):
            if speech.says(_NO_ORDER, sentence):
                continue
            lasting = speech.says(_LASTING, sentence)
            passing = speech.says(speech.FOR_NOW, sentence) and not lasting
            for reading in () if passing else _read(Said(scene, turn.at, sentence, lasting)):
                yield turn.at, Noted(*reading, sentence)


def _read(said: Said) -> list[Reading]:
    if speech.says(_PERMITS, said.sentence) and not speech.says(speech.FORBIDS, said.sentence):
        return [Reading("", speech.stems(said.sentence), None)] if speech.says(_FROM_NOW_ON, said.sentence) else []
    if found := readings.compiled(said):
        return found
    return list(islice(filter(None, (reader(said) for reader in (*_READERS, _note))), 1))


def _note(said: Said) -> Reading | None:
    """Only an order to the agent that makes sense away from its session."""
    sentence = said.sentence
    ordered = speech.says(_ORDERS_ALWAYS, sentence) or (
        speech.says(_FROM_NOW_ON, sentence) and states_standard(sentence)
    )
    subject = " ".join(sorted(set(speech.stems(sentence)) - _MARKERS))
    if not (ordered and subject) or speech.says(_POINTS, sentence):
        return None
    doing, omitting = subject, f"not {subject}"
    banned, blessed = (doing, omitting) if speech.says(speech.FORBIDS, sentence) else (omitting, doing)
    return Reading(banned, [blessed], bodies.note(sentence))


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
                needs=1,
                origin="asserted",
                overruled=overruled[key][::-1],
            )
