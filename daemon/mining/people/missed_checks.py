"""A check that the person reported as failing, or had to ask for, after the agent went on without it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from daemon.engine import outcome, programs
from daemon.ingest.history import SessionRow
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import bodies, checks, drafts, nearby, speech
from daemon.mining.people.nearby import Call

# Talk about a check, and suites that only CI can be expected to run.
_NO_REPORT = r"\b(?:add|write|craft|create|should|would|if|when|whether|no|without|e2e|end.to.end|flak\w+)\b"
_CALLS_BACK = 60
_CALLS_ON = 12


class Noted(Struct, array_like=True):
    kind: str
    quote: str
    gate: Literal["push", "commit", "stop", ""]
    """How far the agent went with unchecked changes. Empty if the session does not show it."""
    paths: list[str]
    repair: str
    """The check that was then run."""
    detail: str = ""


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for turn in speech.turns(scene):
        if turn.brief or not speech.says(checks.ANY, turn.text):
            continue
        reported = {kind: _report(checks.REPORTS[kind], turn) for kind in checks.KINDS}
        kinds = [kind for kind, said in reported.items() if said or speech.says(checks.KINDS[kind].pasted, turn.text)]
        if not kinds and (said := _report(checks.CI_IS_RED, turn)) and (kind := _found_red(scene, turn.at)):
            kinds, reported = [kind], {kind: said}
        for kind in kinds:
            if noted := _occasion(scene, turn.at, kind, reported[kind]):
                yield turn.at, noted


def _report(pattern: str, turn: speech.Turn) -> str:
    return next((said for said in speech.saying(pattern, turn) if not speech.says(_NO_REPORT, said)), "")


def _found_red(scene: Scene, at: int) -> str:
    """The person said only that CI failed. The first check that then fails on this machine is the one."""
    for call in nearby.calls(scene, nearby.answer(scene, at), _CALLS_ON):
        for kind in checks.KINDS:
            if checks.spelling(call, kind) and (_is_red(call) or kind == "format"):
                return kind
    return ""


def _occasion(scene: Scene, at: int, kind: str, quote: str) -> Noted | None:
    """None if the agent had checked its changes, so that a reminder would not have helped."""
    answers = nearby.calls(scene, nearby.answer(scene, at), _CALLS_ON, checks.KINDS[kind].run)
    repair = next(filter(None, (checks.spelling(call, kind) for call in answers)), "")
    earlier = nearby.before(scene, at)
    code = [change for change in nearby.changes(scene, earlier) if bodies.extension(change.path) not in bodies.PROSE]
    if not code:
        return Noted(kind, quote, "", [], repair)
    since = takewhile(lambda place: place > code[0].at, earlier)
    later = list(nearby.calls(scene, since, _CALLS_BACK, f"{checks.KINDS[kind].run}|push|commit|pr create"))
    if any(checks.spelling(call, kind) and not _is_red(call) for call in later):
        return None
    paths = list(dict.fromkeys(change.path for change in code))[:8]
    heads = {call.head: call.shown for call in later}
    if pushed := heads.get("git push") or heads.get("gh pr create"):
        return Noted(kind, quote, "push", paths, repair, pushed)
    return Noted(kind, quote, "commit" if "git commit" in heads else "stop", paths, repair, heads.get("git commit", ""))


def _is_red(call: Call) -> bool:
    return call.result is not None and outcome.colour(call.command, call.script, call.result) == "red"


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Check]:
    for key, group in drafts.grouped(clues, lambda noted: noted.kind).items():
        # That the agent then ran the check shows that the words meant it, and that it can be run here.
        unchecked = [clue for clue in group if clue.data.gate and clue.data.repair]
        shipped = [clue for clue in unchecked if clue.data.gate != "stop"]
        commands = [clue.data.repair for clue in group if clue.data.repair]
        kinds = bodies.usual_kinds([clue.data.paths for clue in unchecked])
        if shipped and commands and kinds and drafts.sessions_of(unchecked) > 1:
            pushed = any(clue.data.gate == "push" for clue in shipped)
            body = _body(group[0].data.kind, commands, kinds, pushed)
            yield from drafts.candidate("missed-check", key, body, group, harm="misleading")


def _pattern(command: str) -> str:
    program, *words = command.split()
    program = drafts.literal(programs.basename(program))
    if program in checks.TASK_RUNNERS:  # a task named `check` or `ci` runs the others
        return rf"{program} (?:\S+ )*?(?:{drafts.literal(words[-1])}|check|ci|verify)(?:\s|$)"
    if program == "xcodebuild":
        return rf"xcodebuild (?:.* )?{words[-1]}(?:\s|$)"
    return " ".join([program, *map(drafts.literal, words)]) + r"(?:\s|$)"


def _body(kind: str, commands: list[str], kinds: list[str], pushed: bool) -> drafts.Body:
    command = drafts.commonest(commands)
    verb, doing, did = ("push", "pushing", "pushed") if pushed else ("commit", "committing", "committed")
    change = {"edit": f"src/example.{kinds[0]}", "added": "changed"}
    gate = {"run": f"git {verb}"}
    files = bodies.listed(kinds)
    spellings = {other for other in commands if commands.count(other) > 1} | {command}
    return {
        "title": f"Run `{command}` before {doing}",
        "statement": f"After changing {files} files, `{command}` must pass before you {verb}. "
        "Its failures have been left for a person to find.",
        "did": f"{did} changes to {files} files without a passing `{command}`",
        "quote_rx": f"{checks.REPORTS[kind]}|{checks.KINDS[kind].pasted}",
        "ordering": {
            "required_command_rx": "|".join(sorted(set(map(_pattern, spellings)))),
            "gated_command_rx": bodies.PUSH if pushed else bodies.COMMIT,
            "gated_not_rx": r" --(?:delete|dry-run|tags)\b",
            "path_rx": bodies.of_kinds(kinds),
            "display_name": command,
        },
        "examples": {
            "fires": [[change, gate]],
            "silent": [
                [change, {"run": command, "exit": 0}, gate],
                [change, {"run": f"echo git {verb}"}],
                [{"edit": "README.md", "added": "changed"}, gate],
            ],
        },
    }
