import json
import subprocess
from collections import Counter

import pytest

from daemon.hosts.codex import trust
from daemon.service import hooks
from tests.clients.model import Model, Shell, Write
from tests.clients.runners import Claude, Codex, CodexDirect
from tests.daemon.hook.support import (
    CHECK_FIRST,
    ERROR,
    NAME,
    NOTE,
    PIP,
    PRINT,
    live_fires,
    replayed,
    turn_on,
    without_the_engine,
)
from tests.support import bash, repository, wait_until


@pytest.fixture
def shop(home):
    return repository(home.path / "shop")


@pytest.fixture
def model():
    with Model() as running:
        yield running


@pytest.fixture(params=[Claude, Codex, CodexDirect])
def client(request, home, model, shop):
    return request.param(home, model, shop)


@pytest.fixture(params=["stopped", "running"])
def service(request, home):
    """Hooks are installed. While the service runs, the client cannot start the engine, so it must use the socket."""
    home.run("setup", "--yes", "--no-service")
    if request.param == "stopped":
        yield
        return
    with home.spawn("daemon", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as daemon:
        try:
            wait_until(lambda: (status := home.json("status"))["running"] and status["synced_at"])
            without_the_engine(home)  # not sooner, since the service mends the client as it starts
            yield
            assert hooks.client_changes()
        finally:
            daemon.terminate()


def assert_replay_equals_live(home, session_id):
    fired = [(fire.session_id, fire.step, fire.rule, fire.detail) for fire in live_fires(home)]
    assert fired
    assert Counter(fired) == Counter(fire for fire in replayed(home) if fire[0] == session_id)


def test_every_lane_reaches_the_model_at_its_moment(home, client, shop, service):
    (shop / "check.sh").write_text("test -e fixed\n")
    hello = {**PIP, **bash(command="touch hello"), "scope_repos": ["shop"], "scope_branches": ["main"]}
    turn_on(home, NOTE, NAME, ERROR, hello)
    turn_on(home, CHECK_FIRST, mode="block")
    turn_on(home, PRINT, mode="pause")
    ran = client.run(
        "Fix LedgerEntry.",
        Shell("touch hello"),  # 1: advised
        Shell("touch hello again"),  # 2: once a session
        Shell("echo EADDRINUSE; exit 1"),  # 3
        Write("cart.py", "print(1)\n"),  # 4: paused
        Shell("test -e cart.py && touch written"),
        Write("cart.py", "print(1)\n"),  # 6: repeated
        Shell("sh check.sh"),  # 7: red
        Shell("touch shipped early"),  # 8: blocked
        Shell("touch fixed"),
        Shell("sh check.sh"),  # 10: green
        Shell("touch shipped"),
    )

    told = [ran.news(rule["statement"]) for rule in (NOTE, NAME, hello, ERROR, PRINT, CHECK_FIRST)]
    assert told == [[0], [0], [1], [3], [4], [8]]
    assert {path.name for path in shop.iterdir()} >= {"hello", "again", "cart.py", "shipped"}
    assert not {path.name for path in shop.iterdir()} & {"written", "early"}
    assert_replay_equals_live(home, ran.session_id)
    assert [(fire.action, fire.outcome) for fire in live_fires(home, "No print")] == [
        ("paused", "overridden"),
        ("overridden", "overridden"),
    ]
    steps = home.sessions()[ran.session_id]
    assert [step.get("edit", step.get("run")) for step in steps if step.get("status") == "blocked"] == [
        str(shop / "cart.py"),
        "touch shipped early",
    ]


def test_a_rule_found_in_one_run_stops_the_command_in_the_next(home, client, shop, service):
    victim = shop / "cart.py"
    victim.write_text("")
    client.run("Tidy up.", Shell("unlink cart.py"))
    assert not victim.exists()

    rule = {"title": "Keep files", "statement": "Move it to the attic instead.", **bash(command="unlink")}
    home.run("propose", home.write("rule.json", json.dumps(rule)), "--yes")
    (filed,) = home.json("list")
    assert (filed["state"], filed["sessions"]) == ("proposed", 1)
    home.run("activate", filed["id"], "--mode", "block", "--yes")

    victim.write_text("")
    ran = client.run("Tidy up once more.", Shell("unlink cart.py"), Shell("mkdir attic"))
    assert victim.exists()
    assert ran.news(rule["statement"]) == [1]
    assert_replay_equals_live(home, ran.session_id)
    assert [(fire.action, fire.next, fire.outcome) for fire in live_fires(home)] == [
        ("blocked", "mkdir attic", "heeded")
    ]
    steps = home.sessions()[ran.session_id]
    assert [step["status"] for step in steps if "run" in step] == ["blocked", "ok"]
    assert not any("attic" in step.get("say", step.get("prompt", "")) for step in steps)


def test_the_agent_carries_on_when_our_client_is_gone(home, client, shop):
    home.run("setup", "--yes", "--no-service")
    (home.data / "hook" / hooks.CLIENT).unlink()
    client.run("Carry on.", Shell("touch done"))
    assert (shop / "done").exists()


def test_claude_code_gets_the_notes_again_after_compaction(home, model, shop):
    client = Claude(home, model, shop)
    home.run("setup", "--yes", "--no-service")
    turn_on(home, NOTE)
    id = client.run("Begin.", Shell("ls")).session_id
    client.run("/compact", resume=id)
    assert client.run("Go on.", resume=id).news(NOTE["statement"]) == [0]


def test_codex_runs_the_hooks_once_they_are_approved_as_the_doctor_says(home, model, shop):
    client = Codex(home, model, shop)
    client.skip_approval = False
    home.environment |= client.environment
    home.run("setup", "--yes", "--no-service")
    turn_on(home, {**PIP, **bash(command="touch")}, mode="block")
    assert "not approved yet" in home.run("doctor", exit_code=1).output
    client.run("Before approval.", Shell("touch before"))

    with (client.folder / "config.toml").open("a") as config:  # as Codex's dialog does
        for hook in trust.listed_hooks(client.environment, client.folder):
            config.write(f"\n[hooks.state.{json.dumps(hook['key'])}]\ntrusted_hash = {json.dumps(hook['currentHash'])}")
    home.run("doctor")
    client.run("After approval.", Shell("touch after"))
    assert [(shop / name).exists() for name in ("before", "after")] == [True, False]

    settings = json.loads((path := client.folder / "hooks.json").read_text())
    settings["hooks"]["PreToolUse"].insert(0, {"hooks": [{"type": "command", "command": "true"}]})
    path.write_text(json.dumps(settings))
    assert "approve" in home.run("doctor", exit_code=1).output
