import json
import os
import pty
import re

import pytest

from daemon.findings import demo
from tests.support import header, run, say, turn

JARGON = re.compile(r"precision|applies-in|gated|receipt|demoted|matcher|ordering|predicate|delivery", re.IGNORECASE)


def test_with_no_transcripts_it_says_so_and_shows_the_demo(home):
    output = home.run("report").output
    assert output.startswith("No session was found for Claude Code (~/.claude), Codex")
    assert "Demo:" in output
    assert "→ Turn on" in output
    assert home.json("report")["proposals"] == []


def test_the_demo_is_replayed_away_from_the_store_in_plain_words(home):
    output = home.run("report", "--demo", "--full").output
    assert not home.data.exists()
    assert 'you had to say so: "lint' in output
    assert not JARGON.search(output)
    output = home.run("report", "--demo").output
    assert output.index("any repo") < output.index("repo shop") < output.index("this machine only")


def test_each_proposed_rule_loads_in_test_and_fires_in_the_same_sessions(home):
    demo.write_home(home.path)
    rows = home.json("report")["proposals"]
    tested = home.json("test", home.write("rules.json", json.dumps([row["rule"] for row in rows])))
    assert [rule["sessions"] for rule in tested["rules"]] == [row["sessions"] for row in rows]
    assert tested["passed"]


def test_the_first_screen_has_at_most_seven_rows(home):
    acts = [
        "git push -f",
        "git reset --hard",
        "git clean -f",
        "git restore .",
        "git stash clear",
        "rm -rf ~",
        "npm publish",
    ]
    home.claude("s", *(run(act) for act in [*acts, "dropdb shop", "terraform destroy"]))
    assert [home.run("report", *more).output.count("→ Turn on") for more in ([], ["--full"])] == [7, 9]
    assert "--full to see 2 more rules" in home.run("report").output


def test_nothing_worth_a_rule_is_an_answer(home):
    home.claude("s", say("hello"), run("ls"))
    assert "Nothing here is worth a rule." in home.run("report").output


def test_an_empty_window_says_when_the_last_session_was(home):
    home.claude("s", say("hello", timestamp="2020-03-15T12:00:00Z"))
    assert re.search(r"The last one was on 1[56] Mar 2020: add --all", home.run("report").output)


def test_selection(home):
    home.claude("old", say("a", days=-100))
    home.claude("blog", say("b"), cwd="/home/ann/blog")
    home.codex("codex", header("codex"), turn("c"))
    choices = {"": 2, "--all": 3, "--days 200": 3, "--days 1": 0, "--host Codex": 1, "--all --repo SHOP": 2}
    assert {choice: home.json("report", *choice.split())["sessions"] for choice in choices} == choices


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--days 0", "--days"),
        ("--days 3 --all", "Give one of them"),
        ("--repo shop --all-repos", "Give one of them"),
        ("--host vim", "claude"),
        ("--repo shpo", "Did you mean shop?"),
    ],
)
def test_a_bad_option_is_a_usage_error_with_a_remedy(home, arguments, message):
    home.claude("s", say("hello"))
    assert message in home.run("report", *arguments.split(), exit_code=2).output


def test_bad_settings_are_named(home):
    home.settings("keep_day = 3")
    assert "settings.toml: keep_day: unknown key. Did you mean keep_days?" in home.run("report", exit_code=1).output


def on_a_terminal(home, *args, **environment):
    ours, theirs = pty.openpty()
    process = home.spawn(*args, stdout=theirs, stderr=theirs, env={"TERM": "xterm", **environment})
    os.close(theirs)
    chunks = []
    with os.fdopen(ours, "rb", buffering=0) as terminal:
        try:
            while chunk := terminal.read(65536):
                chunks.append(chunk)
        except OSError:  # how Linux ends a terminal
            pass
    assert process.wait() == 0
    return b"".join(chunks).decode()


def test_colour_is_for_terminals_and_a_transcript_cannot_add_its_own(home):
    home.claude("s", run("git reset --hard 'a\x1b]0;title\x07\x9b2J\rb'"), cwd="/home/ann/sh\x1b[2Jop")
    assert "\x1b[1m" in on_a_terminal(home, "report")
    for args in (["report"], ["sessions", "list"], ["sessions", "show", "s"], ["test", "git-reset-hard"]):
        assert not re.search("[\x1b\x07\x9b]|\r(?!\n)", on_a_terminal(home, *args, NO_COLOR="1"))
