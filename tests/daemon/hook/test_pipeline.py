import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.hook.modes import MAX_TEXT
from daemon.rulebook import book
from store.database import open_store
from tests.daemon.hook.support import (
    CHECK_FIRST,
    ERROR,
    NAME,
    NOTE,
    NPM,
    PIP,
    PRINT,
    advice,
    after,
    ask,
    before,
    event,
    live_fires,
    new_hook,
    refusal,
    turn_on,
    writing,
)
from tests.support import SHOP, bash, git, lines, repository, rollout, say

hosts = pytest.mark.parametrize("host", ["claude", "codex"])


@hosts
def test_the_hook_never_grants_a_permission(home, host):
    turn_on(home, PIP)
    assert ask(home, before("ls"), host) == {}
    assert ask(home, before("pip install x"), host) == {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "additionalContext": "[rules] No pip: Use uv add instead.",
        }
    }


@hosts
def test_a_refusal_gives_the_model_the_alternative_every_time(home, host):
    turn_on(home, NPM, mode="block")
    for _ in range(3):
        answer = ask(home, before("cd ui && npm install"), host)
        assert "Use pnpm instead." in refusal(answer)
        assert list(answer) == ["hookSpecificOutput"]
        assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_advice_comes_once_a_session_and_two_at_a_time(home):
    turn_on(home, *({**PIP, "title": title} for title in "ABC"))
    assert [advice(ask(home, before("pip install x"))).count("[rules]") for _ in range(3)] == [2, 1, 0]
    assert advice(ask(home, before("pip install x", session="s2")))


def test_a_paused_call_goes_through_once_when_repeated(home):
    turn_on(home, NPM, PRINT, mode="pause")
    calls = [before(f"npm install {name}") for name in "abaa"]
    assert [bool(refusal(ask(home, call))) for call in calls] == [True, True, False, True]
    assert refusal(ask(home, before("npm install b", session="s2")))
    edits = [writing("a.py", f"print({number})") for number in (1, 2, 1)]
    assert [bool(refusal(ask(home, call))) for call in edits] == [True, True, False]


def test_repeating_a_call_does_not_lift_a_block_beside_a_pause(home):
    turn_on(home, NPM, mode="pause")
    turn_on(home, PIP, mode="block")
    assert all(refusal(ask(home, before("npm install; pip install x"))) for _ in range(3))


def test_a_pause_that_was_heeded_leaves_no_free_pass(home):
    turn_on(home, CHECK_FIRST, mode="pause")
    for _ in range(2):
        ask(home, after(writing("a.py", "x")))
        assert refusal(ask(home, before("touch shipped")))
        ask(home, after(before("sh check.sh")))
        assert ask(home, before("touch shipped")) == {}


@pytest.mark.parametrize(
    ("ending", "cleared"),
    [
        ({"tool_response": {"stdout": ""}}, True),
        ({"tool_response": {"stdout": "", "backgroundTaskId": "b1"}}, True),
        ({"tool_response": {"stdout": "", "interrupted": True}}, False),
        ({"hook_event_name": "PostToolUseFailure", "error": "Exit code 1\n"}, False),
    ],
)
def test_an_ordering_is_cleared_by_a_run_that_is_not_red(home, ending, cleared):
    turn_on(home, CHECK_FIRST, mode="block")
    ask(home, after(writing("a.py", "x")))
    ask(home, after(before("sh check.sh")) | ending)
    assert bool(refusal(ask(home, before("touch shipped")))) != cleared


@pytest.mark.parametrize(("exit", "cleared"), [(0, True), (3, False), (None, True)])
def test_codex_exit_codes_come_from_the_rollout(home, exit, cleared):
    turn_on(home, CHECK_FIRST, mode="block")
    item = {"type": "CommandExecution", "id": "exec-1", "command": ["sh", "-c", "sh check.sh"], "exit_code": exit}
    path = home.write("rollout-1.jsonl", lines(rollout("event_msg", type="item_completed", item=item), b'{"exec-1"'))
    patch = {"command": "*** Begin Patch\n*** Add File: README\n+x\n*** Add File: a.py\n+x\n*** End Patch"}
    ended = {"hook_event_name": "PostToolUse", "tool_response": "", "transcript_path": str(path)}
    ask(home, before("", tool_name="apply_patch", tool_input=patch) | ended, "codex")
    ask(home, before("sh check.sh", tool_use_id="exec-1") | ended, "codex")
    assert bool(refusal(ask(home, before("touch shipped"), "codex"))) != cleared


def test_a_command_is_judged_where_it_began(home):
    turn_on(home, {**CHECK_FIRST, "ordering": {**CHECK_FIRST["ordering"], "path_rx": "^src/a.py$"}}, mode="block")
    ask(home, call := before("cd src && echo x > a.py"))
    ask(home, after(call) | {"cwd": f"{SHOP}/src"})
    assert refusal(ask(home, before("touch shipped")))


def test_errors_names_and_secrets_fire(home):
    turn_on(home, ERROR, NAME, {**PIP, **bash(command_rx=".*<secret:token>")})
    assert "another port" in advice(ask(home, after(before("npm start"), "\x1b[31mEADDRINUSE", exit=1)))
    notice = "<task-notification>LedgerEntry</task-notification>"
    assert ask(home, event("UserPromptSubmit", prompt=notice)) == {}
    assert "append-only" in advice(ask(home, event("UserPromptSubmit", prompt="Rename LedgerEntry")))
    token = "ghp_" + "a1" * 18
    assert advice(ask(home, before(f"echo {token}")))
    assert not any(token.encode() in path.read_bytes() for path in home.data.rglob("*") if path.is_file())


def test_asking_for_the_action_lifts_a_rule(home):
    turn_on(home, {**NPM, "unless_asked": True}, mode="block")
    assert refusal(ask(home, before("npm install")))
    ask(home, event("UserPromptSubmit", prompt="Please run npm install"))
    assert ask(home, before("npm install")) == {}


@hosts
def test_notes_and_advice_come_back_after_compaction_and_blocks_still_hold(home, host):
    turn_on(home, NOTE, PIP, PRINT)
    turn_on(home, NPM, mode="block")
    assert advice(ask(home, event("SessionStart", source="startup"), host)) == "[rules] Prices: Prices are whole cents."
    assert ask(home, event("SessionStart", source="resume"), host) == {}
    ask(home, before("pip install x"), host)
    again = advice(ask(home, event("SessionStart", source="compact"), host))
    assert again.splitlines() == ["[rules] Prices: Prices are whole cents.", "[rules] No pip: Use uv add instead."]
    assert refusal(ask(home, before("npm install"), host))


def test_notes_stay_within_what_a_host_passes_on(home):
    turn_on(home, *({**NOTE, "title": f"N{number}", "statement": "x" * 400} for number in range(40)))
    assert MAX_TEXT - 500 < len(advice(ask(home, event("SessionStart", source="startup")))) <= MAX_TEXT


def test_a_change_to_the_rulebook_holds_from_the_next_call(home):
    hook = new_hook(home)

    def answer():
        return json.loads(hook.answer(json.dumps(before("npm install")).encode(), "claude"))

    assert answer() == {}
    turn_on(home, NPM)
    assert advice(answer())
    turn_on(home, NPM, mode="block")
    assert refusal(answer())
    with open_store(home.store) as store, book.changing(store):
        book.retire(store, "No npm")
    assert answer() == {}


def test_the_users_wrappers_count_and_broken_settings_switch_nothing_off(home):
    turn_on(home, NPM, mode="block")
    assert ask(home, before("quiet npm install")) == {}
    home.settings('wrappers = ["quiet"]')
    assert refusal(ask(home, before("quiet npm install")))
    home.settings("wrappers = [")
    assert refusal(ask(home, before("npm install")))


def test_a_session_not_yet_read_gets_the_repository_name_that_replay_will_use(home, tmp_path):
    theirs = repository(tmp_path / "theirs", "https://example.com/bob/shop.git")
    ours = repository(tmp_path / "ours", "git@example.com:ann/shop.git")
    git(ours, "worktree", "add", "-b", "release/1", tmp_path / "tree")
    home.claude("old", say("hi"), cwd=str(theirs))
    home.run("sync")
    turn_on(home, {**NPM, "scope_repos": ["ann/shop"], "scope_branches": ["release/*"]}, mode="block")
    assert refusal(ask(home, before("npm install", session="new", cwd=tmp_path / "tree")))
    assert ask(home, before("npm install", session="old", cwd=theirs)) == {}
    assert ask(home, before("npm install", session="on main", cwd=ours)) == {}
    home.claude("new", say("hi"), cwd=str(tmp_path / "tree"))
    assert home.repos()["new"] == "ann/shop"


def test_an_excluded_repository_is_guarded_and_not_recorded(home):
    home.settings(f'exclude = ["shop"]\n[aliases]\n"{SHOP}" = "store"')
    turn_on(home, {**NPM, "scope_repos": ["store"]}, mode="block")
    assert refusal(ask(home, before("npm install")))
    assert live_fires(home) == []


@pytest.mark.parametrize("mode", ["NORMAL", "EXCLUSIVE"])
def test_a_locked_store_is_not_waited_for(home, mode):
    turn_on(home, {**NPM, "scope_repos": ["shop"]}, mode="block")
    ask(home, before("ls"))
    with closing(sqlite3.connect(home.store, isolation_level=None)) as other:
        other.executescript(f"PRAGMA locking_mode = {mode}; INSERT INTO notes VALUES ('a', 1); BEGIN EXCLUSIVE")
        assert refusal(ask(home, before("npm install")))
    assert [fire.action for fire in live_fires(home)] == ["blocked"]


def test_a_damaged_store_leaves_the_rules_as_they_were_last_read(home):
    turn_on(home, NPM, mode="block")
    ask(home, before("ls"))
    home.store.write_bytes(b"not a database" * 100)
    assert refusal(ask(home, before("npm install")))


def test_a_missing_store_is_not_created(home):
    assert ask(home, before("npm install")) == {}
    assert not home.data.exists()


def test_damaged_files_of_the_hooks_own_are_replaced(home):
    turn_on(home, NPM, mode="pause")
    ask(home, before("npm install"))
    for path in (home.data / "live").iterdir():
        path.write_bytes(b"\xc1 torn")
    assert [bool(refusal(ask(home, before("npm install")))) for _ in range(2)] == [True, False]
    assert len(live_fires(home)) == 2


def test_with_nowhere_to_write_a_block_holds_and_a_pause_only_advises(home):
    turn_on(home, NPM, mode="block")
    turn_on(home, PIP, mode="pause")
    home.write("data/live", "a file in the folder's place")
    assert refusal(ask(home, before("npm install")))
    assert advice(ask(home, before("pip install x")))


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_a_byte_order_mark_or_a_lone_surrogate_hides_nothing(home, start):
    turn_on(home, NPM, mode="block")
    data = start + json.dumps(before("npm install \ud83d")).encode() + b"\r\n"
    assert refusal(json.loads(new_hook(home).answer(data, "claude")))


_anything = st.recursive(st.none() | st.integers() | st.text(), lambda inner: st.dictionaries(st.text(), inner))
_keys = "session_id cwd tool_name tool_input tool_use_id tool_response error prompt source transcript_path"


@hosts
@given(
    name=st.sampled_from(["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"]),
    odd=st.dictionaries(st.sampled_from(_keys.split()), _anything, max_size=3),
)
def test_fields_of_any_shape_break_nothing(home, host, name, odd):
    if not home.store.exists():
        turn_on(home, NPM, NOTE, NAME, ERROR, PRINT, CHECK_FIRST)
    assert not refusal(ask(home, before("npm install") | {"hook_event_name": name} | odd, host))
