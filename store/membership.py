"""Which sessions hold which steps, and which one of them owns a step that forks share."""

from collections.abc import Iterable
from itertools import dropwhile

from msgspec.structs import replace

from store import log
from store.database import Store, as_json
from store.events import Erased, Event, Grew, Member, Thread, slug_of
from store.projections import Follower

_TURN_MS = 60_000  # a poorer copy may know the time only to the minute

Held = tuple[Thread, dict[int, Member]]


def every_copy(events: Iterable[Event]) -> dict[tuple[str, int], Held]:
    """What each source has given, by thread name and richness. A revised step keeps its place and time."""
    found: dict[tuple[str, int], Held] = {}
    for event in events:
        if isinstance(event, Grew):
            thread = event.thread
            earlier, held = found.get((thread.name, thread.richness)) or (thread, {})
            found[thread.name, thread.richness] = thread if thread.cwd else replace(thread, cwd=earlier.cwd), held
            for member in event.members:
                if (first := held.setdefault(member.step, member)) is not member:
                    first.event = member.event
    return found


def threads(events: Iterable[Event]) -> list[Held]:
    """A session's threads, the main one first, each from its richest copy whichever was read first."""
    best: dict[str, Held] = {}
    for (name, _), copy in sorted(every_copy(events).items(), reverse=True):
        best[name] = _completed(best[name], copy) if name in best else copy
    return sorted(best.values(), key=lambda held: (held[0].subagent, held[0].born, held[0].name))


def _completed(richer: Held, poorer: Held) -> Held:
    """A poorer copy adds only a missing folder, and what happened after the richer one stopped being readable."""
    (thread, members), (other, others) = richer, poorer
    if members and not next(reversed(members.values())).approximate:
        end = max(member.at for member in members.values()) + _TURN_MS
        members = members | dict(dropwhile(lambda item: item[1].approximate or item[1].at <= end, others.items()))
    return replace(thread, cwd=thread.cwd or other.cwd, slug=thread.slug or other.slug), members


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


Family = dict[int, Held]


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
            store.execute("INSERT OR IGNORE INTO forgotten SELECT value FROM json_each(?)", as_json(event.steps))
    for session, seq in grown.items():
        main, _ = threads(log.of_session(store, session))[0]
        store.execute(
            "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(session, main.host, main.session_id, main.cwd, main.remote, main.in_git, seq),
        )
        store.execute("DELETE FROM slugs WHERE session = ?", session)
        if main.slug and not main.cwd:
            store.execute("INSERT INTO slugs VALUES (?, ?)", session, main.slug)
    _place_by_slug(store, upto)
    settle(store, grown, upto)


def _place_by_slug(store: Store, seq: int) -> None:
    """A session known only by its slug is in another session's folder, if exactly one such folder has that slug."""
    if not (waiting := store.execute("SELECT session, slug, cwd FROM slugs JOIN sessions USING (session)").fetchall()):
        return
    known: dict[str, str] = {}
    for (cwd,) in store.execute("SELECT DISTINCT cwd FROM sessions WHERE session NOT IN (SELECT session FROM slugs)"):
        known[slug_of(cwd)] = "" if slug_of(cwd) in known else cwd
    for session, slug, cwd in waiting:
        if (found := known.get(slug, "")) != cwd:
            store.execute("UPDATE sessions SET cwd = ?, changed = ? WHERE session = ?", found, seq, session)


MEMBERSHIP = Follower(
    "membership",
    "3",
    {
        "sessions": """(
            session INTEGER PRIMARY KEY, host TEXT NOT NULL, id TEXT NOT NULL,
            cwd TEXT NOT NULL, remote TEXT NOT NULL, in_git INTEGER NOT NULL,
            changed INTEGER NOT NULL -- the log position that last changed its steps or what it owns
        )""",
        "slugs": "(session INTEGER PRIMARY KEY, slug TEXT NOT NULL)",
        "holders": "(step INTEGER, session INTEGER, PRIMARY KEY (step, session)) WITHOUT ROWID",
        "copies": "(session INTEGER, step INTEGER, PRIMARY KEY (session, step)) WITHOUT ROWID",
        "forgotten": "(step INTEGER PRIMARY KEY)",
        "erased": "(tombstone INTEGER PRIMARY KEY, host TEXT NOT NULL, reason TEXT NOT NULL)",
    },
    _apply,
)


def is_forgotten(store: Store, session: int) -> bool:
    return bool(store.value("SELECT 1 FROM erased WHERE tombstone = ? AND reason = 'forgotten'", session))


def forgotten_among(store: Store, steps: Iterable[int]) -> set[int]:
    if not store.value("SELECT 1 FROM forgotten LIMIT 1"):
        return set()
    query = "SELECT step FROM json_each(?) AS read CROSS JOIN forgotten ON forgotten.step = read.value"
    return {step for (step,) in store.execute(query, as_json(steps))}
