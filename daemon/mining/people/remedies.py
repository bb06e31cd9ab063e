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

_PROGRAMS = drafts.any_of(set(programs.GLOBAL_OPTIONS) - {"go", "just", "make"})  # English words, unless in backticks
_TYPED = rf"(?:(?:^|[^\w/-])({_PROGRAMS}(?: run)? [a-z][\w:-]+)|`([a-z][\w.-]*(?: run)? [a-z][\w:-]+))"
_ERROR = re.compile(r"(?im)^(?:fatal|error|panic)\b[^\n]{8,200}")
_VARIES = re.compile(r"""['"`]|\S*[/\\\d]""")
_ROUTINE = r"\b(?:test|lint|fmt|format|build|check|push|commit|add|checkout|switch|pull|merge|rebase)\b"
_AS_A_CURE = r"\b(?:run|ran|try|did|fix\w*|resolve\w*|recover)\b|^`|运行|执行|実行"
_CALLS_NEAR = 3
_MIN_SIGNATURE = 16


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
        if call.head in working and call.head != remedy.head and (line := _error(call)):
            argv = [remedy.argv[0], *remedy.argv[programs.subcommand_at(remedy.argv, 0) :]]
            return Noted(head, quote, shlex.join(argv), call.head, line)
    return None


def _error(call: Call) -> str:
    failed = call.result and call.result.status == "failed" and call.command is call.script.commands[-1]
    match = _ERROR.search(call.result.output) if failed and call.result else None
    return match[0].strip() if match and len(_signature(match[0])) >= _MIN_SIGNATURE else ""


def _signature(line: str) -> str:
    """The line up to the first name, path or number."""
    return _VARIES.split(line, maxsplit=1)[0].rstrip(" :")


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Check]:
    for key, group in drafts.grouped(clues, lambda noted: noted.head).items():
        if cure := next((clue.data for clue in reversed(group) if clue.data.failed), None):
            yield from drafts.candidate("remedy", key, _body(cure), group, needs=2)


def _body(cure: Noted) -> drafts.Body:
    signature = _signature(cure.detail)
    return {
        "title": f'On "{signature[:30]}", run `{cure.head}`',
        "statement": f'When `{cure.failed}` fails with "{signature}", `{cure.repair}` is the known cure. '
        "Try it before investigating.",
        "did": f'hit "{signature}" and had to be told the cure',
        "quote_rx": drafts.literal(cure.head),
        "matcher": {
            "event": "output",
            "command": cure.failed.split()[0],
            "content_rx": f"^{drafts.literal(signature)}",
        },
        "examples": {
            "fires": [{"run": cure.failed, "exit": 1, "output": cure.detail}],
            "silent": [
                {"run": cure.failed, "exit": 1, "output": "error: something else"},
                {"run": "cat notes.md", "exit": 0, "output": cure.detail},
            ],
        },
    }
