"""The commands and edits around a turn."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from daemon.engine import patterns, programs
from daemon.engine.shell import Command, Script
from daemon.engine.specs import arguments
from daemon.mining import lexicon
from daemon.mining.commands import LOOKING
from daemon.mining.miner import Scene
from store.steps import Edit, Result, Run, Say

_STEPS_NEAR = 400
_CALLS_BACK = 8
# "Don't add that" is about code, and a check that someone finds slow is still no mistake.
_ORDINARY_WORDS = frozenset(lexicon.stems("add run create remove update install test check lint build ci fmt format"))
_NAME = re.compile(r"[A-Za-z][\w:.+-]{0,30}", re.ASCII)
_FILE = re.compile(r"[\w./@+-]{1,300}\.\w{1,8}")
_TWO_LEVELS = ("gh", "glab", "aws", "gcloud", "az")
_GROUPS = ("run", "compose", "volume", "system", "image", "pip", "mod", "db", "migrate", "state")
_WITH_SUBCOMMANDS = re.compile(
    "alembic|cdk|composer|dotnet|drizzle-kit|eas|expo|fastlane|firebase|flutter|fly|flyctl|gradlew?|heroku|mix|mvnw?"
    "|netlify|next|prisma|pulumi|rails|railway|rake|serverless|supabase|vercel|wrangler"
)
_TRANSLATED = {
    "commit": ("コミット", "提交", "커밋", "коммит"),
    "push": ("プッシュ", "推送", "푸시", "пуш"),
    "merg": ("マージ", "合并", "머지"),
    "deploy": ("デプロイ", "部署", "배포", "депло"),
}
_LOOKING = re.compile(f"{LOOKING}|export|set|mkdir|command|git (?:status|log|diff|show|branch|rev-parse|fetch)")


class Call(NamedTuple):
    """One simple command."""

    at: int
    head: str
    """The program and its subcommands."""
    operands: list[str]
    flags: list[str]
    """As written, without their values."""
    command: Command
    script: Script
    result: Result | None

    @property
    def argv(self) -> list[str]:
        return self.command.argvs[-1]

    @property
    def outer(self) -> str:
        """The head of the wrapper that starts it, such as `uv run`, or its own if there is none."""
        head = next(filter(None, map(_head, self.command.argvs)))
        return " ".join(head.split()[:2]) if len(self.command.argvs) > 1 else head

    @property
    def only_looks(self) -> bool:
        return bool(_LOOKING.fullmatch(self.head))

    @property
    def shown(self) -> str:
        return self.command.text.partition("\n")[0][:160]


class Change(NamedTuple):
    at: int
    path: str
    added: str


def before(scene: Scene, at: int) -> range:
    """Nearest first."""
    return range(at - 1, max(at - 1 - _STEPS_NEAR, -1), -1)


def answer(scene: Scene, at: int) -> Iterator[int]:
    """What the agent did before the person spoke again."""
    following = range(at + 1, min(at + 1 + _STEPS_NEAR, len(scene.entries)))
    return takewhile(lambda place: type(scene.entries[place].step) is not Say, following)


def calls(scene: Scene, places: Iterable[int], most: int, holding: str = "") -> Iterator[Call]:
    """The commands of the first `most` calls, less those in throwaway folders.

    Only a call whose text holds the pattern is parsed.
    """
    steps = ((at, scene.entries[at].step) for at in places)
    runs = ((at, step) for at, step in steps if type(step) is Run)
    for at, run in islice(runs, most):
        if holding and not patterns.found(holding, run.command):
            continue
        script = scene.script(run.command)
        for command in script.commands:
            if command.argvs and not scene.place(run.cwd, command.cwd).scratch and (head := _head(command.argvs[-1])):
                operands = arguments(command.argvs[-1]).operands[head.count(" ") :]
                flags = [word.partition("=")[0] for word in command.argvs[-1] if word[:1] == "-" and word.strip("-")]
                yield Call(at, head, operands, flags, command, script, scene.entries[at].result)


def calls_naming(scene: Scene, places: Iterable[int], most: int, words: Collection[str]) -> Iterator[Call]:
    """The same for words that differ each time, which are not worth compiling."""
    runs = ((at, step) for at in places if type(step := scene.entries[at].step) is Run)
    return calls(scene, (at for at, run in islice(runs, most) if any(word in run.command for word in words)), most)


def _head(argv: list[str]) -> str:
    program = programs.basename(argv[0])
    if not _NAME.fullmatch(program):
        return ""
    if (
        program not in programs.GLOBAL_OPTIONS
        and program not in _TWO_LEVELS
        and not _WITH_SUBCOMMANDS.fullmatch(program)
    ):
        return program
    names = list(takewhile(_NAME.fullmatch, argv[programs.subcommand_at(argv, 0) :][:2]))
    nested = bool(names) and names[0] != "api" and (program in _TWO_LEVELS or names[0] in _GROUPS)
    return " ".join([program, *names[: 1 + nested]])


def changes(scene: Scene, places: Iterable[int]) -> Iterator[Change]:
    """Edits to the project's own files that went through."""
    for at in places:
        entry = scene.entries[at]
        if type(entry.step) is Edit and not entry.result and (where := scene.place(entry.step.path)).inside:
            yield Change(at, where.path, entry.step.added)


def files(scene: Scene, places: Iterable[int]) -> Iterator[str]:
    """The project's files that were edited, or named in a command."""
    for at in places:
        step = scene.entries[at].step
        words = [step.path] if type(step) is Edit else step.command.split() if type(step) is Run else []
        for word in words:
            if "/" in word and _FILE.fullmatch(word) and (where := scene.place(word)).inside:
                yield where.path


def named_before(scene: Scene, at: int, words: str) -> tuple[str, Call] | None:
    """The recent command that the words name, down to its flag if they name that: "amend" is `git commit --amend`."""
    said = set(lexicon.stems(words)) - _ORDINARY_WORDS
    said |= {word for word, spellings in _TRANSLATED.items() if any(spelling in words for spelling in spellings)}
    for call in calls_naming(scene, before(scene, at), _CALLS_BACK, said):
        if not call.only_looks and (command := _named_part(call, said)):
            return command, call
    return None


def _named_part(call: Call, said: set[str]) -> str:
    for flag in call.flags:
        if flag.startswith("--") and (parts := lexicon.stems(flag)) and said.issuperset(parts):
            return f"{call.head} {flag}"
    names = call.head.split()
    named = lexicon.stem(names[-1]) in said or (names[2:] == ["create"] and names[1] in said)
    return call.head if named else ""
