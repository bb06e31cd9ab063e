import json
import os

import pytest

from tests.daemon.hook.support import ERROR, NAME, NOTE, NPM, PRINT, as_host, ask, live_fires, turn_on
from tests.support import SHARED, SHOP, bash, needs_shared


def event(name, root=SHOP, **fields):
    common = {"conversation_id": "c", "cursor_version": "3.20.0", "user_email": "ann@shop.test", "cwd": ""}
    return {"hook_event_name": name, "workspace_roots": [str(root)], **common, **fields}


def running(command, id="t1", name="preToolUse", **fields):
    return event(name, tool_name="Shell", tool_use_id=id, tool_input={"command": command, "cwd": ""}, **fields)


def writing(path, content):
    return event("preToolUse", path.parent, tool_name="Write", tool_input={"file_path": str(path), "content": content})


@pytest.mark.parametrize("hosts", [("claude", "cursor"), ("cursor", "claude")])
def test_a_call_through_both_settings_gets_one_verdict_and_counts_once(home, hosts):
    turn_on(home, NPM, mode="pause")
    first, second = (ask(home, running("npm install"), host) for host in hosts)
    assert first == second
    assert (first["permission"], "pnpm" in first["user_message"]) == ("deny", True)
    assert [ask(home, running("npm install", "t2"), host) for host in hosts] == [{}, {}]
    assert [(fire.host, fire.action) for fire in live_fires(home)] == [("cursor", "paused"), ("cursor", "overridden")]
    assert not home.holds("ann@shop.test")


@pytest.mark.parametrize(
    ("rule", "payload"),
    [
        (NOTE, event("sessionStart")),
        (NAME, event("beforeSubmitPrompt", prompt="drop LedgerEntry")),
        (NPM, running("npm install")),
        (ERROR, running("serve", name="postToolUse", tool_output='{"output": "EADDRINUSE", "exitCode": 1}')),
        (ERROR, running("serve", name="postToolUse", tool_output="EADDRINUSE")),
        (ERROR, running("serve", name="postToolUseFailure", error_message="EADDRINUSE")),
    ],
)
def test_advice_is_given_once_and_grants_nothing(home, rule, payload):
    turn_on(home, rule)
    answer = ask(home, payload, "cursor")
    assert list(answer) == ["additional_context"]
    assert rule["statement"] in answer["additional_context"]
    assert ask(home, payload, "claude") == {}
    assert len(live_fires(home)) == 1


def test_an_edit_fires_only_on_what_it_adds(home):
    turn_on(home, PRINT, mode="block")
    path = home.write("shop/a.py", b"\xef\xbb\xbfprint(1)\r\nx = 1\r\n")
    assert ask(home, writing(path, "print(1)\nx = 2\n"), "cursor") == {}
    os.mkfifo(pipe := path.with_name("pipe.py"))
    for target, content in ((path, "print(1)\nprint(1)\n"), (path.with_name("new.py"), "print(1)"), (pipe, "print(1)")):
        assert ask(home, writing(target, content), "cursor")["permission"] == "deny"


@pytest.mark.parametrize("before", [None, '{"version": 1, "hooks": {"preToolUse": [{"command": "./mine.sh"}]}}\n'])
def test_setup_installs_working_entries_and_takes_them_out_again(home, before):
    path = home.write(".cursor/hooks.json", before or "")
    if before is None:
        path.unlink()
    home.write(".cursor/projects/shop/agent-transcripts/old.txt", "user:\nhello\n")
    turn_on(home, NPM, mode="block")
    home.run("setup", "--yes")
    settings = json.loads(path.read_text())
    entry = settings["hooks"]["preToolUse"][-1]
    assert (settings["version"], set(entry)) == (1, {"command", "matcher", "timeout"})
    assert as_host(entry["command"], running("npm install"))["permission"] == "deny"
    assert as_host(entry["command"], b"{") == {}
    said = " ".join(home.run("doctor").output.split())
    assert all(part in said for part in ("a test call was refused", "never run against Cursor", "(1 found)"))
    home.run("setup", "--remove", "--yes")
    assert (path.read_text() if path.exists() else None) == before


@pytest.mark.parametrize("settings", [".cursor/hooks.json", ".claude/settings.json"])
def test_the_payload_may_come_as_a_here_document_appended_to_the_command(home, settings):
    path = home.write(settings, "{}")
    turn_on(home, NPM, mode="block")
    home.run("setup", "--yes")
    (entry,) = {event.lower(): found for event, found in json.loads(path.read_text())["hooks"].items()}["pretooluse"]
    command = entry.get("command") or entry["hooks"][0]["command"]
    line = f"{command} <<'CURSOR_HOOK_EOF'\n{json.dumps(running('npm install'))}\nCURSOR_HOOK_EOF"
    assert as_host(line, b"")["permission"] == "deny"
    (home.data / "hook/rules-hook.py").unlink()
    assert as_host(line, b"") == {}


@needs_shared
def test_real_payloads(home):
    turn_on(home, {**NPM, **bash(command="echo")}, mode="block")
    text = (SHARED / "hosts/samples/cursor/hook-payloads-2026-07.json").read_text().replace("{{PROJECT}}", SHOP)
    assert [name for name, payload in json.loads(text).items() if ask(home, payload, "cursor")] == ["preToolUseShell"]
