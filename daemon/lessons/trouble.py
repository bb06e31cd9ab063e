"""The errors, reverts and stated preferences in a session: for its digest, the queue and the trend of friction."""

from functools import cache, partial

from daemon import versions
from daemon.engine import patterns
from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Matcher, Rule
from store.derive import Derivation, Tables
from store.sessions import Entry, Session
from store.steps import Edit, Reply, Run, Say, Skill, Tool

_REVERTS = ("git revert", "git restore", "git reset --hard", "git checkout --", "git checkout .")
_UNDO_NO_WORK = ("git restore --staged", "git restore -S", "git revert --abort", "git revert --continue")
_MAY_REVERT = r"revert|restore|--hard|checkout .*(?:--|\.)(?:[\s;&|)]|$)"  # spares parsing nearly every command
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


def is_revert(entry: Entry, wrappers: tuple[str, ...] = ()) -> bool:
    step, result = entry.step, entry.result
    if type(step) is not Run or "git " not in step.command or not patterns.found(_MAY_REVERT, step.command):
        return False
    if result and (not result.ran or is_error(entry)):
        return False
    return any(facts.rules for facts in _reverting(wrappers).call(step.command).facts)


@cache
def _reverting(wrappers: tuple[str, ...]) -> RuleSet:
    matcher = Matcher(event="bash", command=_REVERTS, command_not=_UNDO_NO_WORK)
    return RuleSet({"": Rule(title="Revert", statement="Revert", matcher=matcher)}, wrappers)


def is_error(entry: Entry) -> bool:
    """A silent exit 1 is how grep, diff and test say no."""
    result = entry.result
    return result is not None and result.status == "failed" and (result.exit != 1 or bool(result.output.strip()))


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


def _derive(wrappers: tuple[str, ...], session: Session) -> Tables:
    own = [entry for entry in session.entries if entry.own]
    reverts = sum(is_revert(entry, wrappers) for entry in own)
    preferences = sum(prefers(entry.step.text) for entry in own if type(entry.step) is Say)
    return {"trouble": [(sum(map(is_error, own)), reverts, preferences, _only_infrastructure(own))] if own else []}


def projection(wrappers: tuple[str, ...]) -> Derivation:
    table = """(
        session INTEGER PRIMARY KEY, errors INTEGER NOT NULL, reverts INTEGER NOT NULL,
        preferences INTEGER NOT NULL, only_infrastructure INTEGER NOT NULL
    )"""
    version = f"{versions.of_code('engine', 'lessons/trouble')} {wrappers}"
    return Derivation("trouble", version, {"trouble": table}, partial(_derive, wrappers))
