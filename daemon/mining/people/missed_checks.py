"""A check that the person reported as failing, or had to ask for, after the agent went on without it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from msgspec import Struct

from daemon.engine import outcome, programs
from daemon.ingest.history import SessionRow
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import bodies, drafts, nearby, speech
from daemon.mining.people.nearby import Call


class Kind(NamedTuple):
    spoken: str
    run: str
    """A program, subcommand or task that is this kind of check."""
    pasted: str


_KINDS = {
    "lint": Kind(
        r"lint(?:ers?|ing|s)?|eslint|clippy|rubocop|ruff|flake8",
        r"(?:\S+[:-])?lint(?::\S+)?|eslint|oxlint|pylint|clippy|rubocop|ruff|flake8|biome|staticcheck|pre-commit",
        r"^\[lint\b|^✖ \d+ problems?|^\d+ issues?:$|\d+ offenses? detected",
    ),
    "format": Kind(
        r"(?:go|rust)?fmt|formatter|format(?:ting)? check|prettier",
        r"(?:go|rust)?fmt(?::\S+)?|format(?::\S+)?|prettier|black|spotless\w+",
        r"^Would reformat|Code style issues found",
    ),
    "types": Kind(
        r"type[ -]?check\w*|types?(?:cript)? errors?|mypy|pyright|tsc",
        r"type-?check(?::\S+)?|check[:-]types|mypy|pyright|tsc|vue-tsc",
        r"\berror TS\d+|^Found \d+ errors? in \d+ files?",
    ),
    "tests": Kind(
        r"tests?|specs|pytest|rspec|jest|vitest",
        r"test(?::\S+)?|pytest|rspec|jest|vitest|phpunit|nextest|tox",
        r"^\s*--- FAIL: |^FAILED \S+::|^Tests: +\d+ failed|^test result: FAILED",
    ),
    "build": Kind("build|compilation", r"build(?::\S+)?|compile|assemble", r"^error: could not compile|^BUILD FAILED"),
}
_RED = r"(?:fail(?:s|ed|ing|ures?)?|errors?|issues|broken?|red|throws|complain\w*|schl.gt fehl|falla\w*|.choue\w*)"
_ASKS = r"(?:fix|did you run|you (?:didn.?t|did not|forgot to) run)"
_GAP = r"[`:]? (?:[\w:`'/-]+ ){0,3}"
_REPORTS = {
    name: rf"\b(?:{kind.spoken})(?:{_GAP}{_RED}\b| ?(?:失败|报错|没过|が?(?:失敗|落ち)))"
    rf"|\b(?:{_ASKS}|failing:?|broke){_GAP}(?:{kind.spoken})\b"
    rf"|\brun{_GAP}(?:{kind.spoken})`? (?:first|before)\b"
    for name, kind in _KINDS.items()
}
_ANY = "|".join(f"{kind.spoken}|{kind.pasted}" for kind in _KINDS.values())
# Talk about a check, and suites that only CI can be expected to run.
_NO_REPORT = r"\b(?:add|write|craft|create|should|would|if|when|whether|no|without|e2e|end.to.end|flak\w+)\b"
_RUNS = {name: re.compile(kind.run) for name, kind in _KINDS.items()}
_TASK_RUNNERS = ("npm", "pnpm", "yarn", "bun", "mise", "make", "just", "task", "turbo", "nx", "gradlew", "gradle")
_TOOLCHAINS = ("go", "cargo", "dotnet", "mix", "swift", "deno", "mvn", "mvnw", "rake", "rails", "flutter", "zig")
_WORD = re.compile(r"[\w:./-]+", re.ASCII)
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
        if turn.brief or not speech.says(_ANY, turn.text):
            continue
        for kind in _KINDS:
            reports = [said for said in speech.saying(_REPORTS[kind], turn) if not speech.says(_NO_REPORT, said)]
            if (reports or speech.says(_KINDS[kind].pasted, turn.text)) and (
                noted := _occasion(scene, turn.at, kind, reports[0] if reports else "")
            ):
                yield turn.at, noted


def _occasion(scene: Scene, at: int, kind: str, quote: str) -> Noted | None:
    """None if the agent had checked its changes, so that a reminder would not have helped."""
    answers = nearby.calls(scene, nearby.answer(scene, at), _CALLS_ON)
    repair = next(filter(None, (_spelling(call, kind) for call in answers)), "")
    earlier = nearby.before(scene, at)
    code = [change for change in nearby.changes(scene, earlier) if bodies.extension(change.path) not in bodies.PROSE]
    if not code:
        return Noted(kind, quote, "", [], repair)
    since = takewhile(lambda place: place > code[0].at, earlier)
    later = list(nearby.calls(scene, since, _CALLS_BACK))
    if any(_spelling(call, kind) and not _is_red(call) for call in later):
        return None
    paths = list(dict.fromkeys(change.path for change in code))[:8]
    heads = {call.head: call.shown for call in later}
    if pushed := heads.get("git push") or heads.get("gh pr create"):
        return Noted(kind, quote, "push", paths, repair, pushed)
    return Noted(kind, quote, "commit" if "git commit" in heads else "stop", paths, repair, heads.get("git commit", ""))


def _is_red(call: Call) -> bool:
    return call.result is not None and outcome.colour(call.command, call.script, call.result) == "red"


def _spelling(call: Call, kind: str) -> str:
    """The check without its arguments, such as `mise run lint`. Empty if the call is not one of this kind."""
    for argv in call.command.argvs:
        program = programs.basename(argv[0])
        if program in _TASK_RUNNERS or program in _TOOLCHAINS:
            words = list(takewhile(_WORD.fullmatch, argv[programs.subcommand_at(argv, 0) :][:2]))
            words = words if words[:1] == ["run"] else words[:1]
            if words and _RUNS[kind].fullmatch(words[-1]):
                return " ".join(["./" * (f"./{program}" in call.command.text) + program, *words])
        elif program != "test" and _RUNS[kind].fullmatch(program):
            return " ".join([program, *(word for word in argv[1:2] if word in ("run", "check"))])
    return ""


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
    if program in _TASK_RUNNERS:  # a task named `check` or `ci` runs the others
        return rf"{program} (?:\S+ )*?(?:{drafts.literal(words[-1])}|check|ci|verify)(?:\s|$)"
    return " ".join([program, *words]) + r"(?:\s|$)"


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
        "quote_rx": f"{_REPORTS[kind]}|{_KINDS[kind].pasted}",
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
