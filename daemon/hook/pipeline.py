"""One payload's way through the hook. The engine is imported only for a call that some rule may care about."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from daemon.engine.state import Fire
from daemon.hook import active, echoes, memory, modes, whereabouts
from daemon.hook.active import Active
from daemon.hook.client import TRIAL_COMMAND
from daemon.hook.memory import Memory
from daemon.hosts.dialect import Dialect, Heard, Json, dialects
from daemon.hosts.loose import well_formed
from daemon.paths import READER_FOLDER
from store import fire_events
from store.events import digest, encode, session_key
from store.fire_events import SIGNATURE, Fired, content_of
from store.steps import Edit, Run, Step

NO_OPINION = b"{}"
MAX_PAYLOAD = 32_000_000

_MAX_DETAIL = 300


class Hook:
    """Answers any number of payloads, and keeps the rules compiled until they change."""

    def __init__(
        self,
        store_file: Path,
        settings_file: Path,
        branch_at: Callable[[str], str] = whereabouts.branch_at,
        on_fire: Callable[[], object] = lambda: None,
    ) -> None:
        self.failure: Exception | None = None
        """Why the last payload was let through unjudged."""
        self._store_file = store_file
        self._settings_file = settings_file
        self._branch_at = branch_at
        self._on_fire = on_fire
        self._active: Active | None = None

    def answer(self, data: bytes, host: str) -> bytes:
        """`host` is the one whose settings ran the hook. Whatever goes wrong, the call is let through."""
        self.failure = None
        try:
            return self.judge(data, host)
        except Exception as failure:
            self.failure = failure
            return NO_OPINION

    def judge(self, data: bytes, host: str) -> bytes:
        """As `answer`, but failures are raised. Several threads may call it at once."""
        payload = _decoded(data)
        claimed = (dialect for dialect in dialects().values() if dialect.claims(payload))
        return msgspec.json.encode(self._answer(next(claimed, None) or dialects()[host], payload, host))

    def _answer(self, dialect: Dialect, payload: Json, via: str) -> Json:
        if not (heard := dialect.hear(payload)) or READER_FOLDER in heard.cwd:
            return {}
        rules = self._active = active.current(self._store_file, self._settings_file, self._active)
        if any(type(step) is Run and step.command == TRIAL_COMMAND for step in heard.steps):
            text = f"{SIGNATURE} Active rules: {len(rules.compiled.rules)}"
            return dialect.answer(payload, text, refuse=True) if heard.moment == "before" else {}
        if not rules.needs:
            return {}
        if cares := rules.may_care(heard):
            from daemon.hook import judging  # before the lock is taken, since it is slow
        session = session_key(dialect.NAME, heard.session_id)
        with memory.of_session(fire_events.state_file(self._store_file, session)) as remembered:
            remembered.cwd = remembered.cwd or heard.cwd
            self._pin(heard, remembered)
            if not cares:
                return {}
            if (refusal := echoes.earlier_refusal(remembered, heard, via)) is not None:
                return dialect.answer(payload, refusal, refuse=True) if refusal else {}
            self._place(rules, session, remembered)
            told = remembered.engine.told.copy()
            found = judging.fires(rules.compiled, remembered, heard)
            content = digest(encode([content_of(step) for step in heard.steps]))
            reply = modes.reply(rules.rules, [fire for _, fire in found], remembered, content)
            echoes.expect(remembered, heard, via, reply.text if reply.refuse else "")
            if found and not remembered.excluded:
                self._record(dialect.NAME, heard, found, reply)
        if heard.moment == "compact":
            reply = modes.reminder(rules.rules, reply, told)
        return dialect.answer(payload, reply.text, refuse=reply.refuse) if reply.text else {}

    def _pin(self, heard: Heard, remembered: Memory) -> None:
        """Give a call the folder and branch in which it began."""
        if calls := [step for step in heard.steps if type(step) is Run or type(step) is Edit]:
            begun = remembered.calls.pop(heard.call, None)
            if not begun or heard.moment == "before":
                begun = heard.cwd, self._branch_at(heard.cwd) or self._branch_at(remembered.cwd)
            if heard.moment == "before":
                remembered.calls[heard.call] = begun
            for step in calls:
                step.branch = begun[1]
                if type(step) is Run:
                    step.cwd = begun[0]

    def _place(self, rules: Active, session: int, remembered: Memory) -> None:
        if remembered.placed != rules.version:
            state, cwd, remembered.placed = remembered.engine, remembered.cwd, rules.version
            state.root = state.root or whereabouts.checkout_of(cwd)
            if "repo" in rules.needs:
                state.repo, remembered.excluded = whereabouts.repo_of(
                    self._store_file, self._settings_file, session, cwd
                )

    def _record(self, host: str, heard: Heard, found: list[tuple[Step | None, Fire]], reply: modes.Reply) -> None:
        at = time.time_ns() // 1_000_000
        fires = [
            Fired(
                rule=fire.rule,
                host=host,
                session_id=heard.session_id,
                at=at,
                action=reply.actions[fire.rule],
                call=heard.call,
                content=content_of(step),
                detail=fire.detail[:_MAX_DETAIL],
            )
            for step, fire in found
        ]
        with suppress(OSError):  # a full disk must not switch the rules off
            fire_events.spool(self._store_file, session_key(host, heard.session_id), fires)
            self._on_fire()


def _decoded(data: bytes) -> Json:
    if len(data) > MAX_PAYLOAD:
        raise ValueError(f"the payload is over {MAX_PAYLOAD // 1_000_000} MB")
    try:
        return msgspec.json.decode(data, type=Json)
    except msgspec.DecodeError:  # a BOM or a lone surrogate escape is no damage
        return msgspec.json.decode(well_formed(json.loads(data)), type=Json)
