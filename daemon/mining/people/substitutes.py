"""The person answers a command with another to use in its place, and the agent runs that."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from daemon.ingest.history import SessionRow
from daemon.mining import lexicon
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import bodies, drafts, nearby, speech

_INSTEAD = (
    r"\b(?:use|using|instead|via|through|nutze|verwende|utilise|usa|inside|in (?:the )?(?:docker|container|venv))\b"
    r"|用|使|사용|써|использ|\A\W*(?:no\W+)?\w+\W*\z"  # or the tool's name alone
)


class Noted(Struct, array_like=True):
    old: str
    new: str
    detail: str
    repair: str
    quote: str


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for turn in speech.turns(scene):
        for sentence in () if turn.brief or not turn.at else speech.saying(_INSTEAD, turn):
            if not speech.says(speech.FOR_NOW, sentence) and (noted := _substitution(scene, turn, sentence)):
                yield turn.at, noted
                break


def _substitution(scene: Scene, turn: speech.Turn, sentence: str) -> Noted | None:
    said = set(lexicon.stems(sentence)) - {"use", "run"}
    for new in nearby.calls_naming(scene, nearby.answer(scene, turn.at), 1, said):
        if new.only_looks or not _is_supplied(new.outer, sentence):
            continue
        earlier = [call for call in nearby.calls(scene, nearby.before(scene, turn.at), 1) if not call.only_looks]
        if len(earlier) == 1 and (old := earlier[0]).outer != new.outer and _do_the_same(old, new, sentence):
            was, now = (call.outer.partition(" ")[0] for call in (old, new))
            pair = (was, now) if bodies.are_rivals(was, now) else (old.outer, new.outer)
            return Noted(*pair, old.shown, new.shown, sentence)
    return None


def _is_supplied(head: str, sentence: str) -> bool:
    program = head.partition(" ")[0]
    return speech.is_named(head, sentence) or (program not in lexicon.FILLER and speech.is_named(program, sentence))


def _do_the_same(old: nearby.Call, new: nearby.Call, sentence: str) -> bool:
    """They share a word, as `pytest` and `make test` do. Otherwise the person only changed the subject."""
    was, now = (
        [word for word in call.command.argvs[0][:6] if len(word) > 2 and word[0].isalpha()] for call in (old, new)
    )
    programs = [call.outer.partition(" ")[0] for call in (old, new)]
    if programs[0] == programs[1]:  # as `cargo nextest` for `cargo test`
        return speech.is_named(new.outer, sentence) and old.outer.split()[-1] in new.outer.split()[-1]
    return bodies.are_rivals(*programs) or any(one in other or other in one for one in was for other in now)


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Check]:
    latest = {(clue.session.repo, frozenset((clue.data.old, clue.data.new))): clue.data.new for clue in clues}
    for key, group in drafts.grouped(clues, lambda noted: f"{noted.old}:{noted.new}").items():
        old, new = group[0].data.old, group[0].data.new
        if latest[group[0].session.repo, frozenset((old, new))] == new:
            yield from drafts.candidate("substitute", key, bodies.replaced(old, new), group, needs=2)
