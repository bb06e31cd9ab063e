import json

from daemon.rulebook import commands
from daemon.rulebook.files import parse
from store.database import open_store
from store.events import session_key
from tests.support import bash, edit, run

STASH = {"title": "No stash", "statement": "Do not.", **bash(command="git stash")}
GENERATED = {"title": "No edits", "statement": "Do not.", "matcher": {"event": "edit", "path_rx": "^gen/"}}


def test_a_backtest_opens_only_the_sessions_that_a_rule_can_be_about(home):
    home.claude("quoted", run("ls"), run("git -C api s'ta'sh"))
    home.claude("apart", run("git status"), run("ls stash"))
    home.claude("edited", edit("gen/a.py", "x"))
    tested = home.json("test", home.write("rules.json", json.dumps([STASH, GENERATED])))
    assert [rule["sessions"] for rule in tested["rules"]] == [1, 1]
    assert home.json("test", home.write("rule.json", json.dumps(STASH)))["rules"][0]["sessions"] == 1
    with open_store(home.store) as store:
        everything = {key for (key,) in store.execute("SELECT session FROM sessions")}
        assert commands.concerning(store, [parse(STASH, "")], everything) == {session_key("claude", "quoted")}


def test_a_forgotten_sessions_commands_go_with_it(home):
    home.claude("s", run("git stash"))
    home.run("sync")
    assert home.query("SELECT count(*) FROM commands") == [(1,)]
    home.run("sessions", "forget", "s", "--yes")
    assert home.query("SELECT count(*) FROM commands") == [(0,)]
