"""Failures that only their repair explains: the same change got past the same error in several sessions."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from daemon.engine import patterns, place, programs
from daemon.mining.repairs import routes, wording
from daemon.mining.repairs.draft import END, Draft, Shape, starting
from daemon.mining.repairs.failure import (
    WITH_A_REPAIR,
    WITHOUT_A_REPAIR,
    Change,
    Clues,
    Failure,
    How,
    by_repair,
    grouped,
    occasions,
)
from daemon.mining.repairs.invocation import INTERPRETER, is_plain, is_plain_shell
from daemon.mining.repairs.signatures import DENIED, escape

_MAX_HEADS = 3
_HOWS: list[How] = [how for how in get_args(How) if how != "route"]


def drafts(clues: Clues) -> Iterator[Draft]:
    harmless = [clue for clue in clues if clue.data.kind == "harmless"]
    printed_anyway = {clue.data.signature for clue in harmless}
    failures = [clue for clue in clues if _is_unexplained(clue.data) and clue.data.signature not in printed_anyway]
    denials = {clue.data.signature for clue in failures if patterns.found(DENIED, clue.data.line)}
    places = grouped(failures, lambda c: (None if c.data.signature in denials else c.session.repo, c.data.program))
    for (repo, program), same in places.items():
        if is_plain(program) and occasions(same) >= WITH_A_REPAIR:
            taken: set[str] = set()
            yield from routes.drafts(repo, same, harmless)
            yield from _repaired(repo, same, taken)
            yield from _denied([clue for clue in same if clue.data.signature in denials - taken])


def _is_unexplained(failure: Failure) -> bool:
    waited = failure.kind == "slow" and any(change.how != "patience" for change in failure.changes)
    return waited or failure.kind in ("other", "ordinary")


def _repaired(repo: str | None, clues: Clues, taken: set[str]) -> Iterator[Draft]:
    """A change that repairs one error twice takes along the other errors that it repaired."""
    for change, repaired in by_repair(clues, *_HOWS):
        by_error = grouped((c for c in repaired if c.data.signature not in taken), lambda clue: clue.data.signature)
        if max(map(occasions, by_error.values()), default=0) < WITH_A_REPAIR:
            continue
        if all(map(is_plain_shell, filter(None, (change.old, change.new)))):
            taken.update(by_error)
            shown = [clue for clue in repaired if clue.data.signature in by_error]
            yield _draft(repo, change, shown, [clue for clue in clues if clue.data.signature in by_error])


def _denied(clues: Clues) -> Iterator[Draft]:
    """Leaving the sandbox changes nothing in the command, so no repair shows."""
    for signature, same in grouped(clues, lambda clue: clue.data.signature).items():
        if occasions(same) >= WITHOUT_A_REPAIR:
            heads = _heads(same)
            origin, shape = f"{same[0].data.program} {signature}", {"command_rx": starting(heads)}
            yield Draft(origin, None, same, *wording.of_denial(heads), [], shape, WITHOUT_A_REPAIR)


def _heads(clues: Clues) -> list[str]:
    return [head for head, _ in Counter(clue.data.head for clue in clues).most_common(_MAX_HEADS)]


def _draft(repo: str | None, change: Change, repaired: Clues, alike: Clues) -> Draft:
    heads = _heads(repaired)
    shared = [mark for mark in repaired[0].data.marks if all(mark in clue.data.marks for clue in repaired)]
    in_front = repaired[0].data.command.partition(repaired[0].data.program)[0]
    setting = next((m for m in shared if programs.ASSIGNMENT.match(m) and f"{m.partition('=')[0]}=" in in_front), "")
    operands = [mark for mark in shared if not mark.startswith(("-", "~", "/", ".")) and "=" not in mark]
    lines = " ".join(clue.data.line for clue in repaired)
    target = next((word for word in operands if (word if "/" in word else f"/{word}") in lines), "")
    if INTERPRETER.fullmatch(heads[0]) and change.how in ("add", "drop", "word"):  # the option is some script's
        target = next(iter(operands), "")
    if target:  # the error is about it, whatever was done to it
        heads += [clue.data.head for clue in alike if target in clue.data.marks]
    heads = list(dict.fromkeys(heads))[:_MAX_HEADS]
    needed = change.old if change.how in ("drop", "word") and change.old not in heads[0].split() else target
    shapes = [_shape(change, heads, setting, word) for word in ([needed] if needed else ["", *operands[:1]])]
    words = wording.of(change, _spelled(change, repaired), heads, setting, target, repaired[0].data.line)
    return Draft(
        f"{repaired[0].data.program} {alike[0].data.signature}",
        repo,
        [clue for clue in alike if clue.data.head in heads],
        *words,
        [] if change.how in ("folder", "first") else shapes,
        shapes[0] if change.how in ("drop", "word") else _shape(change, heads, "", ""),
    )


def _shape(change: Change, heads: list[str], setting: str, word: str) -> Shape:
    pattern, program = starting(heads), heads[0].split()[0]
    if word.startswith("-") and " " in word:  # a wrong value is wrong for every subcommand, and may come before it
        flag, _, value = word.partition(" ")
        pattern = rf"{starting([program])}(?:.*\s)?{escape(flag)}[ =]['\"]?{escape(value)}(?:['\"]|{END})"
    elif word:
        pattern += rf"(?:.*\s)?['\"]?(?:\./)?{escape(word)}(?:[/='\"]|{END})"
    if setting:
        pattern = rf"(?:\w+=\S* )*{escape(setting)} (?:\S+ )*?{pattern}"
    done = {
        "add": rf"\s{escape(change.new)}(?:=|{END})",
        "variable": rf"(?:^|\s){escape(change.new)}=",
        "launch": rf"(?:^|\s){starting([change.new])}",
    }
    if change.how == "launch" and change.old.endswith(f"/{program}"):
        pattern = starting([head.replace(program, change.old, 1) for head in heads])
    elif change.how == "launch" and change.old and change.old not in {head.split()[0] for head in heads}:
        pattern = starting([change.old]) + (f"(?:.*\\s)?{pattern}" if change.old not in heads else "")
    return {"command_rx": pattern, "command_not_rx": done.get(change.how) if change.new else None}


def _spelled(change: Change, repaired: Clues) -> str:
    """With its value, if sessions agree on one."""
    spellings = grouped(repaired, lambda clue: next(c.spelled for c in clue.data.changes if c.key == change.key))
    if change.how == "variable" and any(place.locate("", text.partition("=")[2]).scratch for text in spellings):
        return f"{change.new}=<a temporary folder>"
    enough = 1 if change.how == "first" else WITH_A_REPAIR
    agreed = (text for text, same in spellings.items() if occasions(same) >= enough and is_plain_shell(text))
    return next(agreed, change.new)
