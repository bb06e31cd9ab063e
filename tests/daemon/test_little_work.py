"""A catch-up does no more than the change and the command call for."""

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
