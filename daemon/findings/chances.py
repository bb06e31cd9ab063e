"""Which sessions had a chance to break a rule. A wider check is replayed beside the rule to find them."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

from daemon.engine.schema import Matcher, Rule
from daemon.engine.specs import Spec
from daemon.findings.cost import Stakes
from daemon.findings.probes import Probe
from daemon.rulebook.book import Entry

_WHICH_COMMAND = {"event", "command", "command_rx", "warn_once_per", "predicts_rx"}
# The plain words that a pattern starts with, where a flag follows and no top-level alternative does.
_WORDS_BEFORE_A_FLAG = re.compile(r"\^?(?:\\b)?(\w+(?:(?:\\s[+*]?| )[a-z][\w-]*)*)(?=\\[bs]| |\.[*+])([^|]*-[^|]*)")
_GROUP = re.compile(r"\\[()]|\(([^()]*)\)")


def probes(entry: Entry) -> Iterator[Probe]:
    """What is kept current for a filed rule."""
    if entry.in_play:
        yield Probe.of(entry.rule)
    if entry.state == "active" and (wide := probe(entry.rule)):
        yield wide


def probe(rule: Rule) -> Probe | None:
    """None if every working session is a chance, or if the rule's own replay tells, as an ordering's does."""
    if not (rule.matcher and (matcher := _widened(rule.matcher))):
        return None
    scope = {name: value for name, value in Probe.of(rule).check.items() if name.startswith("scope_")}
    return Probe({**scope, "matcher": matcher}, Stakes(), only_counted=True)


def _widened(matcher: Matcher) -> dict[str, Any] | None:
    if matcher.event == "edit":
        if not (matcher.content_rx or matcher.content_not_rx):
            return {"event": "edit", "path_rx": "."}
        return {"event": "edit", "path_rx": matcher.path_rx or ".", "path_not_rx": matcher.path_not_rx}
    specs = list(map(Spec.parse, matcher.command))
    heads = sorted({shlex.join([spec.program, *spec.subcommands]) for spec in specs})
    pattern = matcher.command_rx and _before_a_flag(matcher.command_rx)
    # Where the command itself is the mistake, doing it right means not running it at all.
    banned_outright = not any(spec.flags or spec.operands for spec in specs) and not pattern
    if not (heads or matcher.command_rx) or (banned_outright and matcher.written() <= _WHICH_COMMAND):
        return None
    return {"event": "bash", "command": heads, "command_rx": pattern or matcher.command_rx}


def _before_a_flag(pattern: str) -> str | None:
    flat = pattern
    while (inner := _GROUP.sub(lambda group: f"<{(group[1] or '').replace('|', '')}>", flat)) != flat:
        flat = inner
    found = _WORDS_BEFORE_A_FLAG.fullmatch(flat)
    return rf"{found[1]}\b" if found else None
