"""Which of a call's commands a complaint is about."""

from functools import lru_cache
from typing import NamedTuple

from daemon.engine import programs
from daemon.engine.shell import Command
from daemon.mining.miner import Scene
from daemon.mining.repairs import invocation, signatures
from daemon.mining.repairs.invocation import READERS, Invocation
from daemon.mining.repairs.signatures import Complaint

_MIN_SHARED = 4


class Suspect(NamedTuple):
    command: Command
    call: Invocation


@lru_cache(maxsize=8)
def working(scene: Scene, text: str) -> list[Suspect]:
    return [Suspect(command, call) for command in scene.script(text).commands if (call := invocation.of(command))]


def suspects(complaint: Complaint, commands: list[Suspect], output: str) -> tuple[Complaint, list[Suspect]]:
    """The complaint too, since the commands can show that it means something else."""
    token = complaint.token
    if complaint.kind == "missing":
        return complaint, [s for s in commands if any(argv[0] == token for argv in s.command.argvs)]
    if complaint.kind == "option":
        return _refused(complaint, commands, output)
    if complaint.kind == "unquoted":
        return complaint, [s for s in commands if token in s.command.source.written]
    speaker = signatures.speaker(complaint.line)
    if named := [s for s in commands if [s.call.program] == speaker]:
        return complaint, named
    acting = [s for s in commands if s.call.program not in READERS and "--help" not in s.call.words]
    mentioned = [s for s in acting if any(len(w) >= _MIN_SHARED and w in complaint.line for w in s.call.marks)]
    return complaint, mentioned or acting


def _refused(complaint: Complaint, commands: list[Suspect], output: str) -> tuple[Complaint, list[Suspect]]:
    signed = signatures.signed(complaint.line, output)
    speaker = signatures.speaker(signed)
    holders = [s for s in commands if holding(s.call.words[1:], complaint.token) and not s.call.is_being_built]
    if own := [s for s in holders if speaker and speaker[0] in map(programs.basename, s.call.words)]:
        return complaint, own
    # Task runners and scripts hand their arguments on, so another name in the answer is no surprise from them.
    tools = [s for s in holders if s.call.program in (*READERS, "git") and not s.call.start]
    if speaker and tools == holders:
        meant = [s for s in tools if s.call.program in speaker] or tools[:1]
        return Complaint("swapped", signed, speaker[0]), meant
    return complaint, [s for s in holders if s.call.program not in READERS] or holders


def holding(words: list[str], token: str) -> str:
    """The refused option or word as the command spells it. Errors leave out dashes, and split bundles and lists."""
    name = token.lstrip("-")
    for word in words:
        if word.partition("=")[0].lstrip("-") == name:
            return word.partition("=")[0]
        if name in word.split(","):
            return name
    bundled = len(name) == 1 and any(word[:1] == "-" and word[1:].isalnum() and name in word for word in words)
    return f"-{name}" if bundled else ""
