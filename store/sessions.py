"""One session, read back from the log as an ordered list of steps."""

import heapq
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from store import log, membership
from store.codec import decode_step
from store.database import Store
from store.events import Located, Member
from store.steps import Result, Step, Withdrawn


class Entry(Struct, gc=False):
    step: Step
    key: int
    at: int
    own: bool
    """False for history that a fork copied. Replay needs it; counts leave it out."""
    result: Result | None = None
    approximate: bool = False
    """The host recorded no time for it."""


class Session(NamedTuple):
    key: int
    cwd: str
    worktree: str
    """The top of the checkout, if git could still be asked."""
    entries: list[Entry]


class Packed(Struct, array_like=True):
    """A session before decoding, cheap to send to a worker."""

    key: int
    cwd: str
    worktree: str
    members: list[Member]
    bodies: list[bytes]
    copies: set[int]

    def unpack(self) -> Session:
        entries: list[Entry] = []
        results: dict[str, Result] = {}
        for member, body in zip(self.members, self.bodies, strict=True):
            step = decode_step(body)
            if type(step) is Result:
                _note_result(results, step)
            elif type(step) is not Withdrawn:
                own = member.step not in self.copies
                entries.append(Entry(step, member.step, member.at, own, None, member.approximate))
        for entry in entries:
            entry.result = results.get(entry.step.id)
        return Session(self.key, self.cwd, self.worktree, entries)


def _note_result(results: dict[str, Result], result: Result) -> None:
    if not result.continues:
        results[result.id] = result
    elif (earlier := results.get(result.continues)) and earlier.status == "unknown":
        results[earlier.id] = Result(earlier.id, result.status, result.exit, earlier.output + result.output)


def pack(store: Store, session: int) -> Packed:
    events = log.of_session(store, session)
    if not (threads := membership.threads(events)):  # another process has erased it
        return Packed(session, "", "", [], [], set())
    members = list(threads[0][1].values()) if len(threads) == 1 else _merged(threads)
    cwd = threads[0][0].cwd or store.value("SELECT cwd FROM sessions WHERE session = ?", session) or ""
    worktree = next((event.worktree for event in events if isinstance(event, Located) and event.cwd == cwd), "")
    bodies = log.bodies(store, [member.event for member in members])
    return Packed(session, cwd, worktree, members, bodies, membership.copies(store, session))


def _merged(threads: list[membership.Held]) -> list[Member]:
    seen: set[int] = set()
    streams = []
    for _, held in threads:  # a step in two threads, such as a subagent's inherited history, stays in the first
        streams.append([member for step, member in held.items() if step not in seen])
        seen.update(held)
    return list(heapq.merge(*streams, key=attrgetter("at")))


def load(store: Store, session: int) -> Session:
    return pack(store, session).unpack()
