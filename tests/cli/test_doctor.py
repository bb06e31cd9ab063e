import json

import pytest

from tests.daemon.hook.support import NPM, install, live_fires, turn_on


@pytest.fixture(autouse=True)
def no_codex(home):
    home.environment["PATH"] = ""


def problems(home):
    checks = json.loads(home.run("doctor", "--json", exit_code=1).stdout)["checks"]
    return [f"{check['text']} {check['remedy']}" for check in checks if not check["ok"]]


def test_a_real_call_is_tried_and_leaves_no_fire(home):
    turn_on(home, NPM)
    install(home)
    assert "a test call was refused, as it should be (active rules: 1)" in home.run("doctor").output
    assert live_fires(home) == []


def test_each_problem_comes_with_its_remedy(home):
    home.write(".claude/settings.json", '{"disableAllHooks": true}')
    assert ["rules setup" in problem for problem in problems(home)] == [True]
    install(home)
    home.settings("keep_dais = 1")
    home.store.write_bytes(b"not a database" * 500)
    found = zip(("keep_days", "damaged", "Remove disableAllHooks"), problems(home), strict=True)
    assert all(expected in problem for expected, problem in found)


def test_with_no_codex_to_ask_its_trust_record_is_read(home):
    (home.path / ".codex").mkdir()
    home.run("setup", "--yes")
    assert ["not approved yet" in problem for problem in problems(home)] == [True]
    key = json.dumps(f"{home.path}/.codex/hooks.json:pre_tool_use:0:0")
    home.write(".codex/config.toml", f'[hooks.state.{key}]\ntrusted_hash = "sha256:0"')
    home.run("doctor")
