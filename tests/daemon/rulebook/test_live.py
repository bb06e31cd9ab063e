import errno
from pathlib import Path
from unittest.mock import Mock

from daemon.ingest import history
from daemon.rulebook import live
from store.database import open_store
from store.fire_events import FIRE_COUNTS
from store.format import peek_note
from tests.daemon.hook.support import NPM, PIP, after, ask, before, live_fires, refusal, turn_on, writing
from tests.support import SHOP, bash, call, message, run, say


def attempt(home, command, session="s1"):
    """The transcript's records of a command, as the hook has answered it."""
    records = run(command)
    id = records[0]["message"]["content"][0]["id"]
    if reason := refusal(ask(home, before(command, session=session, tool_use_id=id))):
        records[1]["message"]["content"][0] |= {"is_error": True, "content": reason}
    return records


def test_a_fire_says_what_the_agent_did_next_and_whether_the_mistake_happened_anyway(home):
    turn_on(home, NPM, mode="pause")
    turn_on(home, PIP)
    scripts = {
        "heeds": ["npm install", "pnpm install"],
        "insists": ["npm install", "npm install", "ls"],
        "ignores": ["pip install a", "pip install b"],
    }
    for session, commands in scripts.items():
        home.claude(session, say("go"), *(attempt(home, command, session) for command in commands))
    assert [(f.session_id, f.step, f.action, f.next, f.outcome, f.happened_anyway) for f in live_fires(home)] == [
        ("heeds", 1, "paused", "pnpm install", "heeded", False),
        ("insists", 1, "paused", "npm install", "overridden", True),
        ("insists", 2, "overridden", "ls", "overridden", True),
        ("ignores", 1, "advised", "pip install b", "ignored", True),
        ("ignores", 2, "muted", "", "unknown", False),
    ]
    assert peek_note(home.store, FIRE_COUNTS).items() >= {"fires": 4, "paused": 2, "advised": 1}.items()


def test_fires_reach_the_log_once_and_survive_a_rebuild(home):
    turn_on(home, NPM, mode="block")
    home.claude("s1", attempt(home, "npm install"), attempt(home, "npm install"))
    waiting = {path: path.read_bytes() for path in home.data.glob("live/*.fires")}
    first = live_fires(home)
    assert not list(home.data.glob("live/*.fires"))
    for path, data in waiting.items():  # as if the process had died before deleting them
        path.write_bytes(data)
    home.run("sync", "--rebuild")
    assert live_fires(home) == first
    assert home.query("SELECT count(*) FROM events WHERE kind = 'fired'") == [(2,)]


def holds(home, text):
    return any(text.encode() in path.read_bytes() for path in home.data.rglob("*") if path.is_file())


def test_forgetting_a_session_erases_its_fires_and_what_the_hook_remembers(home):
    turn_on(home, NPM, {**PIP, **bash(command="git commit", body_rx="WIP")})
    home.claude("s1", attempt(home, "npm install zanzibar"))
    assert live_fires(home)
    ask(home, after(writing("message.txt", "zanzibar")))
    ask(home, before("npm install zanzibar again"))
    home.run("sessions", "forget", "s1", "--yes")
    assert live_fires(home) == []
    assert not holds(home, "zanzibar")


def test_a_fire_with_no_transcript_is_shown_at_once_and_logged_without_its_text(home, monkeypatch):
    turn_on(home, NPM)
    ask(home, before("npm install zanzibar"))
    assert [(fire.detail, fire.step) for fire in live_fires(home)] == [("npm install zanzibar", None)]
    monkeypatch.setattr(live, "now", lambda: history.now() + 31 * history.DAY)
    with open_store(home.store) as store:
        live.catch_up(store)
        assert [fire.detail for fire in live.recorded(store)] == [""]
    assert not holds(home, "zanzibar")
    assert not list(home.data.glob("live/*.state"))


def test_our_own_words_are_neither_a_persons_nor_a_failure(home):
    words = "[rules] No npm: Never use npm, always use pnpm."
    context = {"type": "attachment", "attachment": {"type": "hook_additional_context", "content": [words]}}
    home.claude(
        "s1",
        context,
        message("user", f"<system-reminder>{words}</system-reminder>go"),
        call("Bash", {"command": "npm install"}, words, error=True),
        call("Write", {"file_path": f"{SHOP}/a", "content": ""}, f"PreToolUse:Write hook error: {words}", error=True),
        version="2.0.50",
    )
    assert [step.get("say") or step["status"] for step in home.sessions()["s1"]] == ["go", "blocked", "blocked"]


def test_a_full_disk_leaves_no_drafts_behind(home, monkeypatch):
    turn_on(home, NPM, mode="block")
    monkeypatch.setattr(Path, "write_bytes", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    assert refusal(ask(home, before("npm install")))
    assert not list(home.data.glob("live/*.draft"))
