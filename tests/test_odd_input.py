"""No odd value or damaged byte gets past a parser as a fault of ours. HYPOTHESIS_PROFILE=long tries more."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.engine.ruleset import RuleSet
from daemon.hosts import cursor
from daemon.hosts.dialect import dialects
from daemon.hosts.protocol import Search
from daemon.ingest import reading
from daemon.rulebook import cases, files
from store.errors import RulesError
from store.events import encode
from tests.daemon.hook import support as hook
from tests.daemon.hosts.cursor.support import chat, exchange, ide, prompt, rows, shell, tool, typed
from tests.odd import mutated
from tests.support import SHOP, Home

MESSAGES = [prompt("hello"), *exchange("c1", "ls", "Exit code: 1\n\nCommand output:\n\nno", isError=True)]
BUBBLES = [typed("hello"), shell("ls", 1, "no"), tool("edit_file_v2", {"path": "a"}, {"diff": {"chunks": [{}]}})]
CALL, CURSORS = hook.before("npm install"), dialects()["cursor"].trial("s", SHOP, "npm install")
PAYLOADS = [
    *(CALL, hook.after(CALL, "EADDRINUSE", 1), hook.after(CALL) | {"transcript_path": "/none/rollout-1"}),
    *(hook.writing("a.py", "print(1)"), hook.event("UserPromptSubmit", prompt="LedgerEntry")),
    *(CURSORS, CURSORS | {"hook_event_name": "postToolUse", "tool_output": '{"output": "x", "exitCode": 1}'}),
]
RULES = [hook.NPM | {"examples": {"fires": [[{"run": "x", "exit": 0}]]}}, hook.NAME, hook.PRINT, hook.CHECK_FIRST]


@given(data=st.data())
def test_a_cursor_database_is_read_or_named_whatever_is_in_it(tmp_path_factory, data):
    home = Home(tmp_path_factory.mktemp("odd"))
    if data.draw(st.booleans()):
        path = chat(home, "c", *(mutated(message, data.draw) for message in MESSAGES))
    else:
        values = rows("c", *BUBBLES).items()
        path = ide(home, {key: json.dumps(mutated(json.loads(value), data.draw)) for key, value in values})
    content = bytearray(path.read_bytes())
    used = [at for at, byte in enumerate(content) if byte]
    for at in data.draw(st.lists(st.integers(0, len(used) - 1), max_size=3)):
        content[used[at]] ^= 0x80
    path.write_bytes(content)
    found = cursor.find(Search(home.environment, lambda error: None, lambda name: ""))
    pieces = reading.read_all([reading.Task(0, "cursor", source, None) for source in found])
    assert not [piece.error for piece in pieces if piece.error.startswith("our parser")]


@pytest.fixture
def judge(home):
    hook.turn_on(home, hook.NPM, hook.PRINT, hook.CHECK_FIRST, mode="block")
    hook.turn_on(home, hook.NAME, hook.ERROR)
    return hook.new_hook(home).judge


@given(data=st.data())
def test_a_payload_with_any_value_is_judged_and_never_granted(judge, data):
    payload = data.draw(st.sampled_from(PAYLOADS))
    key = data.draw(st.sampled_from(list(payload)))
    answer = judge(json.dumps(payload | {key: mutated(payload[key], data.draw)}).encode(), "claude")
    assert isinstance(json.loads(answer), dict)
    assert b'"allow"' not in answer


@given(data=st.data())
def test_a_rule_with_any_value_is_refused_by_name_or_can_be_run_and_stored(data):
    try:
        rule = files.parse(mutated(data.draw(st.sampled_from(RULES)), data.draw), "rule.json")
    except RulesError as error:
        problem = error.problem
    else:
        assert cases.try_examples(RuleSet({"r": rule}), "r", silent=["true"])[-1].passed
        assert encode(rule.body())
        return
    assert problem.startswith("rule.json: ")
