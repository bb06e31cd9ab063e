"""A ban on using X for some purpose is a ban on X only if that is all that X is for."""

import re

from daemon.mining.declared import tools
from daemon.mining.declared.drafts import not_understood
from daemon.mining.declared.terms import COMMAND, Term

# A command with many uses, and the purposes that cover nearly all of them.
_MAINLY_FOR = {
    "find": "search|find",
    "python": "scripts|python|code|anything|everything",
    "python3": "scripts|python|code|anything|everything",
    "node": "scripts|code|anything",
    "sudo": "install|dependenc|packages",
    "git checkout": "switch",
    "git reset": "undo|discard",
}
_SILENCES = r"(?i)ignore|disable|allow|suppress|no-?(?:qa|lint|check|sec)|any|skip|xfail|important|unknown|unsafe|!"


def commands(terms: list[Term], purpose: str) -> list[Term]:
    """`npm` is banned for installing, and so still allowed for the rest."""
    job = next((job for job in ("install", "test", "build", "format", "lint") if job in purpose), "")
    job = job or "install" * bool(re.search(r"add|dependenc|packages", purpose))
    narrowed = []
    for term in terms:
        installs = next((rivals[term.text] for rivals in tools.RIVALS if term.text in rivals), "")
        if job and term.text in tools.WITH_SUBCOMMANDS and term.text not in tools.MANY_TARGETS:
            verbs = installs.split() if job == "install" and installs else [job]
            narrowed += [Term(COMMAND, f"{term.text} {verb}") for verb in verbs if verb != "i"]
        elif purpose and not installs and _has_other_uses(term.text, purpose, job):
            raise not_understood(purpose)
        else:
            narrowed.append(term)
    return narrowed


def _has_other_uses(command: str, purpose: str, job: str) -> bool:
    if command in _MAINLY_FOR:
        return not re.search(_MAINLY_FOR[command], purpose)
    return command in tools.MANY_USES or (command in tools.WITH_SUBCOMMANDS and not job)


def check(role: str, terms: list[Term], purpose: str) -> None:
    """A file is edited for many reasons, and most code does more than get around an error."""
    if role == "edit":
        is_narrower = bool(purpose) and not all(re.search(r"lock|\.sum$", term.text) for term in terms)
    else:
        evades = re.match("to (?:skip|bypass|silence|suppress|get|work|hide) |as a (?:workaround|shortcut)", purpose)
        is_narrower = bool(evades) and not all(re.search(_SILENCES, term.text) for term in terms)
    if is_narrower:
        raise not_understood(purpose)
