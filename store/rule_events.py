"""The rulebook's events. They are stored as arrays, so add a field only at the end, with a default."""

from typing import Literal

from msgspec import Struct

Mode = Literal["advise", "pause", "block"]


class Change(Struct, array_like=True):
    id: str
    at: int
    after: int
    """The rulebook's version before it, since equal events would share a key."""


class Filed(Change, tag="rule filed"):
    body: str
    """The rule as JSON, without the examples that came from sessions."""
    origin: str
    candidate: str
    suggested_mode: Mode
    supersedes: tuple[str, ...]
    book: str


class Dismissed(Change, tag="rule dismissed"):
    """A candidate was turned down. Its wording may be a session's, so only digests of it are here."""

    origin: str
    marks: tuple[str, ...]
    repos: tuple[str, ...]
    reason: str


class Activated(Change, tag="rule activated"):
    mode: Mode


class Retired(Change, tag="rule retired"):
    reason: str


class Superseded(Change, tag="rule superseded"):
    by: str


CHANGES = (Filed, Dismissed, Activated, Retired, Superseded)


class Source(Struct, array_like=True, frozen=True):
    """Enough of a session to forget it by id, repository or age, even after it has expired."""

    session: int
    id: str
    host: str
    repo: str
    ended: int


class Cited(Struct, array_like=True, frozen=True, tag="rule cited"):
    """Text that the rulebook took from sessions. It is erased with any one of them, but a quote outlives expiry."""

    id: str
    kind: Literal["quote", "fires", "silent", "body"]
    text: str
    """A person's words, or as JSON an example or a dismissed candidate's body."""
    sources: tuple[Source, ...] | None
    """None if it could be from any session."""
    at: int = 0
