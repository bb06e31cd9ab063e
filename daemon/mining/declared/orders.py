"""Rules about order: a green X before Y, and a change to B beside a change to A."""

import re
from itertools import takewhile
from typing import Any, NamedTuple

from daemon.engine import programs
from daemon.mining.declared import areas, commands, drafts, lazy, spelling, tools
from daemon.mining.declared.areas import PROSE, Area, escape
from daemon.mining.declared.drafts import NOTHING_NAMED, Case, Draft, Limits, UnfitError
from daemon.mining.declared.terms import Term

_END = r"(?:[\s:]|$)"
_TASK = lazy.compile(r":?[A-Za-z][\w:-]*")
_RUNNERS = (*tools.PACKAGE_MANAGERS, "mise")
TESTING = "test"
_SHIPPING = {
    "git commit": ("committing", "committed"),
    "git push": ("pushing", "pushed"),
    "gh pr create": ("opening a PR", "opened a PR"),
}


class Gate(NamedTuple):
    rx: str
    example: str
    doing: str
    did: str


def gate(texts: list[str]) -> Gate:
    said = [_SHIPPING.get(text, (f"`{text}`", f"ran `{text}`")) for text in texts]
    rx = "|".join(_pattern(text, flags=True, end=r"(?:\s|$)") for text in texts)
    return Gate(rx, spelling.example(texts[0]), *(drafts.listed(words) for words in zip(*said, strict=True)))


def test_commands(first: list[Term]) -> list[str]:
    """What "running the tests" means, by the tool that runs the step before them."""
    program = first[0].text.split()[0] if first else ""
    if program not in (*_RUNNERS, *tools.MANY_TARGETS, "cargo", "go", "just", "dotnet", "mix"):
        raise UnfitError("It does not say which command runs the tests.")
    return [f"{program} test"]


def gated_by(terms: list[Term], limits: Limits) -> list[Draft]:
    after, limits.after = limits.after, []
    return [require([text], gate([term.text for term in terms]), limits) for text in steps(after)]


def steps(terms: list[Term]) -> list[str]:
    """Each command of `a && b` is a step of its own."""
    texts = [part.strip() for term in terms for part in re.split(r"&&|;", term.text)]
    return list(dict.fromkeys(text for text in texts if text and not text.startswith(("cd ", "source ", "git add"))))


def require(choices: list[str], before: Gate, limits: Limits) -> Draft:
    """One of the choices must have passed. The areas in the limits are the ones whose change calls for it."""
    limits.only("inside", "outside")
    # Flags rarely matter, and asking for them would nag. They do where they alone tell the two commands apart.
    flags = any(re.match(_pattern(text), before.example) for text in choices)
    ships = before.example in _SHIPPING
    reads_remote = choices[0].startswith(("git pull", "git fetch", "git rebase"))
    about_prose = re.search(r"doc|markdown|spell|vale|^git ", choices[0])
    armed = ["session"] if reads_remote else ["edit"] if ships or limits.inside else ["session", "edit"]
    ordering = {
        "required_command_rx": "|".join(_pattern(text, flags) for text in choices),
        "armed_by_events": armed,
        **_ordering(before, limits, [] if limits.inside or about_prose else [PROSE]),
    }
    shown, change = drafts.listed(f"`{text}`" for text in choices), _change(limits)
    if limits.inside:
        changed = drafts.listed(area.name for area in limits.inside)
        titles = f"Run {shown} after changing {changed}", f"Run {shown} after changing {limits.inside[0].name}"
        did = f"changed {changed} and {before.did} without a passing {shown}"
    else:
        titles = f"Run {shown} before {before.doing}", f"Run {_short(choices[0])} before {before.doing}"
        did = f"{before.did} without a passing {shown}" + " since the last edit" * ("edit" in armed)
    passed = {"run": spelling.example(choices[0]), "exit": 0}
    return Draft(
        drafts.title(*titles, f"Run {_short(choices[0])} before {before.doing}"),
        did,
        "risky" if commands.harm_of(before.example) != "wasteful" and not ships else "misleading",
        [_short(text) for text in choices],
        {"ordering": ordering},
        [[change, {"run": before.example}]],
        [[change, passed, {"run": before.example}], [change, {"run": f"echo {before.example}"}]],
    )


def pair(partners: list[Area], before: Gate, limits: Limits) -> Draft:
    limits.only("inside", "outside")
    if not partners or partners == limits.inside:
        raise UnfitError(NOTHING_NAMED)
    ordering = {
        "required_path_rx": areas.either(partners),
        **_ordering(before, limits, [] if limits.inside else [PROSE]),
    }
    shown, change = drafts.listed(area.name for area in partners), _change(limits)
    changed = drafts.listed(area.name for area in limits.inside) if limits.inside else "code"
    partner = {"edit": areas.file_in(partners[0]), "added": "changed"}
    silent: list[Case] = [[change, partner, {"run": before.example}], [change, {"run": f"echo {before.example}"}]]
    return Draft(
        drafts.title(
            *[f"Update {shown} when changing {changed}"] * bool(limits.inside), f"Update {shown} before {before.doing}"
        ),
        f"changed {changed} and {before.did} without updating {shown}",
        "misleading",
        [area.name.strip("`").removeprefix("the ") for area in partners],
        {"ordering": ordering},
        [[change, {"run": before.example}]],
        silent,
    )


def _ordering(before: Gate, limits: Limits, ignored: list[Area]) -> dict[str, Any]:
    return {
        "gated_command_rx": before.rx,
        "gated_not_rx": r" --(?:help|dry-run)\b",
        "path_rx": areas.either(limits.inside),
        "path_not_rx": areas.either(limits.outside + ignored),
    }


def _change(limits: Limits) -> dict[str, Any]:
    return {"edit": areas.file_in(limits.inside[0]) if limits.inside else "example.py", "added": "changed"}


def _short(text: str) -> str:
    return " ".join(_core(spelling.unwrapped(spelling.words_of(text))))


def _core(words: list[str]) -> list[str]:
    """The program and what it is told to do, without flags and the paths that it is pointed at."""
    program = programs.basename(words[0])
    if program in tools.WITHOUT_SUBCOMMANDS and program not in programs.SHELLS:
        return [program]
    rest = words[programs.subcommand_at(words, 0) :]
    script = rest[:1] if program in tools.RUN_SCRIPTS | programs.SHELLS else []
    named = takewhile(_TASK.fullmatch, rest[len(script) :])
    return [program, *script, *(word for word in named if word not in ("src", "origin", "tests"))]


def _pattern(text: str, flags: bool = False, end: str = _END) -> str:
    words = spelling.unwrapped(spelling.words_of(text))
    program, *rest = map(escape, _core(words))
    if program in _RUNNERS and rest:
        rx = f"{program} (?:run )?{' '.join(rest[rest[0] == 'run' :])}"
    elif program in tools.MANY_TARGETS and rest:
        rx = rf"{program} (?:\S+ )*{rest[-1]}"
    elif program in programs.SHELLS and rest:
        rx = rf"(?:{program} )?(?:\S*/)?{programs.basename(rest[0])}"
    else:
        start = r"python3?" if program.startswith("python") else program
        rx = " ".join([rf"(?:(?:ba)?sh \S*)?{start}" if program.endswith(".sh") else start, *rest])
    kept = [word.partition("=")[0] for word in words if flags and word.startswith("-")]
    return rx + "".join(rf"(?: \S+)* {escape(flag)}\S*" for flag in kept) + end
