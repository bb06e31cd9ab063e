import json

import pytest

from tests.cli.rulebooks import candidate, command, kinds, propose, saved, states, turned_on
from tests.support import edit, run, say

NPM = command("Use pnpm", "npm", statement="Use pnpm, not npm.")


def test_a_rule_is_filed_as_proposed_advice_whatever_its_file_says(home):
    home.claude("s", run("npm install"))
    id = propose(home, {**NPM, "mode": "block"})["id"]
    (row,) = home.json("list")
    assert {"id": id, "title": "Use pnpm", "state": "proposed", "mode": "advise", "sessions": 1}.items() <= row.items()
    assert home.json("status")["rules"] == {"active": 0, "proposed": 1, "retired": 0, "superseded": 0}


def test_nothing_is_filed_on_a_dry_run_or_without_a_yes(home):
    path = saved(home, NPM)
    assert "personal rulebook" in home.run("propose", path, "--dry-run").output
    assert "--yes" in home.run("propose", path, exit_code=2).output
    assert states(home) == {}


def test_filing_again_is_a_no_op_in_any_spelling(home):
    id = turned_on(home, command("Use pnpm", "npm", "npx"), "--mode", "block")
    events = home.query("SELECT count(*) FROM events")
    toml = "\ufefftitle = 'Use pnpm'\r\nstatement = 'Do it another way.'\r\n"
    toml += "[matcher]\r\nevent = 'Bash'\r\ncommand = ['npx', 'npm']"
    for name in (home.write("rule.toml", toml), id[:5].upper()):
        (filing,) = home.json("propose", name, "--yes")["rules"]
        assert (filing["id"], filing["outcome"], filing["mode"]) == (id, "unchanged", "block")
    assert home.query("SELECT count(*) FROM events") == events


def test_accents_and_spaces_as_another_editor_saves_them_make_no_new_rule(home):
    id = propose(home, command("Caf\u00e9 rule", "npm"))["id"]
    assert propose(home, command("Cafe\u0301\u00a0rule", "npm"))["id"] == id


def test_a_lone_surrogate_in_a_rule_file_is_replaced(home):
    ordering = {"required_command_rx": "a", "gated_command_rx": "b", "display_name": "\ud800"}
    id = propose(home, {"title": "T", "statement": "S", "ordering": ordering})["id"]
    assert home.json("show", id)["rule"]["ordering"]["display_name"] == "\ufffd"


def test_processes_that_file_at_once_file_each_rule_once(home):
    home.run("sync")
    paths = [saved(home, NPM, command(f"No tool{n}", f"tool{n}")) for n in range(3)]
    processes = [home.spawn("propose", path, "--yes") for path in paths]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [("", 0)] * 3
    assert list(states(home).values()) == ["proposed"] * 4


def test_a_rule_that_fails_an_example_is_refused_and_the_others_are_filed(home):
    path = saved(home, {**NPM, "examples": {"silent": ["npm view left-pad"]}}, command("No yarn", "yarn"))
    assert "should stay silent: npm view left-pad" in home.run("propose", path, "--yes", exit_code=1).output
    assert [row["title"] for row in home.json("list")] == ["No yarn"]


@pytest.mark.parametrize(
    ("check", "steps", "fires", "silent"),
    [
        (
            {"matcher": {"event": "bash", "command": "git push -f"}},
            lambda: [run("make && git push -f origin x"), run("git push --force-with-lease")],
            [{"run": "git push -f origin x"}],
            [[{"run": "git push --force-with-lease"}]],
        ),
        (
            {"matcher": {"event": "edit", "content_rx": r"print\("}},
            lambda: [edit("a.py", "x = 1\nprint(x)"), edit("a.py", "log(x)")],
            [{"edit": "a.py", "added": "print(x)"}],
            [[{"edit": "a.py", "added": "log(x)"}]],
        ),
        (
            {"matcher": {"event": "output", "content_rx": "^E_LOCK"}},
            lambda: [run("deploy", "starting\nE_LOCK held", 1)],
            [{"run": "deploy", "output": "E_LOCK held"}],
            [],
        ),
        (
            {"ordering": {"required_command_rx": "pytest", "gated_command_rx": "git push"}},
            lambda: [edit("a.py", "x"), run("git push")],
            [{"edit": "a.py"}, {"run": "git push"}],
            [],
        ),
        ({"anchors": ["ledger"]}, lambda: [say("fix the ledger")], [{"say": "fix the ledger"}], []),
    ],
)
def test_filing_adds_real_examples_that_pass(home, check, steps, fires, silent):
    home.claude("s", *steps())
    id = propose(home, {"title": "T", "statement": "S", **check})["id"]
    examples = home.json("show", id)["rule"]["examples"]
    assert (examples["fires"], examples.get("silent", [])) == ([fires], silent)
    assert len(home.json("test", id[:6])["rules"][0]["examples"]) == 1 + len(silent)


def test_no_secret_of_a_rule_file_is_stored(home):
    token = "ghp_" + "a1B2" * 9
    id = propose(home, {**NPM, "statement": f"Not {token}.", "examples": {"fires": [f"npm login {token}"]}})["id"]
    home.run("retire", id, "--yes", "--reason", f"leaked {token}")
    assert not home.holds(token)


def test_a_candidate_keeps_its_id_even_from_outside_the_window(home):
    home.claude("s", run("git reset --hard", days=-200))
    id = candidate(home, "git-reset-hard")
    assert home.json("status")["proposals"] == 1
    assert f"`rules activate {id} --mode pause`" in home.run("propose", id[:4], "--yes").output
    assert home.json("status")["proposals"] == 0
    assert states(home) == {id: "proposed"}
    assert home.json("propose", id, "--yes")["rules"][0]["outcome"] == "unchanged"


def test_a_later_run_offers_only_what_is_new_and_leaves_accepted_rules_alone(home):
    first = home.claude("s1", run("git reset --hard"), run("git push --force"))
    accepted = [filing["id"] for filing in home.json("propose", "--yes")["rules"]]
    home.run("activate", *accepted, "--yes")
    first.unlink()
    home.run("sessions", "forget", "s1", "--yes")
    home.claude("s2", run("git push --force"), run("git clean -fd"))
    (new,) = home.json("propose", "--yes")["rules"]
    assert len(accepted) == 2
    assert states(home) == {**dict.fromkeys(accepted, "active"), new["id"]: "proposed"}


def test_a_changed_rule_supersedes_but_the_old_one_stays_on_until_it_is_turned_on(home):
    def version(*commands, commit):
        return command("Use pnpm", *commands, source_ref=f"CLAUDE.md@{commit}#Tools")

    old = turned_on(home, version("npm", commit="aaa"), "--mode", "block")
    assert propose(home, version("npm", commit="bbb"))["outcome"] == "unchanged"
    middle = propose(home, version("npm", "npx", commit="ccc"))["id"]
    new = propose(home, version("npm", "yarn", commit="ddd"))["id"]
    assert states(home) == {old: "active", middle: "superseded", new: "proposed"}
    assert home.json("activate", new, "--yes")["rules"][0]["mode"] == "block"
    assert states(home) == {old: "superseded", middle: "superseded", new: "active"}
    home.run("activate", old, "--yes")
    assert states(home) == {old: "active", middle: "superseded", new: "superseded"}


def test_namesakes_of_other_repositories_or_instruction_files_stand_side_by_side(home):
    propose(home, command("Tools", "npm", scope_repos="shop", source_ref="CLAUDE.md"))
    propose(home, command("Tools", "npm", scope_repos="blog", source_ref="CLAUDE.md"))
    propose(home, command("Tools", "pip", scope_repos="shop", source_ref="api/CLAUDE.md"))
    assert list(states(home).values()) == ["proposed"] * 3


def test_the_same_check_supersedes_a_proposal_and_is_kept_out_by_an_active_rule(home):
    first = propose(home, NPM)["id"]
    second = turned_on(home, command("No npm", "npm"))
    third = propose(home, command("Avoid npm", "npm"))
    assert (third["outcome"], kinds(third)) == ("duplicate", [("same_check", second)])
    assert states(home) == {first: "superseded", second: "active"}


def test_a_rule_names_the_one_that_it_supersedes(home):
    old = turned_on(home, NPM)
    assert propose(home, command("No npm", "npm", supersedes_rule_id=old))["supersedes"] == [old]
    path = saved(home, command("No pip", "pip", supersedes_rule_id="nope"))
    assert "supersedes_rule_id" in home.run("propose", path, "--yes", exit_code=2).output


def test_rules_that_fired_on_the_same_past_steps_are_duplicates_or_overlap(home):
    home.claude("s", run("npm install"), run("npm install -D x"), run("npm test"), run("npm run a"), run("pip list"))
    old = propose(home, command("Install with pnpm", "npm install"))["id"]
    same = propose(
        home, {"title": "Keep one lock", "statement": "S", "matcher": {"event": "bash", "command_rx": "npm i"}}
    )
    assert (kinds(same), same["supersedes"]) == ([("same_fires", old)], [old])
    wider = propose(home, NPM)
    assert ("overlap", same["id"]) in kinds(wider)
    assert wider["supersedes"] == []
    assert kinds(propose(home, command("No pip", "pip"))) == []


def test_two_checks_that_are_missed_before_the_same_pushes_both_stay(home):
    home.claude("s", edit("a.py", "x"), run("git push"), edit("a.py", "y"), run("git push"))
    for tool in ("pytest", "ruff"):
        ordering = {"required_command_rx": tool, "gated_command_rx": "git push"}
        assert not kinds(propose(home, {"title": tool, "statement": "Check first.", "ordering": ordering}))
    assert list(states(home).values()) == ["proposed"] * 2


def test_shared_anchors_are_named(home):
    old = propose(home, {"title": "A", "statement": "One.", "anchors": ["Ledger", "tax"]})["id"]
    assert kinds(propose(home, {"title": "B", "statement": "Two.", "anchors": ["ledger"]})) == [("overlap", old)]


def note(title, statement):
    return {"title": title, "statement": statement, "delivery": "session_context"}


TESTS_FIRST = {
    "title": "Test first",
    "statement": "Tests come first.",
    "ordering": {"required_command_rx": r"make test\b", "gated_command_rx": "git push"},
}


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize(
    ("one", "other", "contradicts"),
    [
        (NPM, command("No pnpm", "pnpm"), True),
        (note("Sync", "Always run `git pull --rebase` first."), command("No rebase", "git pull --rebase"), True),
        (TESTS_FIRST, command("Tests are slow", "make test"), True),
        (note("Squash", "Always squash merges."), note("Keep", "Never squash merges."), True),
        (NPM, command("Do not publish", "pnpm publish"), False),
        (NPM, {**command("No pnpm", "pnpm"), "scope_repos": "blog"}, True),
        (note("Sync", "Never run `git pull --rebase`."), command("No rebase", "git pull --rebase"), False),
        (note("Sync", "Use `uv` instead of `pip`."), command("No pip", "pip"), False),
        (TESTS_FIRST, command("No parallel tests", "make test -j"), False),
    ],
)
def test_a_contradiction_is_filed_and_named(home, one, other, contradicts, backwards):
    first, second = (other, one) if backwards else (one, other)
    old = turned_on(home, first)
    filing = propose(home, second)
    assert kinds(filing) == [("contradiction", old)] * contradicts
    assert states(home) == {old: "active", filing["id"]: "proposed"}


def test_a_bad_name_or_file_is_an_error_and_files_nothing(home):
    good = saved(home, NPM)
    assert "neither a file nor" in home.run("propose", good, "zzz", "--yes", exit_code=2).output
    bad = home.write("bad.json", json.dumps({**NPM, "title": "x" * 61}))
    assert "Shorten it to 60" in home.run("propose", good, bad, "--yes", exit_code=1).output
    assert states(home) == {}
