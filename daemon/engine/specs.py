"""A rule's `command`: a program, its subcommands by position, then flags and arguments in any order."""

import re
import shlex
from fnmatch import fnmatchcase
from itertools import pairwise, takewhile
from typing import NamedTuple

from daemon.engine import programs

_SUBCOMMAND = re.compile(r"[A-Za-z][\w:@+-]*")
_OPERATORS = frozenset(("|", "||", "&&", ";", "&", ">", ">>", "<"))
_TYPOGRAPHIC = tuple("‐‑–—−“”‘’")
_NOTHING: frozenset[str] = frozenset()


class Arguments(NamedTuple):
    operands: list[str]
    flags: set[str]
    """Each as written, each letter of a bundle, and `--name` as well as `--name=value`."""
    values: list[tuple[str, str]]


def arguments(argv: list[str]) -> Arguments:
    program = programs.basename(argv[0])
    found = Arguments([], set(), [])
    with_values = programs.GLOBAL_OPTIONS.get(program, _NOTHING) | programs.VALUE_OPTIONS.get(program, _NOTHING)
    # Git's global options mean something else after the subcommand, and the other way round.
    words = iter(argv[programs.subcommand_at(argv, 0) if program == "git" else 1 :])
    for word in words:
        if word == "--":
            found.flags.add(word)
            found.operands.extend(words)
        elif word[:1] != "-" or word == "-":
            if not found.operands and word.startswith("+") and program in programs.GLOBAL_OPTIONS:
                continue  # cargo +nightly
            if not found.operands:
                own = programs.VALUE_OPTIONS.get(f"{program} {word}", _NOTHING)
                with_values = own if program == "git" else with_values | own
            found.operands.append(word)
        else:
            flag, value = _flag(word, program, with_values, found.flags)
            # `docker compose -f FILE up`, but `docker compose logs -f`.
            takes_file = flag == "-f" and found.operands == ["compose"]
            if value is None and (flag in with_values or takes_file):
                value = next(words, None)
            if value is not None:
                found.values.append((flag, value))
    return found


def _flag(word: str, program: str, with_values: frozenset[str], flags: set[str]) -> tuple[str, str | None]:
    if word[1] == "-" or program in programs.WHOLE_WORD_FLAGS:
        flag, equals, value = word.partition("=")
        flags.add(flag)
        return flag, value if equals else None
    flags.add(word)
    for at, letter in enumerate(takewhile(str.isalnum, word[1:]), start=2):
        flags.add(flag := f"-{letter}")
        if flag in with_values:
            return flag, word[at:] or None
    return word, None


class Spec(NamedTuple):
    program: str
    subcommands: list[str]
    flags: set[str]
    values: list[tuple[str, str]]
    operands: list[str]

    @classmethod
    def parse(cls, text: str) -> "Spec":
        try:
            argv = shlex.split(text.replace("\N{NO-BREAK SPACE}", " "))
        except ValueError as error:
            raise ValueError(f"{text!r} has an unclosed quote") from error
        if not argv or argv[0].startswith("-") or programs.ASSIGNMENT.match(argv[0]):
            raise ValueError(f"{text!r} must start with a program's name. For anything else, use command_rx")
        if any(word.startswith(_TYPOGRAPHIC) for word in argv):
            raise ValueError(
                f"{text!r} has a typographic dash or quote, which no shell reads as one. Type - or ' there"
            )
        if not _OPERATORS.isdisjoint(argv):
            raise ValueError(f"{text!r} must be one command. For pipes and &&, use piped, piped_to_rx or feeds_rx")
        program, parsed = programs.basename(argv[0]), arguments(argv)
        leading = list(takewhile(_SUBCOMMAND.fullmatch, argv[programs.subcommand_at(argv, 0) :]))
        whole = program in programs.WHOLE_WORD_FLAGS
        flags = {flag for flag in parsed.flags if whole or len(flag) == 2 or flag.startswith("--")}
        return cls(program, leading, flags, parsed.values, parsed.operands[len(leading) :])

    def matches(self, argv: list[str], parsed: Arguments) -> bool:
        if parsed.operands[: len(self.subcommands)] != self.subcommands or not self.flags <= parsed.flags:
            return False
        if not (self.values or self.operands):
            return True
        rest = [*parsed.operands[len(self.subcommands) :], *(value for _, value in parsed.values)]
        given = {*parsed.values, *pairwise(argv)} if self.values else ()
        return all(pair in given for pair in self.values) and all(
            any(_is_operand(word, wanted) for word in rest) for wanted in self.operands
        )


def _is_operand(word: str, wanted: str) -> bool:
    return word == wanted or (wanted != "*" and fnmatchcase(word.removeprefix("./"), wanted.removeprefix("./")))
