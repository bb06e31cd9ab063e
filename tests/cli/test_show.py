from tests.cli.rulebooks import candidate, command, propose, turned_on
from tests.daemon.hook.support import ask, before, refusal
from tests.support import run, say


def test_it_takes_a_candidate_a_filed_rule_or_a_built_in_check(home):
    home.claude("s", run("git push --force"), say("no, never force push here"))
    id = candidate(home, "git-force-push")
    assert home.json("show", id[:4])["state"] == "candidate"
    home.run("propose", id, "--yes")
    shown = home.json("show", id[:4])
    assert (shown["state"], shown["origin"], shown["sessions"]) == ("proposed", "observed", 1)
    assert [(quote["text"], quote["session"]) for quote in shown["quotes"]] == [("no, never force push here", "s")]
    assert "1 fire in 1 of 1 session" in home.run("show", id).output
    assert "A built-in check" in home.run("show", "git-reset-hard").output


def test_a_missed_step_is_described_without_the_schema_s_words(home):
    ordering = {"required_command_rx": "pytest", "gated_command_rx": "git push", "gated_not_rx": "--dry-run"}
    id = propose(home, {"title": "Test first", "statement": "Run pytest.", "ordering": ordering})["id"]
    shown = home.run("show", id).output
    assert "before: git push" in shown
    assert "must run: pytest" in shown
    assert "gated" not in shown


def test_an_unknown_or_ambiguous_id_is_a_usage_error(home):
    assert "No rule has the id" in home.run("show", "zz", exit_code=2).output
    assert "Give more of it" in home.run("show", "a", exit_code=2).output


def test_a_rules_text_cannot_drive_the_terminal(home):
    id = propose(home, command("No \x1b]0;owned\x07npm", "npm", statement="\x1b[2Jgone"))["id"]
    for arguments in (["show", id], ["list"], ["activate", id, "--yes"], ["retire", id, "--yes"]):
        assert "\x1b" not in home.spawn(*arguments).communicate()[0]


def test_live_fires_are_shown_with_what_the_agent_did_next(home):
    id = turned_on(home, command("No npm", "npm", statement="Use pnpm."), "--mode", "block")
    assert "has not spoken" in home.run("show", id).output
    assert "Use pnpm." in refusal(ask(home, before("npm install")))
    home.claude("s1", run("npm install", "refused", 1), run("pnpm install"))
    assert "then: pnpm install (not repeated)" in home.run("show", id).output
    assert [(fire["action"], fire["happened_anyway"]) for fire in home.json("show", id)["live_fires"]] == [
        ("blocked", False)
    ]
    assert "1 fire (1 blocked)" in home.run("status").output
    home.run("retire", id, "--yes")
    assert ask(home, before("npm install")) == {}
