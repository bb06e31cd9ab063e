"""Which sessions hold which steps, and which one of them owns a step that forks share."""

from collections.abc import Iterable

from store import log
from store.database import Store, as_json
from store.events import Erased, Event, Grew, Member, Thread
from store.projections import Follower


def threads(events: Iterable[Event]) -> list[tuple[Thread, dict[int, Member]]]:
    """A session's threads, the main one first. A revised step keeps its place and time."""
    headers: dict[str, Thread] = {}
    members: dict[str, dict[int, Member]] = {}
    for event in events:
        if isinstance(event, Grew):
            headers[event.thread.name] = event.thread
            held = members.setdefault(event.thread.name, {})
            for member in event.members:
                if (first := held.setdefault(member.step, member)) is not member:
                    first.event = member.event
    ordered = sorted(headers.values(), key=lambda thread: (thread.subagent, thread.born, thread.name))
    return [(thread, members[thread.name]) for thread in ordered]


def other_holders(store: Store, session: int, steps: Iterable[int]) -> set[int]:
    query = """
        SELECT DISTINCT session FROM json_each(?) AS held CROSS JOIN holders ON holders.step = held.value
        WHERE session != ?
    """
    return {other for (other,) in store.execute(query, as_json(steps), session)}


def copies(store: Store, session: int) -> set[int]:
    return {step for (step,) in store.execute("SELECT step FROM copies WHERE session = ?", session)}


def settle(store: Store, sessions: Iterable[int], seq: int) -> None:
    """Decide the owner of every step in these sessions' families. The order of reading plays no part."""
    waiting = set(sessions)
    while waiting:
        family = _family(store, waiting.pop())
        waiting -= family.keys()
        owned: set[int] = set()
        for session in sorted(family, key=lambda session: _seniority(session, family)):
            steps = family[session][1].keys()
            if (copied := steps & owned) != copies(store, session):
                store.execute("DELETE FROM copies WHERE session = ?", session)
                store.execute("INSERT INTO copies SELECT ?, value FROM json_each(?)", session, as_json(copied))
                store.execute("UPDATE sessions SET changed = max(changed, ?) WHERE session = ?", seq, session)
            owned |= steps


Family = dict[int, tuple[Thread, dict[int, Member]]]


def _family(store: Store, first: int) -> Family:
    family: Family = {}
    waiting = {first}
    while waiting:
        session = waiting.pop()
        held = threads(log.of_session(store, session))
        members = {step: member for _, thread in held for step, member in thread.items()}
        family[session] = held[0][0], members
        waiting |= other_holders(store, session, members) - family.keys()
    return family


def _seniority(session: int, family: Family) -> tuple[bool, int, int, str]:
    """The original is the one not marked as a fork, then the older, then the first to go its own way."""
    thread, members = family[session]
    others = [held for other, (_, held) in family.items() if other != session]
    own = (member.at for step, member in members.items() if not any(step in held for held in others))
    return thread.forked, thread.born, next(own, 0), thread.session_id


def _apply(store: Store, after: int, upto: int) -> None:
    grown: dict[int, int] = {}
    for seq, session, event in log.between(store, after, upto, "grew", "erased"):
        if isinstance(event, Grew):
            grown[session] = seq
            steps = as_json(member.step for member in event.members)
            store.execute("INSERT OR IGNORE INTO holders SELECT value, ? FROM json_each(?)", session, steps)
        elif isinstance(event, Erased):
            store.execute("INSERT OR REPLACE INTO erased VALUES (?, ?, ?)", session, event.host, event.reason)
    for session, seq in grown.items():
        main, _ = threads(log.of_session(store, session))[0]
        store.execute(
            "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(session, main.host, main.session_id, main.cwd, main.remote, main.in_git, seq),
        )
    settle(store, grown, upto)


MEMBERSHIP = Follower(
    "membership",
    "1",
    {
        "sessions": """(
            session INTEGER PRIMARY KEY, host TEXT NOT NULL, id TEXT NOT NULL,
            cwd TEXT NOT NULL, remote TEXT NOT NULL, in_git INTEGER NOT NULL,
            changed INTEGER NOT NULL -- the log position that last changed its steps or what it owns
        )""",
        "holders": "(step INTEGER, session INTEGER, PRIMARY KEY (step, session)) WITHOUT ROWID",
        "copies": "(session INTEGER, step INTEGER, PRIMARY KEY (session, step)) WITHOUT ROWID",
        "erased": "(tombstone INTEGER PRIMARY KEY, host TEXT NOT NULL, reason TEXT NOT NULL)",
    },
    _apply,
)


def is_forgotten(store: Store, session: int) -> bool:
    return bool(store.value("SELECT 1 FROM erased WHERE tombstone = ? AND reason = 'forgotten'", session))
