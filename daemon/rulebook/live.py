"""The record of live fires: into the log, and back out, joined to what their sessions did next."""

from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from daemon.ingest.history import DAY, now
from daemon.rulebook.replay import as_seen
from store import fire_events, log, membership, sessions
from store.database import Store
from store.events import event_row, session_key
from store.fire_events import FIRE_COUNTS, Action, Fired, content_of
from store.sessions import Entry
from store.steps import Edit, Run

_WAIT_FOR_TRANSCRIPT = DAY
_KEEP_STATE = 30 * DAY

Outcome = Literal["heeded", "ignored", "overridden", "unknown"]


class LiveFire(NamedTuple):
    rule: str
    host: str
    session_id: str
    at: int
    action: Action
    detail: str
    step: int | None
    """The place in the session's entries. None at its start, or while the transcript has not been read."""
    next: str
    """The agent's next command, or "edit PATH"."""
    outcome: Outcome
    """Ignored: a later call broke the rule again and ran. Overridden: this paused call was repeated."""

    @property
    def happened_anyway(self) -> bool:
        return self.outcome in ("ignored", "overridden")

    @property
    def heard(self) -> bool:
        """The others follow one that was."""
        return self.action not in ("muted", "overridden")


def catch_up(store: Store) -> None:
    """Log the fires that hooks left, and remove what they keep of forgotten sessions. Call it after projecting."""
    done: list[Path] = []
    with store.transaction():
        for path, waiting in fire_events.spooled(store.path).items():
            session = fire_events.session_of(path) or 0
            if membership.is_forgotten(store, session):
                waiting = []
            elif not _is_stored(store, session):
                if any(fire.at > now() - _WAIT_FOR_TRANSCRIPT for fire in waiting):
                    continue
                # Nobody could name this session to forget it, so none of its text is kept.
                waiting = [msgspec.structs.replace(fire, detail="") for fire in waiting]
            log.append(store, [event_row(fire, session) for fire in waiting])
            done.append(path)
        store.set_note(FIRE_COUNTS, _counts(store))
    for path in (*done, *_left_over(store)):
        path.unlink(missing_ok=True)


def _is_stored(store: Store, session: int) -> bool:
    return bool(store.value("SELECT 1 FROM events WHERE session = ? AND kind = 'grew'", session))


def _left_over(store: Store) -> list[Path]:
    found = []
    for path in fire_events.live_folder(store.path).glob("*"):
        with suppress(FileNotFoundError):
            if path.suffix != ".fires" and (session := fire_events.session_of(path)) is not None:
                old = path.stat().st_mtime * 1000 < now() - _KEEP_STATE
                if old or membership.is_forgotten(store, session):
                    found.append(path)
    return found


def _counts(store: Store) -> dict[str, object]:
    heard = [fire for fire in recorded(store) if fire.action != "muted"]
    return {"fires": len(heard), "last_at": heard[-1].at if heard else None, **Counter(f.action for f in heard)}


def recorded(store: Store) -> list[Fired]:
    """Every fire, oldest first, whether or not it has reached the log."""
    waiting = [
        fire
        for path, fires in fire_events.spooled(store.path).items()
        if not membership.is_forgotten(store, fire_events.session_of(path) or 0)
        for fire in fires
    ]
    logged = [fire for _, _, fire in log.of_types(store, Fired)]
    unique = {(fire.at, fire.nonce, fire.session_id): fire for fire in (*waiting, *logged)}
    return [unique[key] for key in sorted(unique)]


def joined(store: Store, some: list[Fired]) -> list[LiveFire]:
    """Newest first. Give all of a rule's fires in a session, or none."""
    by_session: dict[int, dict[str, list[Fired]]] = defaultdict(lambda: defaultdict(list))
    for fire in some:
        by_session[session_key(fire.host, fire.session_id)][fire.rule].append(fire)
    found = []
    for session, by_rule in by_session.items():
        has_steps = any(fire.content for own in by_rule.values() for fire in own) and _is_stored(store, session)
        entries = sessions.load(store, session).entries if has_steps else []
        places = defaultdict(list)
        for index, entry in enumerate(entries):
            if step := as_seen(entry.step):
                places[content_of(step)].append(index)
        for own in by_rule.values():
            found += _joined(own, entries, places)
    return sorted(found, key=lambda fire: fire.at)[::-1]


def _joined(fires: list[Fired], entries: list[Entry], places: dict[int, list[int]]) -> list[LiveFire]:
    """One rule's fires in one session."""
    steps: list[int | None] = []
    for fire in fires:
        steps.append(_step_of(fire, entries, [place for place in places.get(fire.content, ()) if place not in steps]))
    ran = [
        fire
        for fire, step in zip(fires, steps, strict=True)
        if fire.call and not fire.refused and (step is None or not (ended := entries[step].result) or ended.ran)
    ]
    found = []
    for fire, step in zip(fires, steps, strict=True):
        following = "" if step is None else _next_call(entries, step)
        again = [other for other in ran if other.nonce > fire.nonce and other.call != fire.call]
        outcome: Outcome = "ignored" if again else "unknown" if step in (None, len(entries) - 1) else "heeded"
        if fire.action == "overridden" or (fire.action == "paused" and any(o.content == fire.content for o in again)):
            outcome = "overridden"
        found.append(
            LiveFire(fire.rule, fire.host, fire.session_id, fire.at, fire.action, fire.detail, step, following, outcome)
        )
    return found


def _step_of(fire: Fired, entries: list[Entry], alike: list[int]) -> int | None:
    """By the host's id, else the nearest in time. A call is made before its hook runs."""

    def distance(place: int) -> tuple[bool, bool, int]:
        entry = entries[place]
        return entry.step.id != fire.call, bool(fire.call) and entry.at > fire.at, abs(entry.at - fire.at)

    return min(alike, key=distance, default=None)


def _next_call(entries: list[Entry], after: int) -> str:
    for index in range(after + 1, len(entries)):
        if isinstance(step := entries[index].step, Run):
            return step.command
        if isinstance(step, Edit):
            return f"edit {step.path}"
    return ""
