"""What the grammar hands on: the limits of a directive, and a rule that still lacks its origin."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from textwrap import shorten
from typing import Any, NamedTuple

from daemon.engine.schema import MAX_TITLE
from daemon.mining.check import Harm
from daemon.mining.declared.areas import Area
from daemon.mining.declared.terms import Term

CONDITIONAL = "It holds only in some cases, which a check cannot tell apart."
UNCLEAR = "It names something, but the words around that were not understood."
NOTHING_NAMED = "It names no command, path or code that a check could look for."

Case = str | dict[str, Any] | list[dict[str, Any]]


class UnfitError(Exception):
    """A directive that no check can express without widening it. The message says why."""


def not_understood(words: str) -> UnfitError:
    shown = shorten(words.strip(" ,"), 60, placeholder="…")
    return UnfitError(f'A check would have to ignore "{shown}", and could then be too wide.')


@dataclass
class Limits:
    inside: list[Area] = field(default_factory=list)
    outside: list[Area] = field(default_factory=list)
    branches: list[str] = field(default_factory=list)
    having: list[Term] = field(default_factory=list)
    """It is banned only with one of these."""
    lacking: list[Term] = field(default_factory=list)
    """It is banned only without these."""
    after: list[Term] = field(default_factory=list)
    """It is banned only until these have run."""
    allowed: list[Term] = field(default_factory=list)
    topic: list[Term] = field(default_factory=list)
    """The commands that the text around it is about, which a flag on its own belongs to."""
    likely: list[Area] = field(default_factory=list)
    """The files that a ban on code is about, if it names none."""
    mentioned: list[Area] = field(default_factory=list)
    """The paths that the text around it names."""
    about_branch: str = ""
    """The branch that the text around it names."""
    purpose: str = ""
    """What the thing must not be used for, such as "install packages"."""
    unless_asked: bool = False
    bare: bool = False

    def copy(self) -> "Limits":
        lists: dict[str, Any] = {name: list(value) for name, value in vars(self).items() if isinstance(value, list)}
        return replace(self, **lists)

    def only(self, *understood: str) -> None:
        """Refuse a limit that the rule being built would drop, since dropping it widens the rule."""
        if any(
            value
            and name not in (*understood, "allowed", "topic", "likely", "bare", "purpose", "mentioned", "about_branch")
            for name, value in vars(self).items()
        ):
            raise UnfitError(CONDITIONAL)


class Draft(NamedTuple):
    title: str
    did: str
    harm: Harm
    names: list[str]
    """What a person would call it in a complaint."""
    body: dict[str, Any]
    fires: list[Case]
    silent: list[Case]


def listed(names: Iterable[str], word: str = "or") -> str:
    *first, last = dict.fromkeys(names)
    return f"{', '.join(first)} {word} {last}" if first else last


def code(terms: Iterable[Term], word: str = "or") -> str:
    return listed((f"`{term.text}`" for term in terms), word)


def title(*wordings: str) -> str:
    """The first that fits."""
    plain = [wording.replace("`", "") for wording in wordings]
    cut = plain[-1][: MAX_TITLE - 1].rsplit(" ", 1)[0].rstrip(",") + "…"
    return next((wording for wording in plain if len(wording) <= MAX_TITLE), cut)


def where(limits: Limits) -> str:
    if limits.inside:
        return f" in {listed(area.name for area in limits.inside)}"
    return f" outside {listed((area.name for area in limits.outside), 'and')}" if limits.outside else ""
