from tests.cli.rulebooks import candidate, command, kinds, propose, states, turned_on
from tests.support import run


def test_a_retired_rule_is_off_with_its_reason_and_can_come_back(home):
    home.claude("s", run("npm test"))
    body = command("No npm", "npm")
    id = turned_on(home, body, "--mode", "pause")
    home.run("retire", id, exit_code=2)
    home.run("retire", id[:4], "--dry-run")
    assert states(home) == {id: "active"}
    home.run("retire", id, "--reason", "it nags", "--yes")
    assert home.json("status")["rules"] == {"active": 0, "proposed": 0, "retired": 1, "superseded": 0}
    assert "retired: it nags" in home.run("show", id).output
    assert home.json("list")[0]["sessions"] == 1
    assert "Already retired" in home.run("retire", id).output
    assert propose(home, body)["outcome"] == "unchanged"
    home.run("activate", id, "--yes")
    assert (home.json("list")[0]["state"], home.json("list")[0]["mode"]) == ("active", "pause")


def test_a_dismissed_candidate_and_its_twin_are_never_offered_again(home):
    home.claude("s1", run("git reset --hard"))
    row = home.proposals()["git-reset-hard"]
    home.run("retire", row["id"][:5], "--yes")
    assert home.json("status")["proposals"] == 0
    home.claude("s2", run("git reset --hard HEAD~3"))
    assert home.json("propose", "--yes")["rules"] == []
    twin = propose(home, {**row["rule"], "title": "Another name"})
    assert (twin["outcome"], kinds(twin)) == ("duplicate", [("same_check", row["id"])])
    assert states(home) == {row["id"]: "retired"}


def test_retiring_a_written_rule_dismisses_the_candidate_that_is_its_twin(home):
    home.claude("s", run("git reset --hard"))
    id = propose(home, {**home.proposals()["git-reset-hard"]["rule"], "title": "Mine"})["id"]
    home.run("retire", id, "--yes")
    assert home.json("propose", "--yes")["rules"] == []


def test_a_dismissed_candidate_can_be_turned_on_after_all(home):
    home.claude("s", run("git reset --hard"))
    id = candidate(home, "git-reset-hard")
    home.run("retire", id, "--yes")
    home.run("activate", id, "--yes")
    assert [each["what"] for each in home.json("show", id)["history"]] == ["dismissed", "proposed", "activated"]


def test_dismissing_a_new_version_leaves_the_old_one_on(home):
    old = turned_on(home, command("No npm", "npm"))
    new = propose(home, command("No npm", "npm", "npx"))["id"]
    home.run("retire", new, "--yes")
    assert states(home) == {old: "active", new: "retired"}


def test_a_twin_is_known_by_what_it_fires_on_and_a_wider_rule_is_no_twin(home):
    home.claude("s", run("git reset --hard"), run("git push --force"), run("git push origin main"))
    twin = {"title": "Mine", "statement": "No.", "matcher": {"event": "bash", "command_rx": "git reset .*--hard"}}
    for body in (twin, command("Never push", "git push")):
        home.run("retire", propose(home, body)["id"], "--yes")
    assert [filing["title"] for filing in home.json("propose", "--dry-run")["rules"]] == ["Do not force-push"]
