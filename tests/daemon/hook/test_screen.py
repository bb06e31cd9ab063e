import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.engine import needs, patterns
from daemon.engine.schema import Rule
from daemon.hook import client, screen
from daemon.mining import catalogue
from tests.daemon.hook.support import NPM, after, before, event, writing
from tests.support import fires


def matters(rule, payload):
    triggers = screen.triggers([Rule.model_validate(rule)], sends_output=True)
    return client.may_matter(triggers, json.dumps(payload).encode())


@pytest.mark.parametrize(
    "command",
    ["n''pm \"in\"stall", "n\\pm install", "n\0pm in\x1b[0mstall", "ls\nnpm\tinstall", "sh -c 'npm -C a in\"s\"tall'"],
)
def test_no_spelling_that_the_engine_knows_gets_past(command):
    assert fires(NPM, command.replace("\0", "").replace("\x1b[0m", ""))
    assert matters(NPM, before(command))


def test_only_tool_calls_are_screened():
    assert not matters(NPM, before("npm test"))
    assert not matters(NPM, after(before("npm install")))
    assert matters(NPM, {"prompt": json.dumps(before("ls")), **event("UserPromptSubmit")})


@pytest.mark.parametrize("check", catalogue.checks(), ids=lambda check: check.name)
def test_whatever_a_built_in_rule_fires_on_reaches_the_engine(check):
    for *_, step in check.rule.examples.fires:
        call = before(step.run) if step.run else writing(step.edit, step.added or "")
        assert matters(check.rule.body(), after(call, step.output) if check.rule.lane == "error" else call)


_patterns = st.recursive(
    st.sampled_from(["b", "Bf", "g", "-", ".", r"\b", "[bf]", "[[:alpha:]g]", r"\pL", r"\Qb\E", "(?i)f", r"\x62", "^"]),
    lambda inner: st.builds(
        str.format, st.sampled_from(["{}{}", "{}|{}", "({})?{}", "({})+{}", "{}(?:{})*", "{}{{0,2}}{}"]), inner, inner
    ),
    max_leaves=6,
)


@given(pattern=_patterns, texts=st.lists(st.text("bBfFg- ", max_size=8), min_size=20, max_size=20))
def test_a_text_that_matches_holds_the_patterns_words(pattern, texts):
    for text in texts:
        if not patterns.problem(pattern) and patterns.found(pattern, text):
            assert any(all(word in text.lower() for word in words) for words in needs.of_pattern(pattern))
