"""Programs that the shell cannot find: not installed, or the project's own and not on the path."""

from collections.abc import Iterator

from daemon.engine import programs
from daemon.mining.miner import Clue
from daemon.mining.repairs import signatures, steps
from daemon.mining.repairs.draft import Draft, Shape, listed, starting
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
from daemon.mining.repairs.invocation import is_plain_shell

_MAX_TOOLS = 4


def drafts(clues: Clues) -> Iterator[Draft]:
    missing = [clue for clue in clues if clue.data.kind == "missing"]
    explained: set[tuple[str, str]] = set()
    for repo, own in grouped(missing, lambda clue: clue.session.repo).items():
        if draft := _off_the_path(repo, own):
            explained |= {(repo, clue.data.token) for clue in draft.clues}
            yield draft
    rest = (clue for clue in missing if (clue.session.repo, clue.data.token) not in explained)
    for program, same in grouped(rest, lambda clue: clue.data.token).items():
        if draft := _not_installed(program, same):
            yield draft


def _spelling(program: str, change: Change) -> str:
    """What to type for the program."""
    if change.how == "first":
        return f"{change.spelled} && {program}" if steps.sets_up_the_shell(change.new) else ""
    if change.how == "variable":
        return f'PATH="{change.spelled.removeprefix("PATH=")}" {program}' if change.new == "PATH" else ""
    if not change.old:
        return f"{change.new} {program}"
    return change.new if change.old == program else ""


def _ways(program: str, clues: Clues) -> list[tuple[str, Clues]]:
    ways = [(_spelling(program, change), shown) for change, shown in by_repair(clues, "launch", "variable", "first")]
    return [(way, shown) for way, shown in ways if is_plain_shell(way)]


def _bare(names: list[str], ways: list[str]) -> Shape:
    """Behind a path or a runner a program may well be found."""
    elsewhere = rf"(?:/|\s(?:run|exec|--|-m) |^(?:npx|bunx|uvx|pnpm|yarn) ){starting(names)}|^PATH="
    return {"command_rx": starting(names), "command_not_rx": "|^".join([elsewhere, *(starting([w]) for w in ways)])}


def _off_the_path(repo: str, clues: Clues) -> Draft | None:
    """One rule for all of a project's tools, since the cause is one."""
    ways: dict[str, str] = {}
    repaired: list[Clue[Failure]] = []
    for program, same in grouped(clues, lambda clue: clue.data.token).items():
        for way, shown in _ways(program, same)[:1]:
            if programs.basename(way.split()[-1]) == program and way[0] not in "/~$" and len(ways) < _MAX_TOOLS:
                ways[program] = way
                repaired += shown
    if occasions(repaired) < WITH_A_REPAIR:
        return None
    names, many = listed(list(ways)), len(ways) > 1
    shape = _bare(list(ways), list(ways.values()))
    return Draft(
        "not on the path",
        repo,
        [clue for clue in clues if clue.data.token in ways],
        [f"{names} {'are' if many else 'is'} not on PATH", "This project's tools are not on PATH"],
        f"{names} {'are' if many else 'is'} not on the agent's PATH here. Use {listed(list(ways.values()))}.",
        f"called {listed(list(ways), 'or')}, which the shell could not find",
        [] if any("&&" in way for way in ways.values()) else [shape],
        {"command_rx": shape["command_rx"]},
        signature=signatures.not_found(list(ways)),
        is_slip=True,
    )


def _not_installed(program: str, clues: Clues) -> Draft | None:
    way = next((way for way, repaired in _ways(program, clues) if occasions(repaired) >= WITH_A_REPAIR), "")
    if not way and occasions(clues) < WITHOUT_A_REPAIR:
        return None
    shape = _bare([program], [way] * bool(way))
    advice = f"Use `{way}`." if way else "Do the job another way, or ask the user to install it."
    return Draft(
        f"missing {program}",
        None,
        clues,
        [f"Use `{way}`, not `{program}`"] * bool(way) + [f"There is no `{program}` command here"],
        f"The shell on this machine cannot find `{program}`, so the command never runs. {advice}",
        f"called `{program}`, which the shell could not find",
        [shape],
        {"command_rx": shape["command_rx"]},
        WITH_A_REPAIR if way else WITHOUT_A_REPAIR,
        neighbour=f"command -v {program}",
    )
