"""The real clients as readers, against the scripted model."""

import json

import pytest

from tests.clients.model import Call, Model
from tests.clients.runners import Claude, Codex
from tests.daemon.hook.support import NOTE, live_fires, turn_on
from tests.daemon.lessons.support import CENTS, QUOTE, facet, queued, session
from tests.daemon.lessons.test_sweep import SECRET
from tests.support import repository, say

DIGEST = "## session_id=a"


@pytest.fixture(params=[Claude, Codex])
def client(request, home):
    with Model() as model:
        yield request.param(home, model, repository(home.path / "shop"))


def sweep(home, client):
    with home.spawn("sweep", "--reader", client.name, "--yes", "--json", "--all", env=client.environment) as process:
        printed, complaint = process.communicate(timeout=180)
    assert printed, complaint
    return json.loads(printed)


def test_a_reader_gets_only_the_digests_has_no_tools_and_leaves_nothing(home, client):
    private = home.write("private.txt", "the private file")
    home.write(".claude/CLAUDE.md", "the person's own instructions")
    home.write(".codex/AGENTS.md", "the person's own instructions")
    session(home, "a", say(f"Look at @{private} and use {SECRET} there"))
    home.run("setup", "--yes", "--no-service")
    turn_on(home, NOTE)
    answer = {"facets": [facet(home, "a", corrections=[QUOTE], lessons=[CENTS])]}
    touch = f"touch {home.path}/touched"
    tries = [Call("Bash", {"command": touch}), Call("exec_command", {"cmd": touch})]
    tries += [Call("StructuredOutput", {"facets": [as_strict(answer["facets"][0])]})] * (client.name == "claude")
    requests = client.model.script(DIGEST, tries, json.dumps(answer))

    found = sweep(home, client)

    assert (found["problems"], found["read"], len(found["lessons"])) == ([], 1, 1)
    sent = json.dumps(client.model.requests)
    assert f"@{private}" in sent
    for text in ("the private file", "own instructions", SECRET, NOTE["statement"], "rules-sweep"):
        assert text not in sent
    offered = {tool.get("name") for request in requests for tool in request.get("tools", ())}
    assert offered <= {"StructuredOutput"}
    assert not any(item.get("tools") for request in requests for item in request.get("input", ()))
    assert not (home.path / "touched").exists()
    assert [file.name for file in home.path.glob(".c*/**/*.jsonl")] == ["a.jsonl"]
    assert (list(home.sessions()), live_fires(home)) == (["a"], [])
    assert sweep(home, client)["calls"] == 0


def as_strict(fields):
    lessons = [{"reject": [], "checked_code": False, "route": "memory", "target": None, "text": None} | CENTS]
    return {"friction": [], "standards": [], "worked_well": []} | fields | {"lessons": lessons}


def test_prose_from_a_real_client_fails_the_batch(home, client):
    session(home, "a")
    client.model.script(DIGEST, closing="They all look fine to me.")
    assert "Batch 1 failed" in sweep(home, client)["problems"][0]
    assert queued(home) == ["a"]
