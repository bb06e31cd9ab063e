"""A catch-up does no more than the change and the command call for."""

import json

from tests.support import run, say

STANDARD = "From now on, never use `git stash` in this repo."


def test_a_turn_is_mined_only_by_the_miners_that_noted_it(home):
    records = [run("make lint && make test"), say("please check the release notes wording")]
    home.claude("a", *records)
    everything = home.json("sync")["mined"]
    home.claude("a", *records, run("ls"), say("ok"))
    assert home.json("sync")["mined"] == 0
    home.claude("a", *records, run("ls"), say("ok"), say(STANDARD))
    assert 0 < home.json("sync")["mined"] < everything
    grown = home.json("report")["proposals"]
    assert "git stash" in str(grown)
    home.run("sync", "--rebuild")
    assert home.json("report")["proposals"] == grown


def test_listing_sessions_leaves_mining_to_the_next_sync(home):
    home.claude("a", say("hello"))
    home.run("sessions", "list")
    assert home.query("SELECT count(*) FROM replayed") == [(1,)]
    home.claude("b", say(STANDARD))
    assert len(home.json("sessions", "list")) == 2
    assert home.query("SELECT count(*) FROM replayed") == [(1,)]
    assert home.json("sync")["replayed"]
    assert home.json("status")["proposals"] == 1


def test_a_rule_that_was_replayed_is_not_replayed_again(home, monkeypatch):
    home.claude("a", run("git reset --hard"), run("git reset --hard HEAD~1"))
    home.claude("b", run("git reset --hard"), cwd="/home/ann/api")
    body = home.proposals()["git-reset-hard"]["rule"] | {"scope_repos": ["shop"]}
    path = home.write("rule.json", json.dumps(body))
    with monkeypatch.context() as patched:
        patched.delattr("daemon.findings.hits.backtest")
        stored = home.json("test", path, "--all")
    home.query("DELETE FROM replayed")
    assert home.json("test", path, "--all") == stored
    assert "HEAD~1" in str(stored)


def test_the_stored_replay_is_not_trusted_once_a_session_has_grown(home):
    home.claude("a", run("git reset --hard"))
    path = home.write("rule.json", json.dumps(home.proposals()["git-reset-hard"]["rule"]))
    home.claude("a", run("git reset --hard"), run("git reset --hard HEAD~7"))
    assert "HEAD~7" in home.run("test", path, "--all").output
