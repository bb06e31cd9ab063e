"""The active rules, kept in a file beside the store so that most calls open neither the store nor the rule schema."""

import marshal
import os
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, cast

import msgspec
from msgspec import Struct

from daemon import engine
from daemon.hook import client
from daemon.hosts.dialect import Heard, dialects
from store.errors import RulesError
from store.events import digest, encode
from store.fire_events import live_folder, write_whole
from store.reading_events import LESSON_ORDER
from store.steps import Edit, Run

if TYPE_CHECKING:
    from daemon.engine.ruleset import RuleSet
    from daemon.engine.schema import Rule
    from daemon.settings import Settings

_SCHEMA = os.path.join(engine.__path__[0], "schema.py")
_CLOCK_TICK_NS = 20_000_000


class Active(Struct, dict=True):
    stamp: list[tuple[int, int, int]] = []
    """Of the files that it was read from."""
    version: str = ""
    """Of the rulebook, the settings and the schema."""
    wrappers: tuple[str, ...] = ()
    needs: set[str] = set()
    """The rules' lanes, and "prompt", "change" and "repo" if one depends on those."""
    bodies: bytes = b"\x80"
    """Each rule with all its fields, which were validated when it was filed."""
    triggers: dict[str, client.Triggers] = {}
    """The client's screen, by host."""

    @cached_property
    def rules(self) -> dict[str, "Rule"]:
        return {id: cast("Rule", _plain(body)) for id, body in msgspec.msgpack.decode(self.bodies).items()}

    @cached_property
    def compiled(self) -> "RuleSet":
        from daemon.engine.ruleset import RuleSet

        return RuleSet(self.rules, self.wrappers)

    def may_care(self, heard: Heard) -> bool:
        """False only if no rule can fire on it, or remember it."""
        if heard.moment not in ("before", "after"):
            return ("prompt" if heard.moment == "prompt" else "note") in self.needs or heard.moment == "compact"
        lanes: tuple[str, ...]
        if any(type(step) is Run for step in heard.steps):
            lanes = ("command", "edit", "ordering", "name") if heard.moment == "before" else ("error", "change")
        elif any(type(step) is Edit for step in heard.steps):
            lanes = ("edit", "name") if heard.moment == "before" else ("change",)
        else:
            return False
        return not self.needs.isdisjoint(lanes)


def _plain(body: dict[str, Any]) -> SimpleNamespace:
    return SimpleNamespace(**{key: _plain(value) if type(value) is dict else value for key, value in body.items()})


def current(store_file: Path, settings_file: Path, held: Active | None) -> Active:
    """If the store cannot be read, the rules stay as they were last seen."""
    if not store_file.exists():
        return Active()
    copy = live_folder(store_file) / "active.rules"
    resident, held = held, held or _load(copy)
    files = [os.path.abspath(file) for file in (store_file, f"{store_file}-wal", settings_file, _SCHEMA)]
    with suppress(RulesError, OSError):
        stamp = client.stamp(files)
        if any(abs(time.time_ns() - changed) < _CLOCK_TICK_NS for *_, changed in stamp):
            stamp = []  # a file this fresh could change again and keep its time
        if not stamp or stamp != held.stamp:
            held = _read(store_file, settings_file, held)
            held.stamp = stamp
            if stamp:
                write_whole(copy.with_name(client.SCREEN), marshal.dumps((files, stamp, held.triggers)))
            if held is not resident:  # the service sees the store change all day, and the rules hardly ever
                write_whole(copy, encode(held))
    return held


def _load(copy: Path) -> Active:
    try:
        return msgspec.msgpack.decode(copy.read_bytes(), type=Active)
    except (OSError, msgspec.DecodeError):
        return Active()


def _read(store_file: Path, settings_file: Path, held: Active) -> Active:
    from daemon.hook import screen
    from daemon.rulebook import book
    from store.database import peek_store

    chosen = settings_or_defaults(settings_file)
    with peek_store(store_file) as store:
        latest = store.value("SELECT key FROM events WHERE seq = ?", book.version(store))  # also tells stores apart
        order = {id: place for place, id in enumerate(store.note(LESSON_ORDER) or ())}
        if (version := str(digest(f"{latest} {order} {chosen!r} {client.stamp([_SCHEMA])}".encode()))) == held.version:
            return held
        # Notes that do not fit at session start are left out from the end, so lessons go last, the best first.
        rules = dict(sorted(book.active(store).items(), key=lambda item: order.get(item[0], -1)))
    bodies = {id: {**rule.model_dump(exclude={"examples"}), "lane": rule.lane} for id, rule in rules.items()}
    needs = {need for rule in rules.values() for need in _needs(rule)}
    needs |= {"repo"} if rules and chosen.exclude else set()
    triggers = {name: screen.triggers(rules.values(), sends_output=d.SENDS_OUTPUT) for name, d in dialects().items()}
    return Active([], version, chosen.wrappers, needs, encode(bodies), triggers if rules else {})


def _needs(rule: "Rule") -> set[str]:
    reads_files = rule.matcher and (rule.matcher.body_rx or rule.matcher.body_not_rx)
    arms = rule.ordering and rule.ordering.armed_by_rx
    needs = {
        rule.lane: True,
        "prompt": rule.anchors or rule.unless_asked or rule.unless_asked_rx or arms,
        "change": rule.ordering or reads_files,
        "repo": rule.scope_repos,
    }
    return {need for need, holds in needs.items() if holds}


def settings_or_defaults(path: Path) -> "Settings":
    """A slip in the settings must not switch the rules off. Every command reports it."""
    from daemon import settings

    try:
        return settings.load(path)
    except RulesError:
        return settings.Settings()
