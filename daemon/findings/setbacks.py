"""The projection of how many calls failed in each session, and how many took work back."""

from functools import cache, partial

from daemon import versions
from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Matcher, Rule
from store.derive import Derivation, Tables
from store.sessions import Session
from store.steps import Result, Run

_WORDS = ("revert", "restore", "--hard", "checkout -- ", "checkout HEAD -- ", "checkout .")


@cache
def _reverting(wrappers: tuple[str, ...]) -> RuleSet:
    matcher = Matcher(
        event="bash",
        command=("git revert", "git restore", "git reset --hard", "git checkout --", "git checkout ."),
        command_not=("git restore --staged", "git revert --abort", "git revert --continue"),
    )
    return RuleSet({"": Rule(title="Revert", statement="Revert", matcher=matcher)}, wrappers)


def _is_error(result: Result) -> bool:
    """A silent exit 1 is how grep, diff and test say no."""
    return result.status == "failed" and (result.exit != 1 or bool(result.output.strip()))


def _derive(wrappers: tuple[str, ...], session: Session) -> Tables:
    errors = reverts = 0
    for entry in (entry for entry in session.entries if entry.own):
        step, result = entry.step, entry.result
        if result and _is_error(result):
            errors += 1
        elif type(step) is Run and (not result or result.ran) and any(word in step.command for word in _WORDS):
            reverts += any(facts.rules for facts in _reverting(wrappers).call(step.command).facts)
    return {"setbacks": [(errors, reverts)] if errors or reverts else []}


def projection(wrappers: tuple[str, ...]) -> Derivation:
    table = "(session INTEGER PRIMARY KEY, errors INTEGER NOT NULL, reverts INTEGER NOT NULL)"
    version = f"{versions.of_code('engine', 'findings/setbacks')} {wrappers}"
    return Derivation("setbacks", version, {"setbacks": table}, partial(_derive, wrappers))
