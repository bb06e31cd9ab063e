"""Failures whose error gives the cause: a refused option, a swapped program, an unquoted word, a time limit."""

import re
import shlex
from collections.abc import Iterator

from daemon.mining.miner import Clue
from daemon.mining.repairs import wording
from daemon.mining.repairs.draft import END, Draft, Shape, listed, starting
from daemon.mining.repairs.failure import (
    WITH_A_REPAIR,
    WITHOUT_A_REPAIR,
    Change,
    Clues,
    Failure,
    by_repair,
    grouped,
    occasions,
)
from daemon.mining.repairs.invocation import INTERPRETER, PINNING, is_plain
from daemon.mining.repairs.signatures import NOT_GLOBS, escape


def drafts(clues: Clues) -> Iterator[Draft]:
    makers = {"option": _refused, "swapped": _swapped, "unquoted": _unquoted, "slow": _slow}
    for (kind, *_), same in grouped((clue for clue in clues if clue.data.kind in makers), _cause).items():
        if occasions(same) >= WITH_A_REPAIR and (draft := makers[kind](same)):
            yield draft


def _cause(clue: Clue[Failure]) -> tuple[str, ...]:
    failure = clue.data
    if failure.kind == "option":
        return failure.kind, _owner(clue) or "", _refuser(failure), failure.token
    if failure.kind == "slow":
        return failure.kind, clue.session.repo, failure.head
    return failure.kind, failure.signature


def _owner(clue: Clue[Failure]) -> str | None:
    """The repository, if the program that refused is its own."""
    failure = clue.data
    own = _refuser(failure) in PINNING if failure.token == failure.program else failure.local
    return clue.session.repo if own else None


def _refuser(failure: Failure) -> str:
    """The words before the refused one. If that is the program itself, a wrapper refused it."""
    if failure.token == failure.program:
        return next(word for word in failure.command.split() if "=" not in word)
    return f"{failure.head} ".partition(f" {failure.token} ")[0].strip()


def _refused(clues: Clues) -> Draft | None:
    first, repo = clues[0].data, _owner(clues[0])
    refuser, word = _refuser(first), first.token
    title, advice = _instead(clues, refuser, word)
    if not is_plain(refuser) or (not advice and occasions(clues) < WITHOUT_A_REPAIR):
        return None
    lacks = "does not take" if word.startswith("-") else "has no"
    between = "" if word in first.head.split() else r"(?:.*[ ,])?"
    shape: Shape = {"command_rx": rf"{starting([refuser])}{between}{escape(word)}(?:[,=]|{END})"}
    if re.fullmatch(r"-\w", word) and re.fullmatch(r"[\w .:-]+", refuser):
        shape = {"command": f"{refuser} {word}"}  # which sees into bundles
    return Draft(
        f"refused {refuser} {word}",
        repo,
        clues,
        [title or f"`{refuser}` {lacks} `{word}`"],
        f"`{refuser}` {'in this project' if repo else 'on this machine'} {lacks} `{word}`, so the command stops "
        f"before it does anything. {advice or 'Look up what it offers instead of guessing.'}",
        f"gave `{word}` to `{refuser}`, which refused it",
        [shape],
        shape,
        WITH_A_REPAIR if advice else WITHOUT_A_REPAIR,
        neighbour=refuser,
        is_slip=not (repo or title),
    )


def _instead(clues: Clues, refuser: str, word: str) -> tuple[str, str]:
    """A title, if it has one of its own, and advice. Only dropping the word is no news: the error says as much."""
    for change, repaired in by_repair(clues, "folder", "launch", "word", "add", "instead"):
        if occasions(repaired) < WITH_A_REPAIR or not is_plain(change.new or change.old):
            continue
        if change.how == "folder":
            where = wording.folder(change.new)
            return f"Run `{refuser} {word}` from {where}", f"That was the wrong folder: run it from {where}."
        if change.how != "launch":
            return "", f"Use `{change.new}` instead."
        if change.old == refuser and not change.new:
            return f"Do not put `{refuser}` in front of `{word}`", f"Run `{word}` directly, without `{refuser}`."
        if change.new:
            return "", f"Run it with `{change.new}`" + (f" instead of `{change.old}`." if change.old else " in front.")
    return "", ""


def _swapped(clues: Clues) -> Draft | None:
    if occasions(clues) < WITHOUT_A_REPAIR:
        return None
    answering = clues[0].data.token
    by_program = grouped(clues, lambda clue: clue.data.program)
    typed = sorted(by_program, key=lambda program: -occasions(by_program[program]))[:4]
    names = listed(typed, "or")
    return Draft(
        f"swapped {answering}",
        None,
        [clue for clue in clues if clue.data.program in typed],
        [f"{names} may be rewritten to `{answering}`", f"Commands may be rewritten to `{answering}`"],
        f"When {names} prints the usage of `{answering}`, a hook or alias swapped the program and the command never "
        f"ran. Redo it with options that `{answering}` knows, or by the program's full path. Do not conclude that "
        "nothing was found.",
        f"ran {names} and got a usage error from `{answering}`",
        [],
        {"command": typed},
        WITHOUT_A_REPAIR,
        harm="misleading",
    )


def _unquoted(clues: Clues) -> Draft | None:
    pattern = next(glob for glob in NOT_GLOBS if clues[0].data.signature.endswith(glob))
    what, example = NOT_GLOBS[pattern]
    return Draft(
        f"unquoted {what}",
        None,
        clues,
        [f"Quote {what}"],
        f"Quote {what}, as in `{example}`. Unquoted, zsh looks for matching files and aborts the command, and behind "
        "a pipe that reads as if nothing was found.",
        f"left {what} unquoted",
        [{"unquoted_rx": f"^{pattern}"}],
        {},
        harm="misleading",
        neighbour=clues[0].data.command.replace(word := clues[0].data.token, shlex.quote(word)),
    )


def _slow(clues: Clues) -> Draft | None:
    head = clues[0].data.head
    if INTERPRETER.fullmatch(head):
        return None  # what was slow is some script, a different one each time
    waited_for = [clue for clue in clues if Change("patience") in clue.data.changes]
    if occasions(waited_for) < WITH_A_REPAIR or not is_plain(head):
        return None
    return Draft(
        f"slow {head}",
        clues[0].session.repo,
        clues,
        [f"Long `{head}` runs go in the background", "Long runs go in the background"],
        f"`{head}` can outlast the time limit on a command. Start it in the background with its output in a file, or "
        "give it a longer limit.",
        f"ran `{head}` until it timed out",
        [],
        {"command_rx": starting([head])},
    )
