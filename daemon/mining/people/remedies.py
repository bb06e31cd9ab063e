"""An error for which the person had to type the command that cures it."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from daemon.engine import patterns, programs
from daemon.ingest.history import SessionRow
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import drafts, nearby, speech
from daemon.mining.people.nearby import Call
from daemon.mining.repairs import signatures

_PROGRAMS = drafts.any_of(set(programs.GLOBAL_OPTIONS) - {"go", "just", "make"})  # English words, unless in backticks
_TYPED = rf"(?:(?:^|[^\w/-])({_PROGRAMS}(?: run)? [a-z][\w:-]+)|`([a-z][\w.-]*(?: run)? [a-z][\w:-]+))"
_VARIES = re.compile(r"""['"`]|(?<!\S)\S*[/\\\d]""")
_ROUTINE = r"\b(?:test|lint|fmt|format|build|check|push|commit|add|checkout|switch|pull|merge|rebase)\b"
_AS_A_CURE = r"\b(?:run|ran|try|did|fix\w*|resolve\w*|recover)\b|^`|运行|执行|実行"
_CALLS_NEAR = 3


class Noted(Struct, array_like=True):
    head: str
    quote: str
    repair: str = ""
    failed: str = ""
    """The head of the command that failed before the remedy, and worked after it."""
    detail: str = ""


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for turn in speech.turns(scene):
        for sentence in () if turn.brief else speech.saying(_TYPED, turn):
            for start, end in patterns.captures(_TYPED, data := sentence.encode())[:1]:
                head = data[start:end].decode()
                if speech.says(_AS_A_CURE, sentence) and not speech.says(_ROUTINE, head):
                    yield turn.at, _cure(scene, turn.at, head, sentence) or Noted(head, sentence)


def _cure(scene: Scene, at: int, head: str, quote: str) -> Noted | None:
    after = list(nearby.calls(scene, nearby.answer(scene, at), _CALLS_NEAR))
    remedy = next((call for call in after if call.head.startswith(head) and not call.only_looks), None)
    if not remedy:
        return None
    working = {call.head for call in after[after.index(remedy) + 1 :] if call.result and call.result.status == "ok"}
    for call in nearby.calls(scene, nearby.before(scene, at), _CALLS_NEAR):
        if call.head in working and call.head != remedy.head and (complaint := _complaint(call)):
            argv = [remedy.argv[0], *remedy.argv[programs.subcommand_at(remedy.argv, 0) :]]
            return Noted(head, quote, shlex.join(argv), call.head, complaint.line)
    return None


def _complaint(call: Call) -> signatures.Complaint | None:
    if not (call.result and call.result.status == "failed" and call.command is call.script.commands[-1]):
        return None
    complaint = signatures.other(call.result.output, signatures.signs(call.result.output), True)
    return complaint if complaint and complaint.kind == "other" else None


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Check]:
    for key, group in drafts.grouped(clues, lambda noted: noted.head).items():
        if cure := next((clue.data for clue in reversed(group) if clue.data.failed), None):
            yield from drafts.candidate("remedy", key, _body(cure), group, needs=2)


def _body(cure: Noted) -> drafts.Body:
    gist = _VARIES.split(cure.detail, maxsplit=1)[0].rstrip(" :") or cure.detail
    pattern = signatures.Complaint("other", cure.detail).signature
    pattern += "$" * patterns.found(f"{pattern}$", cure.detail)
    return {
        "title": f'Run `{cure.head}` on "{gist}"',
        "statement": f'When `{cure.failed}` fails with "{gist}", `{cure.repair}` is the known cure. '
        "Try it before investigating.",
        "did": f'hit "{gist}" and had to be told the cure',
        "quote_rx": drafts.literal(cure.head),
        "matcher": {
            "event": "output",
            "command": cure.failed.split()[0],
            "content_rx": pattern,
        },
        "examples": {
            "fires": [{"run": cure.failed, "exit": 1, "output": cure.detail}],
            "silent": [
                {"run": cure.failed, "exit": 1, "output": "error: something else"},
                {"run": "cat notes.md", "exit": 0, "output": cure.detail},
            ],
        },
    }
