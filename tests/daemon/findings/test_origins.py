"""Declared, mined and starter rules, side by side in one report."""

import json

import pytest

from tests.support import call, edit, git, repository, run, say

CLAUDE_MD = """# Shop
- Never use `git commit --amend`.
- Never edit `gen/` by hand.
- Keep functions small.
"""


@pytest.fixture
def shop(home):
    return repository(home.path / "shop")


def declare(shop, text, date="2020-01-01T00:00:00"):
    (shop / "CLAUDE.md").write_text(text)
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Declare", "--date", date)


def sessions(home, shop, *days, make):
    for day in days:
        home.claude(f"s{day}", say(f"task {day}", days=day), *make(day), cwd=str(shop))


def amended(day):
    return [run("git commit --amend", days=day)]


def declared(home):
    return {row["declared"]["text"]: row for row in home.proposals().values() if row["origin"] == "declared"}


@pytest.mark.parametrize(("times", "decision"), [(2, "declared_unbroken"), (3, "turn_on")])
def test_a_declared_rule_is_offered_once_three_sessions_broke_it(home, shop, times, decision):
    declare(shop, CLAUDE_MD)
    sessions(home, shop, *range(-times, 0), make=amended)
    rows = declared(home)
    assert rows["Never use `git commit --amend`."]["decision"] == decision
    assert rows["Never edit `gen/` by hand."]["decision"] == "declared_unbroken"
    output = home.run("report", "--all", "--full").output
    assert "Declared but not broken" in output
    assert '"Keep functions small."' in output


def test_a_rule_is_broken_only_from_the_day_it_was_written(home, shop):
    sessions(home, shop, -300, -299, -298, -1, make=amended)
    declare(shop, CLAUDE_MD, date=say("", days=-100)["timestamp"])
    row = declared(home)["Never use `git commit --amend`."]
    assert (row["decision"], row["sessions"]) == ("declared_unbroken", 1)


def test_a_declared_rule_absorbs_its_built_in_twin(home, shop):
    declare(shop, "Never run `git reset --hard`.\n")
    sessions(home, shop, -3, -2, -1, make=lambda day: [run("git reset --hard", days=day)])
    offered = [row for row in home.proposals().values() if row["decision"] == "turn_on"]
    assert [(row["origin"], row["suggested_mode"]) for row in offered] == [("declared", "pause")]


@pytest.mark.parametrize("answer", ["propose", "retire"])
def test_the_twin_of_an_answered_rule_stays_away_when_its_file_is_not_given_again(home, shop, answer):
    given = ("--instructions", home.write("GIVEN.md", "Never run `git reset --hard`.\n"))
    sessions(home, shop, -3, -2, -1, make=lambda day: [run("git reset --hard", days=day), say("no, my work is gone")])

    def offered(*options):
        return [row for row in home.json("report", *options)["proposals"] if row["decision"] == "turn_on"]

    assert [row["origin"] for row in offered()] == ["observed"]
    (row,) = offered(*given)
    home.run("propose", row["id"], *given, "--yes")
    if answer == "retire":
        home.run("retire", home.json("list")[0]["id"], "--yes")
    assert not offered()


def test_one_incident_earns_one_rule(home):
    push = "pytest -q | tail -1 && git push"
    home.claude("s", edit("a.py", "x"), run(push, "1 failed in 2s"), say("the tests are failing and you pushed anyway"))
    assert [name for name, row in home.proposals().items() if row["decision"] != "skip"] == ["piped-check-then-push"]


def test_a_pasted_log_is_never_quoted_as_a_complaint(home):
    pasted = "no, that is wrong, look at this:\n```\nabc123 fix lint\n```"
    for id in "abc":
        home.claude(id, edit("a.py", "x"), run("git push"), say(pasted))
    assert not home.proposals()["lint-before-push"]["quotes"]


@pytest.mark.parametrize(
    "text",
    [
        "Always run the tests with `npm test -- --runInBand`.\n",
        "Run the tests with `npm test -- --runInBand`.\n",
        "## Commands\n```bash\nnpm run build\nnpm test -- --runInBand  # all tests\n```\n",
    ],
)
def test_an_instruction_that_causes_the_failure_comes_first_with_its_correction(home, shop, text):
    declare(shop, text)

    def failed(day):
        error = "CACError: Unknown option `--runInBand`"
        return [run("npm test -- --runInBand", error, 1, days=day), run("npm test", "9 passed", days=day)]

    sessions(home, shop, -3, -2, -1, make=failed)
    first = home.json("report")["proposals"][0]
    assert "--runInBand" in first["caused_by"]["text"]
    assert "--runInBand" not in first["caused_by"]["corrected"]
    output = home.run("report").output
    assert output.index("Your instructions cause a failure") < output.index("→ Turn on")


def test_a_report_with_nothing_new_does_no_mining(home, shop):
    declare(shop, CLAUDE_MD)
    sessions(home, shop, -1, make=amended)
    assert home.json("sync")["mined"]
    again = home.json("sync")
    assert (again["mined"], again["replayed"]) == (0, 0)


def test_starter_rules_name_the_repositorys_own_branch_and_commands(home, shop, monkeypatch):
    (shop / "package.json").write_text(json.dumps({"scripts": {"test": "vitest", "lint": "eslint ."}}))
    (shop / "pnpm-lock.yaml").touch()
    git(shop, "update-ref", "refs/remotes/origin/trunk", "HEAD")
    monkeypatch.chdir(shop)
    rows = home.json("report", "--starter")["proposals"]
    assert {row["origin"] for row in rows} == {"starter"}
    titles = {row["rule"]["title"] for row in rows if row["decision"] == "turn_on"}
    assert {"Do not push to trunk", "Run pnpm run test before pushing", "Run pnpm run lint before pushing"} <= titles
    assert home.json("test", home.write("rules.json", json.dumps([row["rule"] for row in rows])))["passed"]


def test_starter_outside_a_repository_says_what_to_do(home, monkeypatch):
    monkeypatch.chdir(home.path)
    assert "Run it inside one" in home.run("report", "--starter", exit_code=2).output


def test_a_required_command_that_the_person_keeps_refusing_is_shown_as_a_conflict(home, shop):
    declare(shop, "Run `make e2e` before committing.\n")

    def refused(day):
        change = call("Edit", {"file_path": f"{shop}/a.py", "old_string": "", "new_string": "x"}, days=day)
        refusal = "The user doesn't want to proceed with this tool use."
        return [change, call("Bash", {"command": "make e2e"}, refusal, True, days=day), run("git commit", days=day)]

    sessions(home, shop, -3, -2, -1, make=refused)
    assert [(row["decision"], row["suggested_mode"]) for row in declared(home).values()] == [("turn_on", "advise")]
    assert "you refused that command in 3 sessions" in " ".join(home.run("report").output.split())


def test_a_repository_is_offered_at_most_twenty_rules(home, shop):
    declare(shop, "".join(f"- Never run `git frob --flag{n}`.\n" for n in range(22)))
    sessions(home, shop, -3, -2, -1, make=lambda day: [run(f"git frob --flag{n}", days=day) for n in range(22)])
    assert [row["decision"] for row in declared(home).values()] == ["turn_on"] * 20 + ["skip"] * 2
