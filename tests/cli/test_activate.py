from daemon.rulebook import book
from store.database import open_store
from tests.cli.rulebooks import candidate, command, propose, states, turned_on
from tests.support import run


def enforced(home):
    with open_store(home.store) as store:
        return {id: rule.mode for id, rule in book.active(store).items()}


def test_only_a_yes_turns_a_rule_on_and_activating_again_changes_its_mode(home):
    id = propose(home, command("No npm", "npm", mode="block"))["id"]
    home.run("activate", id, exit_code=2)
    home.run("activate", id, "--dry-run")
    assert enforced(home) == {}
    assert "--mode block is suggested" in home.run("activate", id[:3], "--yes").output
    assert enforced(home) == {id: "advise"}
    home.run("activate", id, "--mode", "PAUSE", "--yes")
    assert "Already on" in home.run("activate", id).output
    assert enforced(home) == {id: "pause"}
    assert "1 active" in home.run("status").output
    assert [each["detail"] for each in home.json("show", id)["history"]] == ["", "advise", "pause"]


def test_a_rule_that_cannot_hold_a_call_is_refused_that_mode_and_nothing_changes(home):
    good = propose(home, command("No npm", "npm"))["id"]
    for body in (
        {"title": "Lock", "statement": "Wait.", "matcher": {"event": "output", "content_rx": "lock"}},
        command("Newer", "pip", min_hook_version="99", novelty=True),
    ):
        bad = propose(home, body)["id"]
        assert "--mode advise" in home.run("activate", good, bad, "--mode", "block", "--yes", exit_code=2).output
    assert enforced(home) == {}


def test_setup_is_the_next_step_only_while_there_are_no_hooks(home):
    home.claude("s", run("ls"))
    id = propose(home, command("No npm", "npm"))["id"]
    assert "Next: run `rules setup`" in home.run("activate", id, "--yes").output
    home.run("setup", "--yes", "--no-service")
    assert f"`rules show {id}`" in home.run("activate", id, "--mode", "pause", "--yes").output


def test_a_candidate_must_be_filed_first(home):
    home.claude("s", run("git reset --hard"))
    assert "rules propose" in home.run("activate", candidate(home, "git-reset-hard"), "--yes", exit_code=2).output


def test_two_versions_of_a_rule_are_never_on_together(home):
    old = propose(home, command("No npm", "npm"))["id"]
    new = propose(home, command("No npm", "npm", "npx"))["id"]
    assert "versions of one rule" in home.run("activate", old, new, "--yes", exit_code=2).output
    assert enforced(home) == {}


def test_a_rule_from_a_retired_ones_revision_gives_way_when_that_comes_back(home):
    old = turned_on(home, command("No npm", "npm"))
    home.run("retire", old, "--yes")
    new = turned_on(home, command("No npm", "npm install"))
    home.run("activate", old, "--yes")
    assert states(home) == {old: "active", new: "superseded"}


def test_the_rulebook_survives_a_rebuild(home):
    home.claude("s", run("npm test"))
    id = turned_on(home, command("No npm", "npm"), "--mode", "block")
    before = home.json("show", id)
    home.run("sync", "--rebuild")
    assert home.json("show", id) == before
    assert home.json("status")["rules"]["active"] == 1
