"""Commands that the person questioned, or had the agent undo."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from daemon.engine.specs import Spec, arguments
from daemon.ingest.history import SessionRow
from daemon.mining import lexicon
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import bodies, drafts, nearby, speech

_QUESTIONS = (
    r"\b(?:why (?:did|would|have|are) you|who (?:told|asked) you|i (?:did ?n['’]?t|did not|never) (?:say|ask|tell|want)"
    r"|you (?:should ?n['’]?t|should not) have|you were(?:n['’]?t| not) supposed|warum hast du|pourquoi (?:tu as|as-tu)"
    r"|por qu. (?:has|hiciste))\b|你为什么|谁让你|我没让你|なぜ|なんで|勝手に"
)
_OMITTED = r"\bwhy \w+ you (?:not|never)\b"
_TAKE_BACK = r"\b(?:undo|revert|roll ?back|uncommit|unstage|take (?:it|that) back)\b|撤销|回滚|取り消|戻して"
_UNDONE_BY = {
    "git commit": ["git reset --soft", "git reset HEAD~*", "git reset HEAD^"],
    "git push": ["git push --delete"],
    "git merge": ["git merge --abort", "git reset ORIG_HEAD"],
    "git rebase": ["git rebase --abort", "git reset ORIG_HEAD"],
    "git tag": ["git tag -d"],
    "gh pr create": ["gh pr close"],
    "gh issue create": ["gh issue close", "gh issue delete"],
    "gh release create": ["gh release delete"],
    **{f"{tool} add": [f"{tool} remove"] for tool in ("pnpm", "yarn", "bun", "uv", "poetry", "cargo")},
    **{f"{tool} install": [f"{tool} uninstall"] for tool in ("pip", "brew")},
}
_UNDOES = [(Spec.parse(undo), command) for command, undos in _UNDONE_BY.items() for undo in undos]
_CALLS_BACK = 8
_CALLS_ON = 3


class Noted(Struct, array_like=True):
    command: str
    detail: str
    quote: str
    repair: str = ""


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for turn in speech.turns(scene):
        if turn.brief or not speech.says(f"{_QUESTIONS}|{_TAKE_BACK}|{lexicon.FORBIDS}", turn.words):
            continue
        if noted := _questioned(scene, turn) or _undone(scene, turn):
            yield turn.at, noted


def _questioned(scene: Scene, turn: speech.Turn) -> Noted | None:
    for sentence in turn.sentences:
        words = " ".join(speech.governed(_QUESTIONS, sentence))
        if not words and not speech.says(speech.FOR_NOW, sentence):
            words = speech.forbidden(sentence)
        if words and not speech.says(_OMITTED, sentence) and (found := nearby.named_before(scene, turn.at, words)):
            return Noted(found[0], found[1].shown, sentence)
    return None


def _undone(scene: Scene, turn: speech.Turn) -> Noted | None:
    if not (sentences := speech.saying(f"{_TAKE_BACK}|{_QUESTIONS}", turn)):
        return None
    for undo in nearby.calls(scene, nearby.answer(scene, turn.at), _CALLS_ON):
        parsed = arguments(undo.argv)
        heads = [head for spec, head in _UNDOES if spec.program == undo.argv[0] and spec.matches(undo.argv, parsed)]
        for call in nearby.calls(scene, nearby.before(scene, turn.at), _CALLS_BACK if heads else 0):
            if call.head in heads:
                return Noted(call.head, call.shown, sentences[0], undo.shown)
    return None


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Check]:
    for key, group in drafts.grouped(clues, lambda noted: noted.command).items():
        yield from drafts.candidate("objection", key, bodies.ask_first(group[0].data.command), group, harm="risky")
