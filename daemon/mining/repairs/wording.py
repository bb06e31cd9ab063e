"""Titles and statements for repeated repairs. An error's own text is never among their words."""

import re
from typing import NamedTuple

from daemon.engine import programs
from daemon.mining.repairs import steps
from daemon.mining.repairs.draft import listed
from daemon.mining.repairs.failure import Change

_SYMPTOMS = {
    r"not permitted|permission denied|read-only|EACCES": "is denied access",
    r"connection refused|ECONNREFUSED|(?:not|n't|to) (?:connect|reach)\b": "cannot reach a service",
    r"no module named|(?:find|load) (?:module|package|such file)|MODULE_NOT_FOUND": "cannot find its modules",
    r"^command (?:timed out|did not complete)": "waits until it times out",
    r"out of memory|allowed memory size": "runs out of memory",
    r"exec format": "builds a program that cannot run on this machine",
    r"constraints exclude|matched no|no tests? (?:files? )?found": "finds nothing to run",
    r"ERESOLVE": "cannot resolve its dependencies",
    r"missing script|script not found|no rule to make": "finds no such task",
}


class Words(NamedTuple):
    titles: list[str]
    statement: str
    did: str


# For each kind of repair: a title, what follows "`make` fails", and what follows "ran `make`".
_FORMS = {
    "add": ("{short} needs `{new}`", "without `{new}`. Add it.", "without `{new}`"),
    "drop": ("Do not give `{old}` to {short}", "when given `{old}`. Leave it out.", "with `{old}`"),
    "word": ("Use `{new}`, not `{old}`", "with `{old}`. Use `{new}` in its place.", "with `{old}`"),
    "variable": ("{short} needs `{name}` set", "unless `{name}` is set. Run it with `{new}`.", "without `{name}`"),
    "folder": ("Run {short} from {folder}", "from the wrong folder. Run it from {folder}.", "from the wrong folder"),
    "first": ("Run `{new}` before {short}", "until `{new}` has run. Run that, then try again.", "before `{new}`"),
    "prefix": ("{short} needs `{new}` in front", "in a fresh shell. Put `{new} &&` in front of it.", "without `{new}`"),
    "instead": ("Use `{new}`, not {short}", "as it is. Run `{new}` instead.", "instead of `{new}`"),
    "launch": ("Use `{new}`, not `{old}`", "as it is. Use `{new}` in place of `{old}`.", "without `{new}`"),
    "wrap": ("Start {short} with `{new}`", "on its own. Put `{new}` in front of it.", "without `{new}`"),
    "unwrap": ("Do not put `{old}` in front of {short}", "behind `{old}`. Run it directly.", "behind `{old}`"),
}


def of(change: Change, new: str, heads: list[str], setting: str, target: str, line: str) -> Words:
    """`setting` and `target` are a variable and a path that the failure depends on."""
    fails = next((symptom for words, symptom in _SYMPTOMS.items() if re.search(words, line, re.IGNORECASE)), "fails")
    subject = listed(heads, "or") + (f" on `{target}`" if target else "") + (f" with `{setting}`" if setting else "")
    short = f"`{heads[0]}`" + (f" on `{programs.basename(target)}`" if target else f" with `{setting}`" * bool(setting))
    values = {
        "short": short,
        "old": change.old,
        "new": f"{new}=…" if change.how == "variable" and "=" not in new else new,
        "name": change.new,
        "folder": folder(new),
    }
    title, rest, did = (text.format_map(values) for text in _FORMS[_form(change, new)])
    return Words([title, f"When `{heads[0]}` {fails}"], f"Here {subject} {fails} {rest}", f"ran {short} {did}")


def _form(change: Change, new: str) -> str:
    if change.how == "launch" and not (change.old and new):
        return "wrap" if new else "unwrap"
    return "prefix" if change.how == "first" and steps.sets_up_the_shell(new) else change.how


def folder(path: str) -> str:
    return "the repository's top folder" if path == "." else f"`{path}`"


def of_routes(head: str, right: dict[str, str]) -> Words:
    pairs = "; ".join(f"`{route}`, not `{wrong}`" for wrong, route in right.items())
    named = [part for part in next(iter(right)).split("/") if not part.isupper()]
    numbers = " N stands for a number or id." * bool(re.search(r"\bN\b", pairs))
    return Words(
        [f"Use the real `{head}` paths for {'/'.join(named[-2:])}", f"Use the real `{head}` paths"],
        f"With `{head}`, use {pairs.replace('repos/OWNER/REPO/', '…/')}. The wrong form keeps failing.{numbers}",
        f"gave `{head}` a path that does not exist",
    )


def of_denial(heads: list[str]) -> Words:
    return Words(
        [f"The sandbox denies `{heads[0]}`"],
        f"When {listed(heads, 'or')} is denied access like this, the cause is the sandbox and not the code. Ask for "
        "approval to run it outside. Do not change the code or report a failure.",
        f"had `{heads[0]}` denied by the sandbox",
    )
