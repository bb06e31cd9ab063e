"""Whether one command of a call was green, red or unknown."""

from functools import cache
from typing import Literal

from daemon.engine.patterns import PatternSet
from daemon.engine.shell import Command, Script
from store.steps import Result

Colour = Literal["green", "red", "unknown"]

_START = r"^(?:\[[\w:@/.-]+\] )?[\s=]*"  # task runners prefix each line
_COUNTS = r"(?:Tests?:? +|Test (?:Files|Suites:) +|[#ℹ] )?(?:\d+ \w+ ?[,|] *)*"
_SUMMARIES: dict[tuple[str, Colour], str] = {
    ("test", "red"): _COUNTS + r"[1-9]\d* (?:failed|failing|fail|errors?)(?:$|[,|]| in | \(| \|)"
    r"|(?:--- )?FAIL(?:ED)?(?:$|[\s:])|test result: FAILED|not ok \d|[#ℹ] fail [1-9]|FAILURES!|Failed! +-"
    r"|\d+ (?:examples?|tests?|runs?), (?:\d+ \w+, )*[1-9]\d* (?:failures?|errors?)"
    r"|DONE \d+ tests?, (?:\d+ skipped, )?[1-9]\d* (?:failure|error)|error: (?:could not compile|test failed)",
    ("test", "green"): _COUNTS + r"[1-9]\d* (?:passed|passing|pass)\b|ok(?:$|\s)|PASS$|OK(?:$| \()|test result: ok"
    r"|0 fail$|[#ℹ] fail 0|\d+ (?:examples?|tests?|runs?), (?:\d+ \w+, )*0 failures|DONE \d+ tests?|Passed! +-",
    ("lint", "red"): r"[1-9]\d* issues?:|Found [1-9]\d* errors?|✖ \d+ problems? \([1-9]|\S+ ?[:-] error TS\d"
    r"|error(?:\[E\d+\]:|: could not compile)|\d+ files? would be reformatted|\d+ files? inspected, [1-9]",
    (
        "lint",
        "green",
    ): r"0 issues\.|All checks passed|Success: no issues|Found 0 errors|✔ No |\d+ files? already formatted"
    r"|\d+ files? inspected, no offenses",
    ("any", "red"): r"ERROR task failed|make(?:\[\d+\])?: \*\*\*|npm (?:ERR!|error)|ELIFECYCLE|BUILD FAIL"
    r"""|error: (?:script ".*" exited|Recipe .* failed)|fatal: (?:unable to access|Could not read from remote)""",
    ("any", "green"): r"BUILD SUCCESS",
}
_FAMILIES = {
    "test": r"(?i)test|\b(?:jest|rspec|mocha|bats|tox|nox|phpunit|spec)\b",
    "lint": r"(?i)lint|\b(?:ruff|mypy|tsc|clippy|vet|rubocop|pyright|typecheck|fmt|format|black|flake8|biome)\b",
}
_MEANINGS = {f"{_START}(?:{pattern})": meaning for meaning, pattern in _SUMMARIES.items()}


@cache
def _sets() -> tuple[PatternSet, PatternSet]:
    return PatternSet(_MEANINGS), PatternSet(_FAMILIES.values())


def colour(command: Command, script: Script, result: Result) -> Colour:
    if result.background:
        return "unknown"
    if script.proven & command.bit:
        if result.status == "ok":
            return "green"
        if result.status == "failed" and script.proven >> 1 < command.bit:
            return "red"  # it comes last: it failed, or never ran
    return _by_summary(command, result.output)


def _by_summary(command: Command, output: str) -> Colour:
    summaries, families = _sets()
    seen = {_MEANINGS[pattern] for pattern in summaries.matching(output)}
    named = families.matching(" ".join(command.argvs[-1][:4]) if command.argvs else "")
    own = {family for family, pattern in _FAMILIES.items() if pattern in named}
    if not own and command.argvs and command.argvs[-1][0] not in ("git", "gh"):
        own = set(_FAMILIES)  # `make check` may run either
    red = {family for family, colour in seen if colour == "red"}
    # A task runner's complaint is about this command unless another kind of check explains it.
    if red & own or red == {"any"}:
        return "red"
    return "green" if any((family, "green") in seen for family in (*own, "any")) else "unknown"
