"""The errors, reverts and stated preferences in a session, for its digest and its place in the queue."""

from daemon import versions
from daemon.engine import patterns
from store.derive import Derivation, Tables
from store.sessions import Entry, Session
from store.steps import Edit, Reply, Run, Say, Skill, Tool

_REVERT = r"(?:^|[;&|(] *)git (?:-C \S+ )?(?:revert\b|reset --hard|checkout (?:\S+ )?-- |restore [^-]|restore --sou)"
_INFRASTRUCTURE = (
    r"(?i)api error|(?:rate|usage).limit|overloaded|could not resolve host|network is unreachable|ECONNRESET|ENOTFOUND"
    r"|connection (?:reset|timed out)|temporary failure in name|bad gateway|service unavailable|stream disconnected"
)
# A standard is often put as a question or a wish, which the turn flags miss.
_PREFERENCE = (
    r"(?i)\b(?:always|never|instead of|rather than|prefer|conventions?|from now on|remember|claude\.md|agents\.md"
    r"|(?:should(?:n['’]?t| not)?|don['’]?t|do not|why not|we|(?:can|could)(?:n['’]?t)? (?:we|you))"
    r" (?:\w+ ){0,2}us(?:e|ing)"
    r"|(?:please|but) (?:don['’]?t|do not)|^(?:don['’]?t|do not|stop|use)|you (?:keep|forgot|didn['’]?t|should)"
    r"|why (?:did|do|are) you)\b"
)
_LONGEST_ASIDE = 600
_TELLING = r"(?i)error|fatal|fail|not found|denied|no such|cannot|unknown|invalid|not permitted"


def prefers(words: str) -> bool:
    return len(words) <= _LONGEST_ASIDE and patterns.found(_PREFERENCE, words)


def is_revert(entry: Entry) -> bool:
    step = entry.step
    return type(step) is Run and "git " in step.command and patterns.found(_REVERT, step.command)


def is_error(entry: Entry) -> bool:
    """A search with no match fails too, but silently."""
    return bool(entry.result and entry.result.status == "failed" and entry.result.output.strip())


def error_line(output: str) -> str:
    return (patterns.line_with(_TELLING, output) or output.strip().rpartition("\n")[2]).strip()


def _only_infrastructure(entries: list[Entry]) -> bool:
    """The agent never got to work: no answer came, or all that it tried failed for want of a network or a quota."""
    if calls := [entry for entry in entries if type(entry.step) in (Run, Edit, Tool, Skill)]:
        return all(
            is_error(call) and call.result and patterns.found(_INFRASTRUCTURE, call.result.output) for call in calls
        )
    replies = (entry.step.text for entry in entries if type(entry.step) is Reply)
    return all(patterns.found(_INFRASTRUCTURE, reply[:20]) for reply in replies)


def _derive(session: Session) -> Tables:
    own = [entry for entry in session.entries if entry.own]
    preferences = sum(prefers(entry.step.text) for entry in own if type(entry.step) is Say)
    row = sum(map(is_error, own)), sum(map(is_revert, own)), preferences, _only_infrastructure(own)
    return {"trouble": [row] if own else []}


TROUBLE = Derivation(
    "trouble",
    versions.of_code("lessons/trouble"),
    {
        "trouble": """(
            session INTEGER PRIMARY KEY, errors INTEGER NOT NULL, reverts INTEGER NOT NULL,
            preferences INTEGER NOT NULL, only_infrastructure INTEGER NOT NULL
        )"""
    },
    _derive,
)
