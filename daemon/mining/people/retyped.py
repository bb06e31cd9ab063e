"""An instruction that the person adds to their requests again and again. The request itself is no standard."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from zlib import crc32

from msgspec import Struct

from daemon.ingest.history import SessionRow
from daemon.mining import lexicon
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import bodies, drafts, speech

# Steps of ordinary work. A clause made only of these asks for the next one.
_ROUTINE = frozenset(
    lexicon.stems(
        "commit push pr pull request open create raise launch merge rebase branch main fix run test lint build check"
        " review look take see show tell give know change implement continue proceed keep going start try work done"
        " finish address comment issue error fail plan read find explain think good great nice right ahead one"
        " wait no not don need want like code file thing everything ship out about still seem sound actually maybe"
        " latest back"
    )
)
_SYNONYMS = frozenset(lexicon.stems("open create raise launch"))
_NOT_AN_INSTRUCTION = (
    r"^\W*(?:i|it|that|this|there|is|are|was|does|did|what|why|how|where|which|who|hey|hi|hello|thanks?|if|when)\b"
    r"|[:/@=<>]\S|\d|: "
)
# The files that go with a change are the business of `companions`.
_UPDATES = r"\b(?:update|bump|regenerate)\b"
_MAX_STEMS = 6
_MAX_TURN = 600
_MIN_SHARE = 0.03


class Noted(Struct, array_like=True):
    stems: str
    quote: str
    extra: bool
    """It is not the request that the turn opens with."""
    turn: int
    """A hash of the turn, so that a saved prompt counts once."""


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for turn in speech.turns(scene):
        if len(turn.text) > _MAX_TURN:
            continue
        clauses = [clause.strip() for sentence in turn.sentences for clause in speech.CLAUSE_END.split(sentence)]
        meant = [(clause, stems) for clause in clauses if (stems := [s for s in lexicon.stems(clause) if len(s) > 1])]
        for number, (clause, stems) in enumerate(meant):
            fits = (
                (len(meant) > 1 or speech.forbidden(clause))
                and 1 < len(stems) <= _MAX_STEMS
                and not _ROUTINE.issuperset(stems)
            )
            if fits and not speech.says(f"{_NOT_AN_INSTRUCTION}|{_UPDATES}|{speech.FOR_NOW}", clause):
                key = " ".join(sorted(set(stems) - _SYNONYMS))
                extra = number > 0 or bool(speech.forbidden(clause))
                yield turn.at, Noted(key, clause, extra, crc32(turn.words.encode()))


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Check]:
    in_repo = Counter(session.repo for session in sessions.values())
    usual = {
        key: group
        for key, group in drafts.grouped(clues, lambda noted: noted.stems).items()
        if len({clue.data.turn for clue in group}) >= drafts.ENOUGH
        and drafts.sessions_of(group) >= max(drafts.ENOUGH, _MIN_SHARE * in_repo[group[0].session.repo])
    }
    for key, groups in _typed_together(usual).items():
        sayings = [drafts.as_sentence(drafts.commonest(clue.data.quote for clue in group)) for group in groups]
        title = "; ".join([sayings[0], *(saying[0].lower() + saying[1:] for saying in sayings[1:])]).replace(".;", ";")
        body = bodies.note(title) | {
            "statement": " ".join(sayings),
            "did": f'had to be told "{title.rstrip(".")}"',
            "quote_rx": drafts.any_of(saying.rstrip(".") for saying in sayings),
        }
        seen = sorted((clue for group in groups for clue in group), key=lambda clue: clue.at)
        yield from drafts.candidate("retyped", key, body, seen)


def _is_extra(group: list[Clue[Noted]]) -> bool:
    return 2 * sum(clue.data.extra for clue in group) > len(group)


def _typed_together(usual: dict[str, list[Clue[Noted]]]) -> dict[str, list[list[Clue[Noted]]]]:
    """A clause that mostly comes in the same turns as another joins its note, and then it may be the opening one."""
    notes: dict[str, list[list[Clue[Noted]]]] = {}
    note_at: dict[int, str] = {}
    for key, group in sorted(usual.items(), key=lambda item: not _is_extra(item[1])):
        beside = [note_at.get(clue.step, "") for clue in group]
        partner = drafts.commonest(beside)
        if partner and 2 * beside.count(partner) > len(group):
            notes[partner].append(group)
        elif _is_extra(group):
            notes[key] = [group]
            note_at |= dict.fromkeys((clue.step for clue in group), key)
    return notes
