"""Rules about the names of new branches."""

import re

from daemon.mining.declared import drafts, lazy, limits
from daemon.mining.declared.areas import escape
from daemon.mining.declared.drafts import Draft, Limits
from daemon.mining.declared.terms import TERMS, Lexicon

_BRANCHES = r"(?:(?:all|every|new|your|the) )*branch(?:es| names?)?"
_PREFIXED = lazy.compile(
    rf"(?:{_BRANCHES} (?:(?:must|should|always) )*(?:(?:start|begin|be prefixed|are prefixed)s? with|(?:be|are) named"
    r"|(?:follow|match|use)(?: the (?:pattern|format|prefix))?)"
    rf"|(?:always )?(?:(?:prefix|start) {_BRANCHES} with|name {_BRANCHES}(?: as)?)) ({TERMS})"
)
_CREATES = r"git (?:checkout -b|switch -c|switch --create) "


def read(clause: str, given: Limits, lexicon: Lexicon) -> list[Draft]:
    if not (found := _PREFIXED.match(clause)):
        return []
    limits.read(clause[found.end() :], given, lexicon).only()
    starts = [re.fullmatch(r"([a-z]+[/-])(?:[<{*].*)?", term.text) for term in lexicon.terms(found[1])]
    prefixes = [start[1] for start in starts if start]
    if len(prefixes) < len(starts) or "type/" in prefixes:
        return []
    shown = drafts.listed(f"`{prefix}`" for prefix in prefixes)
    named = rf"{_CREATES}['\"]?(?:{'|'.join(map(escape, prefixes))}|\$)"
    return [
        Draft(
            drafts.title(f"Start branch names with {shown}"),
            f"made a branch whose name does not start with {shown}",
            "wasteful",
            ["branch name"],
            {"matcher": {"event": "bash", "command_rx": _CREATES, "command_not_rx": named}},
            ["git checkout -b x"],
            [f"git checkout -b {prefixes[0]}x", "git checkout main"],
        )
    ]
