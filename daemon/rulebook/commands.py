"""Each session's commands in one row, so that a backtest opens only the sessions that its rules can be about."""

from collections.abc import Iterable

import zstandard

from daemon import versions
from daemon.engine import needs
from daemon.engine.schema import Rule
from store.database import Store, as_json
from store.derive import Derivation, Tables
from store.sessions import Session
from store.steps import Run


def _derive(session: Session) -> Tables:
    commands = dict.fromkeys(entry.step.command for entry in session.entries if entry.own and type(entry.step) is Run)
    return {"commands": [(zstandard.compress("\0".join(commands).encode(), 1),)] if commands else []}


COMMANDS = Derivation(
    "commands",
    versions.of_code("rulebook/commands"),
    {"commands": "(session INTEGER PRIMARY KEY, texts BLOB NOT NULL)"},
    _derive,
)


def _needs(rule: Rule) -> needs.Needs:
    if rule.ordering:
        return needs.of_pattern(rule.ordering.gated_command_rx)
    return needs.of_command(rule.matcher) if rule.matcher and rule.matcher.event != "edit" else needs.ANYTHING


def concerning(store: Store, rules: Iterable[Rule], sessions: set[int]) -> set[int]:
    """Those of the sessions in which one of the rules could fire."""
    wanted = [words for rule in rules for words in _needs(rule)]
    if not wanted or frozenset() in wanted:
        return sessions if wanted else set()
    screen = needs.Screen(wanted, or_writes=False)
    query = "SELECT session, texts FROM commands WHERE session IN (SELECT value FROM json_each(?))"
    rows = (
        (session, zstandard.decompress(texts).decode()) for session, texts in store.execute(query, as_json(sessions))
    )
    return {session for session, text in rows if screen.passes(text) and any(map(screen.passes, text.split("\0")))}
