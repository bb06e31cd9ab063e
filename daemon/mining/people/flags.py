"""The person asks for something in words, and a command that the agent had run without it gains that flag."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from daemon.engine import patterns
from daemon.ingest.history import SessionRow
from daemon.mining import lexicon
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import drafts, nearby, speech
from daemon.mining.people.nearby import Call
from store.steps import Run

_LONG_FLAG = re.compile(r" --([a-z][a-z-]{3,30})(?= |$)", re.MULTILINE)
_ASKS = r"\b(?:use|using|with|pass|add|remember|forgot|need|missing|without|mit|avec|con)\b|--|用|加|付け|使"
# These say what to do this once, or loosen a safeguard.
_ONE_OFF = re.compile(r"force.*|amend|hard|no-verify|help|version|continue|abort|delete|admin|yes|json|comments")
_SENDS = r" (?:-[XfFd]|--(?:method|request|data|input|field|raw-field))\b"  # a write, where a read was seen
_PLAIN = re.compile(r"[\w./{}:@-]+", re.ASCII)
_CALLS_BACK = 20
_CALLS_ON = 2


class Noted(Struct, array_like=True):
    head: str
    flag: str
    target: str
    """The first operand, if the command had one."""
    detail: str
    repair: str
    quote: str


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for turn in speech.turns(scene):
        for sentence in () if turn.brief else speech.saying(_ASKS, turn):
            if not speech.says(speech.FOR_NOW, sentence):
                yield from ((turn.at, noted) for noted in _gained(scene, turn.at, sentence))


def _gained(scene: Scene, at: int, sentence: str) -> Iterator[Noted]:
    runs = [(place, step) for place in nearby.answer(scene, at) if type(step := scene.entries[place].step) is Run]
    for place, run in runs[:_CALLS_ON]:
        for name in _LONG_FLAG.findall(run.command):
            if _ONE_OFF.fullmatch(name) or not set(lexicon.stems(sentence)).issuperset(lexicon.stems(name) or [""]):
                continue
            for call in nearby.calls(scene, [place], 1):
                if _is_switch(call, flag := f"--{name}") and (earlier := _without(scene, at, call, flag)):
                    yield Noted(call.head, flag, _target(call), earlier.shown, call.shown, sentence)
                    return


def _is_switch(call: Call, flag: str) -> bool:
    return flag in call.argv and not call.only_looks


def _without(scene: Scene, at: int, call: Call, flag: str) -> Call | None:
    """The last run of the same command, if that lacked the flag."""
    earlier = nearby.calls_naming(scene, nearby.before(scene, at), _CALLS_BACK, call.argv[:1])
    same = next((other for other in earlier if (other.head, _target(other)) == (call.head, _target(call))), None)
    return same if same and flag not in same.flags else None


def _target(call: Call) -> str:
    return call.operands[0] if call.operands and _PLAIN.fullmatch(call.operands[0]) else ""


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Check]:
    for key, group in drafts.grouped(clues, lambda noted: f"{noted.head} {noted.flag}").items():
        body = _body(group[-1].data, [clue.data.target for clue in group])
        yield from drafts.candidate("flag", key, body, group, needs=2, harm="misleading")


def _body(last: Noted, targets: list[str]) -> drafts.Body:
    """The rule keeps to the kind of operand that every occasion shares: its last part, and its depth."""
    endings = {(target.count("/"), target.rpartition("/")[2]) for target in targets}
    depth, ending = endings.pop()
    narrow = bool(ending and not endings)
    operand = rf" (?:\S+ )*?/?(?:[^\s/]+/){{{depth}}}{drafts.literal(ending)}" if narrow else ""
    command = f"{last.head} {shlex.quote(last.target)}" if narrow else last.head
    shown = f"{last.head} {'…/' * bool(depth)}{ending}" if narrow else last.head
    return {
        "title": f"Pass {last.flag} to `{shown}`",
        "statement": f"Run `{shown}` with `{last.flag}`, without waiting to be told.",
        "did": f"ran `{shown}` without `{last.flag}`",
        "quote_rx": r"\b" + r"\w*\W".join(lexicon.stems(last.flag)),
        "matcher": {
            "event": "bash",
            "command_rx": rf"{drafts.literal(last.head)}{operand}(?:\s|$)",
            "command_not_rx": rf" (?:{last.flag}|--help)\b"
            + ("" if patterns.found(_SENDS, last.repair) else f"|{_SENDS}"),
        },
        "examples": {"fires": [command], "silent": [f"{command} {last.flag}", f"echo {command}"]},
    }
