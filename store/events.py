"""The events of the log other than steps, and how every event is encoded and keyed.

Like steps these are stored as arrays, so add a field only at the end, with a default.
"""

import re
from hashlib import blake2b
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from store.steps import Result, Step

VERSION = 1

Reason = Literal["forgotten", "expired"]


class Thread(Struct, array_like=True):
    """One stream of a session's steps: its main transcript, a subagent's, or the rest after a rewind."""

    host: str
    session_id: str
    name: str
    cwd: str = ""
    remote: str = ""
    born: int = 0
    """When the stream was created, in ms. A fork's is later than the steps that it copied."""
    forked: bool = False
    subagent: bool = False
    in_git: bool = False
    richness: int = 0
    """Threads of one name are copies of one stream, with no ids in common. The richest is the one that counts."""
    slug: str = ""
    """The folder as `slug_of` gives it, where the host records nothing better."""

    @property
    def session(self) -> int:
        return session_key(self.host, self.session_id)


class Member(Struct, array_like=True, omit_defaults=True, gc=False):
    step: int
    """The step's identity, which its revisions and its copies in other sessions share."""
    event: int
    """The key of the event that holds this revision."""
    at: int
    approximate: bool = False
    """The host recorded no time for it, so `at` is its file's or a neighbour's."""


class Grew(Struct, array_like=True, tag="grew"):
    """A thread gained these steps, in this order."""

    thread: Thread
    members: list[Member]
    after: int
    """The thread's previous such event, so that returning to an old revision is a new event."""


class Located(Struct, array_like=True, tag="located"):
    """What git said about a session's folder while it still existed."""

    cwd: str
    worktree: str
    repository: str
    remote: str


class Erased(Struct, array_like=True, tag="erased"):
    """A tombstone. It holds counts and hashes, and no text."""

    reason: Reason
    host: str
    at: int
    counts: dict[str, int]
    steps: list[int] = []
    """The identities of the steps that were forgotten with it, which a later fork must not bring back."""


Event = Grew | Located | Erased


class Row(NamedTuple):
    """An event, ready to append."""

    key: int
    kind: str
    session: int | None
    body: bytes


encode = msgspec.msgpack.Encoder().encode
decode_event = msgspec.msgpack.Decoder(Event).decode


def digest(data: bytes) -> int:
    """A 64-bit key, which SQLite stores and indexes as a plain integer."""
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def session_key(host: str, session_id: str) -> int:
    return digest(f"{host}:{session_id}".encode())


def slug_of(path: str) -> str:
    """A path with its punctuation lost. Many paths give one slug, so compare slugs and never decode one."""
    return re.sub("[^A-Za-z0-9]+", "-", path).strip("-")


def identity(step: Step) -> int:
    # A result has its call's id.
    return digest((f"{step.id}:result" if type(step) is Result else step.id).encode())


def event_row(event: Struct, session: int | None = None) -> Row:
    """An event that names a session is erased with it."""
    body = encode(event)
    return Row(digest(b"%d" % (session or 0) + body), str(event.__struct_config__.tag), session, body)
