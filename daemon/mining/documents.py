"""An instruction file's text, with where it applies and when each line was written."""

import re

import msgspec
from msgspec import Struct

from store.snapshots import Written as Written

BEGIN = "<!-- rules:begin -->"
END = "<!-- rules:end -->"

_EXPORTED = re.compile(rf"^{BEGIN}$(?:(?!{BEGIN}).)*?^{END}$", re.MULTILINE | re.DOTALL)


class Document(Struct, frozen=True):
    repo: str | None
    """None if it applies to every repository."""
    path: str
    """From the repository's top, or as the person gave it."""
    text: str
    folder: str = ""
    """The part of the repository that a nested file governs."""
    written: tuple[Written | None, ...] = ()
    """For each line of `text.split("\\n")`, if git knows."""
    guards: dict[str, str] = {}
    """The text of the repository's git hooks and linter settings, by path."""


def without_exports(document: Document) -> Document:
    """What `rules export` wrote is already a rule, and would be offered a second time. Line numbers are kept."""
    return msgspec.structs.replace(
        document, text=_EXPORTED.sub(lambda block: "\n" * block[0].count("\n"), document.text)
    )
