"""One line of `rules doctor`."""

from typing import NamedTuple

SETUP = "Run `rules setup`."


class Finding(NamedTuple):
    subject: str
    """A host's name, or a part of ours."""
    text: str
    remedy: str = ""
    """Only a problem has one."""
