"""The screen may let too much through, never too little."""

from hypothesis import given
from hypothesis import strategies as st

from daemon.engine.ruleset import RuleSet
from daemon.mining import catalogue

RULES = [check.rule for check in catalogue.checks() if check.rule.lane != "error"]
ALONE = [RuleSet({"": rule}) for rule in RULES]
COMMANDS = [
    (rules, step.run)
    for rules, rule in zip(ALONE, RULES, strict=True)
    for case in (*rule.examples.fires, *rule.examples.silent)
    for step in case
    if step.run
]


def matters(rules, command):
    return any(
        f.rules or f.starts & rules.ordered or (f.writes and rules.follows_files) for f in rules.call(command).facts
    )


def test_every_example_that_matters_passes_and_an_idle_call_does_not():
    assert all(rules._screen.passes(command) for rules, command in COMMANDS if matters(rules, command))
    assert not RuleSet(dict(enumerate(RULES)))._screen.passes("ls src 2>&1 | head")


@given(st.sampled_from(COMMANDS), st.integers(0, 40), st.sampled_from(["''", '""', "\\", "\\\n", " ", "$''"]))
def test_quoting_hides_nothing(example, at, inserted):
    rules, command = example
    command = command[:at] + inserted + command[at:]
    assert rules._screen.passes(command) or not matters(rules, command)
