"""When the periodic sweep is due, and its one notification. Times are stored, since timers stop during sleep."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from daemon.ingest.history import DAY
from daemon.settings import Settings
from store.database import Store
from store.errors import RulesError
from store.format import SUMMARY, SWEEP

if TYPE_CHECKING:
    from daemon.service.news import News

QUIET = 15 * 60_000
"""A session with a step more recent than this is in progress."""
_RETRY = 3_600_000
_COMMANDS_NAMED = 2


def due_at(store: Store, settings: Settings, now: int) -> int | None:
    """The first sweep is a period after the first time that this is asked."""
    if not settings.notifications:
        return None
    state = store.note(SWEEP) or {}
    if state.get("last_at", now + 1) > now:  # the clock may have been set back, too
        state = _update(store, last_at=now)
    return int(
        max(state["last_at"] + settings.sweep_days * DAY, state.get("snoozed_until", 0), state.get("retry_at", 0))
    )


def is_due(store: Store, settings: Settings, now: int) -> bool:
    due, last_step = due_at(store, settings, now), (store.note(SUMMARY) or {}).get("last_session_at") or 0
    return due is not None and due <= now and abs(now - last_step) > QUIET


def snooze(store: Store, until: int) -> None:
    _update(store, snoozed_until=until)


def run(store: Store, settings: Settings, environment: Mapping[str, str], now: int) -> None:
    from daemon.service import news, notify

    told = set(_update(store, retry_at=now + _RETRY).get("told", ()))  # in case anything below fails
    found = {item.key: item for source in news.SOURCES for item in source(store, settings) if item.key not in told}
    try:
        if found:
            notify.send("rules", _message(list(found.values())), environment)
    except RulesError as error:
        _update(store, undelivered=error.problem)
    else:
        _update(store, last_at=now, told=sorted(told | found.keys()), undelivered=None)


def _message(found: list["News"]) -> str:
    """Only counts, since a notification can show on a locked or shared screen."""
    counts = ", ".join(f"{n} {noun}{'s' * (n > 1)}" for noun, n in Counter(item.noun for item in found).items())
    commands = [command for command, _ in Counter(item.command for item in found).most_common(_COMMANDS_NAMED)]
    return f"{counts}. Run: {' and '.join(commands)}"


def _update(store: Store, **facts: object) -> dict[str, Any]:
    with store.transaction():
        store.set_note(SWEEP, state := (store.note(SWEEP) or {}) | facts)
    return state
