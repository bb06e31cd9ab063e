"""What a filed rule keeps of a session that is forgotten, or that expires."""

import time

import pytest

from daemon.ingest import history
from tests.cli.rulebooks import candidate, states
from tests.support import run, say


@pytest.fixture
def filed(home):
    home.claude("keep", run("git push --force origin walrus"))
    home.claude("gone", run("git push --force origin zanzibar"), say("no, never force push to quixote"))
    id = candidate(home, "git-force-push")
    home.run("propose", id, "--yes")
    home.run("activate", id, "--yes")
    assert all(word in str(home.json("show", id)["rule"]) for word in ("zanzibar", "walrus"))
    return id


def test_forgetting_a_session_takes_its_text_out_of_a_rule_and_leaves_the_rule_on(home, filed):
    assert filed in home.run("sessions", "forget", "gone", "--yes").output
    assert not home.holds("zanzibar")
    assert not home.holds("quixote")
    assert "walrus" in str(home.json("show", filed)["rule"])
    assert states(home) == {filed: "active"}
    home.run("test", filed)


def test_a_quote_outlives_expiry_and_can_still_be_forgotten(home, filed, monkeypatch):
    (home.path / ".claude/projects/-shop/gone.jsonl").unlink()
    home.run("sync")
    later = history.now() + 400 * history.DAY
    monkeypatch.setattr(time, "time_ns", lambda: later * 1_000_000)
    assert "quixote" in home.run("show", filed).output
    assert not home.holds("zanzibar")
    home.run("sessions", "forget", "--repo", "shop", "--yes")
    assert not home.holds("quixote")
