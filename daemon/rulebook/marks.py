"""Digests by which two rules are told to be the same, or twins."""

import json
import re
import unicodedata
from collections.abc import Collection

from daemon.engine.schema import Rule
from store.events import digest

_CHECK = {"matcher", "ordering", "anchors"}
_LIMITS = {"scope_paths", "scope_exclude_paths", "scope_branches"}
_NOT_THE_CHECK = {"warn_once_per", "predicts_rx", "display_name"}


def of(rule: Rule) -> tuple[str, ...]:
    """Twins share one of these."""
    return title(rule), check(rule)


def content(rule: Rule) -> str:
    """Equal for a rule that is filed again, whatever its examples and the commit that it was read at."""
    body = rule.model_dump(exclude={"examples", "mode", "source_ref", "supersedes_rule_id"}, exclude_defaults=True)
    body |= {"title": _plain(rule.title), "statement": _plain(rule.statement)}
    return _digest([body, declared_in(rule)])


def title(rule: Rule) -> str:
    return _digest(["title", words(rule.title) or rule.title])


def check(rule: Rule) -> str:
    """What it fires on, in whichever repository. A note has only its statement."""
    if rule.lane == "note":
        return _digest(["note", words(rule.statement) or rule.statement])
    excluded = {"matcher": _NOT_THE_CHECK, "ordering": _NOT_THE_CHECK}
    return _digest(rule.model_dump(include=_CHECK | _LIMITS, exclude=excluded, exclude_defaults=True))


def comparable(rule: Rule, other: Rule) -> bool:
    """Whether firing together shows them to be alike. Any two checks that are due before a push fire together."""
    required = {"required_command_rx", "required_path_rx"}
    ours, theirs = (each.ordering and each.ordering.model_dump(include=required) for each in (rule, other))
    return rule.lane == other.lane and ours == theirs


def declared_in(rule: Rule) -> str:
    """The instruction file's path in the repository, from `path@commit#heading`."""
    place = (rule.source_ref or "").partition("#")[0]
    path = re.sub(r"@[0-9a-f]{0,64}$", "", place)
    return path if rule.claude_md or path.lower().endswith((".md", ".mdc")) else ""


def words(text: str) -> list[str]:
    return re.findall(r"\w+", _plain(text).casefold())


def _plain(text: str) -> str:
    """The same, however an editor composed its accents and spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def meet(repos: Collection[str], others: Collection[str]) -> bool:
    """Whether two rules' repositories have one in common. No repository means all."""
    return not repos or not others or not _lowered(repos).isdisjoint(_lowered(others))


def cover(repos: Collection[str], others: Collection[str]) -> bool:
    return not repos or (bool(others) and _lowered(repos) >= _lowered(others))


def _lowered(repos: Collection[str]) -> set[str]:
    return set(map(str.lower, repos))


def _digest(value: object) -> str:
    return digest(json.dumps(_unordered(value), sort_keys=True).encode()).to_bytes(8, signed=True).hex()


def _unordered(value: object) -> object:
    """A rule's tuples are alternatives, so their order means nothing."""
    if isinstance(value, dict):
        return {key: _unordered(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_unordered, value))
    return sorted(set(value)) if isinstance(value, tuple) else value
