"""The report's ids and command lines, given to the rulebook's commands."""

import re
import shlex

import pytest

from tests.cli.rulebooks import states
from tests.support import repository, run, say


def printed_commands(home, *flags):
    output = home.run("report", "--full", *flags).output
    return [shlex.split(line) for line in re.findall(r"rules (propose [0-9a-f]{8}.*?)(?:  |$)", output, re.MULTILINE)]


def assert_each_files_what_was_shown(home, *flags):
    rows = {row["id"]: row for row in home.json("report", *flags)["proposals"]}
    commands = printed_commands(home, *flags)
    for _, id, *options in commands:
        home.run("test", id, *options)
        assert shlex.join(["propose", id, *options]) in home.run("show", id, *options).output
        home.run("propose", id, *options, "--yes")
        filed = home.json("show", id)["rule"]
        assert all(filed.get(key) == rows[id]["rule"].get(key) for key in ("matcher", "ordering", "scope_repos"))
    assert not printed_commands(home, *flags)
    return {rows[id]["origin"] for _, id, *_ in commands}


def test_rows_of_every_origin_are_filed_by_the_line_that_the_report_prints(home, monkeypatch):
    monkeypatch.chdir(shop := repository(home.path / "shop"))
    file = home.write("my notes/CLAUDE.md", "- Never run `npm install`.\n")
    for id in "abc":
        home.claude(id, say(f"Task {id}"), run("npm install"), run("git clean -fd"), cwd=str(shop))
    home.claude("d", run("docker compose down"), say("Never run `docker compose down` here."), cwd=str(shop))
    origins = assert_each_files_what_was_shown(home, "--instructions", file, "--starter")
    assert origins == {"declared", "asserted", "observed", "starter"}


def test_a_row_of_one_repositorys_report_reaches_only_that_repository(home):
    for repo in ("shop", "blog"):
        for id in "abc":
            steps = run("git push origin main"), say("no, do not push to main")
            home.claude(repo + id, *steps, cwd=f"/home/ann/{repo}")
    assert assert_each_files_what_was_shown(home, "--repo", "shop")


def test_a_given_files_rule_can_be_dismissed(home):
    file = home.write("CLAUDE.md", "- Never run `npm install`.\n")
    (row,) = home.json("report", "--instructions", file)["proposals"]
    assert "--instructions" in home.run("retire", row["id"], "--yes", exit_code=2).output
    home.run("retire", row["id"], "--instructions", file, "--yes")
    assert states(home) == {row["id"]: "retired"}
    assert home.json("report", "--instructions", file)["proposals"][0]["decision"] == "skip"


@pytest.mark.parametrize("command", [("test",), ("propose", "--yes")])
def test_a_file_with_no_rule_is_an_error(home, command):
    assert "holds no rule" in home.run(*command, home.write("none.json", "[]"), exit_code=1).output


def test_a_given_files_rule_is_filed_for_the_selected_repository(home):
    home.claude("s", run("npm install"))
    options = "--instructions", home.write("CLAUDE.md", "- Never run `npm install`.\n"), "--repo", "shop"
    (row,) = home.json("report", *options)["proposals"]
    home.run("propose", row["id"], *options, "--yes")
    assert home.json("show", row["id"])["rule"]["scope_repos"] == ["shop"]
