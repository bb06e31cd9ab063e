from collections import Counter

import pytest

from tests.clients.model import Model, Shell, Write
from tests.clients.runners import Claude, Codex, CodexDirect
from tests.daemon.hook.support import CHECK_FIRST, ERROR, NAME, NOTE, PIP, PRINT, live_fires, replayed, turn_on
from tests.support import bash, repository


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


def assert_replay_equals_live(home, session_id):
    fired = [(fire.session_id, fire.step, fire.rule, fire.detail) for fire in live_fires(home)]
    assert fired
    assert Counter(fired) == Counter(fire for fire in replayed(home) if fire[0] == session_id)


def test_every_lane_reaches_the_model_at_its_moment(home, client, shop):
    home.run("setup", "--yes")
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
