"""Workflows as make targets. Only what many sessions ran alike is written, so no recipe is one session's command."""

import re
from collections import Counter, defaultdict
from itertools import count
from typing import NamedTuple

from daemon.engine import programs, shell
from daemon.findings.exports import private, slugs
from daemon.findings.exports.trees import UnwritableError
from daemon.mining.check import Sighting
from daemon.mining.commands import SUBCOMMAND

NAME = "Makefile.suggested"
ENOUGH_SESSIONS = 5

_HEADER = f"# Suggested by `rules export`. Copy the targets that you want, or run: make -f {NAME} TARGET\n"
_PROGRAM = re.compile(r"[\w./]")  # make reads a leading +, - or @ as its own

Words = tuple[str, ...]


class Target(NamedTuple):
    name: str
    recipe: str
    sessions: int


def target(sightings: list[Sighting], sessions: int, *, quotes: bool) -> Target | None:
    """Where runs differed, or a word may not be shared, the rest of that command becomes a variable.

    It must be given, since a command can do more harm without its arguments.
    """
    runs = [(seen.session, _commands(seen.detail)) for seen in sightings]
    usual = Counter(commands for _, commands in runs).most_common(1)[0][0]
    ran: dict[Words, set[int]] = defaultdict(set)
    for session, words in ((session, words) for session, commands in runs for words in commands):
        for end in range(1, len(words) + 1):
            ran[words[:end]].add(session)
    variables = (f"$${{ARGS{number if number > 1 else ''}:?}}" for number in count(1))
    enough = 1 if quotes else min(ENOUGH_SESSIONS, len({session for session, _ in runs}) // 2 + 1)
    parts, names = [], []
    for words in usual:
        kept: Words = ()
        while (more := words[: len(kept) + 1]) != kept and _fits(more) and len(ran[more]) >= enough:
            kept = more
        if not kept or not _PROGRAM.match(kept[0]) or all("=" in word for word in kept):
            return None
        parts.append(" ".join([*map(_escaped, kept), *([next(variables)] if kept != words else [])]))
        names.append(_name(kept))
    return Target("-".join(names), " && ".join(parts), sessions) if len(parts) > 1 else None


def _commands(chain: str) -> tuple[Words, ...]:
    """Those of the chain itself, and not those that one of them hands to a shell."""
    parsed = {" ".join(c.source.written): c.source.written for c in shell.parse(chain, programs.wrappers()).commands}
    found, rest = [], f"{chain} && "
    while text := max((text for text in parsed if rest.startswith(f"{text} && ")), key=len, default=""):
        found.append(tuple(parsed[text]))
        rest = rest.removeprefix(f"{text} && ")
    return () if rest else tuple(found)


def _fits(words: Words) -> bool:
    text = " ".join(words)
    return text.isprintable() and not text.endswith("\\") and "<secret:" not in text and not private.held_by(text)


def _escaped(word: str) -> str:
    # Even under -n, make runs a line in which $(MAKE) is spelled out, whatever stands before it.
    return re.sub(r"\$(?=[({]MAKE)", "$$()", word.replace("$", "$$"))


def _name(words: Words) -> str:
    program, *rest = [word for word in words if "=" not in word]
    plain = [word for word in rest[:2] if SUBCOMMAND.fullmatch(word) and word not in ("run", "exec")]
    return slugs.of(plain[0] if plain else program.rpartition("/")[2], 20) or "run"


def content(targets: list[Target], old: bytes | None) -> bytes:
    if old and not old.startswith(_HEADER.strip().encode()):
        raise UnwritableError("the file of that name is not ours")
    parts, uses = [_HEADER], Counter[str]()
    for name, recipe, sessions in targets:
        uses[name] += 1
        name = name if uses[name] == 1 else f"{name}_{uses[name]}"
        given = " ".join(f"{variable}=..." for variable in re.findall(r"\$\$\{(ARGS\d*):\?\}", recipe))
        varying = f" Some arguments vary: give {given}" if given else ""
        parts.append(f"\n# Run in {sessions:,} sessions.{varying}\n.PHONY: {name}\n{name}:\n\t{recipe}\n")
    return "".join(parts).encode()
