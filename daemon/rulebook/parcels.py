"""Stored sessions on their way to a worker that replays rules over them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import msgspec

from store import derive, sessions
from store.database import Store
from store.sessions import Packed, Session


class Parcel(NamedTuple):
    repos: dict[int, str]
    """By session."""
    packed: bytes

    def opened(self) -> Iterator[tuple[Session, str]]:
        """Each session with its repository."""
        for packed in msgspec.msgpack.decode(self.packed, type=list[Packed]):
            yield packed.unpack(), self.repos[packed.key]


def of(store: Store, repos: Mapping[int, str]) -> Iterator[Parcel]:
    """`repos` names the sessions, and gives the repository of each."""
    for group in derive.groups(sessions.pack(store, session) for session in repos):
        yield Parcel({each.key: repos[each.key] for each in group}, msgspec.msgpack.encode(group))
