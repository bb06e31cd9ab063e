"""The simple commands that a call would run, and what each one's running says about the others.

Sets of commands are bit masks over their places in the script.
"""

import posixpath
import re
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from daemon.engine import programs, syntax
from daemon.engine.syntax import Group, Simple, Token

MAX_COMMANDS = 2500  # each is compared with the others
_MAX_WRAPPERS = 12
_RUNS_TEXT = re.compile(r"-[abd-z]*c[a-z]*|--command")
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_EMPTIED_HEREDOC = re.compile(r"\$\(cat <<-? ?\S+\s*\)")
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")


class Command(Struct, gc=False):
    source: Simple
    argvs: list[list[str]]
    """The command itself, then what each wrapper in it starts."""
    forms: list[str]
    """Each of those as written, and without program path, quoting and global options."""
    cwd: str
    """Relative to where the call starts."""
    bit: int
    needs: int
    """What must have succeeded for this to run."""
    follows: int
    """What stands before it in an `&&` chain, whether or not a pipe hides a failure."""
    stdin: str | None
    piped: bool = False
    """A pipe hides its exit status."""
    piped_to: int = 0

    @property
    def text(self) -> str:
        return self.forms[0]

    @property
    def shown(self) -> str:
        """For people. The text has lost its heredocs' bodies."""
        return _EMPTIED_HEREDOC.sub("…", self.text)


class Script(NamedTuple):
    commands: list[Command]
    proven: int
    """What must have succeeded if the call exits 0."""
    too_complex: bool = False


def parse(text: str, wrappers: programs.Wrappers) -> Script:
    walker = _Walker(wrappers)
    proven = walker.sequence(syntax.tokens(text, walker.budget), 0, 0, 0)
    return Script(walker.commands, 0, True) if walker.budget.exceeded else Script(walker.commands, proven)


def printed(command: Command) -> str | None:
    """What the command writes to its output, where its text alone says so."""
    argv = command.argvs[-1] if command.argvs else [""]
    if argv[0] in ("echo", "printf"):
        words = argv[programs.skip_options(argv, 1, frozenset()) :]
        if argv[0] == "printf" and len(words) > 1 and words[0] in ("%s", "%s\\n"):
            return "\n".join(words[1:])
        return " ".join(words).replace("\\n", "\n")
    return command.stdin if argv in (["cat"], ["cat", "-"]) or argv[0] == "tee" else None


class _Walker:
    def __init__(self, wrappers: programs.Wrappers) -> None:
        self.commands: list[Command] = []
        self.budget = syntax.Budget()
        self._wrappers = wrappers
        self._cwd = ""
        self._variables: dict[str, str] = {}
        self._errexit = self._pipefail = False

    def sequence(self, tokens: list[Token], needs: int, follows: int, depth: int) -> int:
        """Walk the tokens, and return what is proven if they exit 0."""
        if not self.budget.allows(depth):
            return 0
        proven = certain = chain = 0
        for operator, negated, stages in _pipelines(tokens):
            if operator in (";", "&"):
                certain |= proven if self._errexit and operator == ";" else 0
                proven = chain = 0
            first = len(self.commands)
            if operator == "||":
                self._pipeline(stages, needs | certain, follows, depth)
                certain |= proven if _leaves(stages[0]) else 0
                proven = 0
            else:
                own = self._pipeline(stages, needs | certain | proven, follows | chain, depth)
                proven |= 0 if negated else own
            chain |= self._since(first)
        return certain | (0 if tokens[-1:] == ["&"] else proven)

    def _since(self, first: int) -> int:
        return (1 << len(self.commands)) - (1 << first)

    def _pipeline(self, stages: list[Simple | Group], needs: int, follows: int, depth: int) -> int:
        if len(stages) == 1:
            return self._unit(stages[0], needs, follows, None, depth)
        proven, stdin, starts = 0, None, []
        for stage in stages:
            starts.append(len(self.commands))
            own = self._scoped(stage, needs, follows, stdin, depth)
            proven = own | (proven if self._pipefail else 0)
            stdin = printed(self.commands[-1]) if len(self.commands) > starts[-1] else None
        for start, end in pairwise(starts):
            for command in self.commands[start:end]:
                command.piped = command.piped or not self._pipefail
                command.piped_to |= self._since(end)
        return proven

    def _scoped(self, unit: Simple | Group, needs: int, follows: int, stdin: str | None, depth: int) -> int:
        """In a shell of its own, so that its `cd` and `set` end with it."""
        outer = self._cwd, self._errexit, self._pipefail
        proven = self._unit(unit, needs, follows, stdin, depth)
        self._cwd, self._errexit, self._pipefail = outer
        return proven

    def _unit(self, unit: Simple | Group, needs: int, follows: int, stdin: str | None, depth: int) -> int:
        if isinstance(unit, Simple):
            return self._simple(unit, needs, follows, stdin, depth)
        if unit.kind == "subshell":
            return self._scoped(Group(unit.tokens, "block"), needs, follows, None, depth)
        proven = self.sequence(unit.tokens, needs, follows, depth + 1)
        return proven if unit.kind == "block" else 0

    def _simple(self, simple: Simple, needs: int, follows: int, stdin: str | None, depth: int) -> int:
        if len(self.commands) >= MAX_COMMANDS:
            self.budget.exceeded = True
            return 0
        inner = 0
        for tokens in simple.substitutions:
            inner = self._scoped(Group(tokens, "block"), needs, follows, None, depth)
        if not (simple.words or simple.redirects):
            return 0
        argvs, forms = _layers(simple, self._wrappers)
        stdin = stdin if simple.stdin is None else simple.stdin
        command = Command(simple, argvs, forms, self._cwd, 1 << len(self.commands), needs, follows, stdin)
        self.commands.append(command)
        if not argvs or argvs[0][0] in ("export", "local"):
            self._variables.update(word.partition("=")[::2] for word in simple.words if "=" in word)
        if not argvs:
            return command.bit | inner  # an assignment exits as its substitution did
        return command.bit | self._effects(command, argvs[-1], depth)

    def _effects(self, command: Command, argv: list[str], depth: int) -> int:
        program, needs, follows = argv[0], command.needs, command.follows
        if program in ("cd", "pushd"):
            target = argv[programs.skip_options(argv, 1, frozenset()) :][:1] or ["" if "-" in argv else "~"]
            self._cwd = self._folder(target[0]) if target[0] else ""
        elif program == "git" and "-C" in argv[: programs.subcommand_at(argv, 0) - 1] and argv[-1] != "-C":
            command.cwd = self._folder(argv[argv.index("-C") + 1])
        elif program == "set":
            self._set(argv[1:])
        elif program == "eval":
            return self._script(" ".join(argv[1:]), needs, follows, depth + 1)
        elif later := _run_later(command.argvs):
            self._scoped(Group(syntax.tokens(later, self.budget, depth + 1), "block"), needs, follows, None, depth)
        elif program in programs.SHELLS and (text := _handed_to_shell(argv, command.stdin)):
            outer = self._cwd, self._errexit, self._pipefail
            self._errexit = self._pipefail = False
            self._set(argv[1:])
            proven = self._script(text, needs, follows, depth + 1)
            self._cwd, self._errexit, self._pipefail = outer
            return proven
        elif program == "find":
            self.sequence(_started_by_find(argv), needs, follows, depth + 1)
        return 0

    def _script(self, text: str, needs: int, follows: int, depth: int) -> int:
        return self.sequence(syntax.tokens(text, self.budget, depth), needs, follows, depth)

    def _folder(self, target: str) -> str:
        if variable := _VARIABLE.match(target):
            target = self._variables.get(variable[1], variable[0]) + target[variable.end() :]
        return target if target.startswith(("~", "$")) else posixpath.join(self._cwd, target)

    def _set(self, options: list[str]) -> None:
        on = True
        for option in options:
            if option[:1] in ("-", "+") and option[:2] != "--":
                on = option[0] == "-"
                self._errexit = on if "e" in option else self._errexit
            elif option == "pipefail":
                self._pipefail = on
            elif option == "errexit":
                self._errexit = on


def _pipelines(tokens: list[Token]) -> list[tuple[str, bool, list[Simple | Group]]]:
    """Each pipeline, after the operator that leads to it and whether it is negated."""
    pipelines: list[tuple[str, bool, list[Simple | Group]]] = []
    operator, negated = ";", False
    for token in tokens:
        if token == "!":
            negated = True
        elif isinstance(token, str):
            operator = ";" if token == "then" else token
        else:
            if operator == "|" and pipelines:
                pipelines[-1][2].append(token)
            else:
                pipelines.append((operator, negated, [token]))
            operator, negated = ";", False
    return pipelines


def _leaves(unit: Simple | Group) -> bool:
    """As in `pytest || exit 1`."""
    units = [token for token in unit.tokens if isinstance(token, Simple)] if isinstance(unit, Group) else [unit]
    return bool(units) and units[-1].words[:1] in (["exit"], ["return"]) and units[-1].words[1:] != ["0"]


def _layers(simple: Simple, wrappers: programs.Wrappers) -> tuple[list[list[str]], list[str]]:
    words, redirects, start = simple.words, simple.written_redirects, 0
    argvs: list[list[str]] = []
    forms = [] if words else [redirects.strip()]
    while start < len(words) and len(argvs) < _MAX_WRAPPERS:
        forms.append(written := " ".join(simple.written[start:]) + redirects)
        if "=" not in words[start] or not programs.ASSIGNMENT.match(words[start]):
            program = programs.basename(words[start])
            argvs.append([program, *words[start + 1 :]])
            if (plain := " ".join([program, *words[programs.subcommand_at(words, start) :]])) != written:
                forms.append(plain)
        start = programs.wrapped_at(words, start, wrappers)
    return argvs, forms


def _handed_to_shell(argv: list[str], stdin: str | None) -> str | None:
    for at, word in enumerate(argv[1:], start=1):
        if _RUNS_TEXT.fullmatch(word):
            return "".join(argv[programs.skip_options(argv, at + 1, frozenset(("-o",))) :][:1])
        if word[:1] not in ("-", "+") and not argv[at - 1].endswith("o") and argv[0] != "su":
            return stdin if "-s" in argv[:at] else None  # a script file
    return None if "-n" in argv else stdin


def _run_later(argvs: list[list[str]]) -> str:
    """The quoted command of `trap 'x' EXIT` or `watch 'x'`."""
    if argvs[-1][0] == "trap":
        return "".join(argvs[-1][1:2])
    return argvs[-2][-1] if len(argvs) > 1 and argvs[-2][0] in ("watch", "env") and " " in argvs[-1][0] else ""


def _started_by_find(argv: list[str]) -> list[Token]:
    started: list[Token] = []
    current: list[str] | None = None
    for word in argv:
        if current is None and word in _FIND_ACTIONS:
            started.append(Simple(current := [], current))
        elif word in (";", "+"):
            current = None
        elif current is not None:
            current.append(word)
    return started
