import json

import pytest

from tests.support import claude_lines, edit, message, run, say


def test_show_numbers_the_persons_turns(home):
    home.claude("abc123", say("add tax"), edit("tax.py", "x"), run("pytest", "1 failed", 1), say("no, use cents"))
    output = home.run("sessions", "show", "abc").output
    for expected in ("1  You:", "edit tax.py (+1)", "$ pytest  [exit 1]", "2  You (correction):"):
        assert expected in output


def test_an_id_must_name_one_session(home):
    home.claude("abc1", say("a"))
    home.claude("abc2", say("b"))
    assert "2 session ids start with" in home.run("sessions", "show", "abc", exit_code=2).output
    assert "sessions list" in home.run("sessions", "show", "x", exit_code=2).output


def test_the_stamp_counts_turns_and_calls_and_ignores_the_rest(home):
    path = home.claude("s", say("a"), run("ls"))
    stamps = [home.json("sessions", "list")[0]["stamp"]]
    for record in (message("assistant", "Done."), say("b")):
        path.write_bytes(path.read_bytes() + claude_lines("s", record))
        stamps.append(home.json("sessions", "list")[0]["stamp"])
    assert stamps[0] == stamps[1] != stamps[2]


def test_shown_steps_are_a_case_for_rules_test(home):
    home.claude("s", say("go"), edit("a.py", "x"), message("assistant", "Pushing."), run("git push"))
    cases = home.write("cases.json", json.dumps([home.sessions()["s"]]))
    assert home.json("test", "tests-before-push", "--cases", cases) == {"cases": [["Run the tests before pushing"]]}


@pytest.mark.parametrize(
    ("arguments", "exit_code", "left"),
    [
        ("old --yes", 0, {"new", "blog"}),
        ("--repo shop --yes", 0, {"blog"}),
        ("--older-than 50 --yes", 0, {"new"}),
        ("--older-than 50 --repo blog --yes", 0, {"new", "old"}),
        ("old --dry-run", 0, {"old", "new", "blog"}),
        ("old", 2, {"old", "new", "blog"}),
        ("--yes", 2, {"old", "new", "blog"}),
    ],
)
def test_forget_by_id_repository_or_age_and_only_when_told_to(home, arguments, exit_code, left):
    home.claude("old", say("a", days=-100))
    home.claude("new", say("b"))
    home.claude("blog", say("c", days=-100), cwd="/home/ann/blog")
    home.run("sessions", "forget", *arguments.split(), exit_code=exit_code)
    assert set(home.sessions()) == left
