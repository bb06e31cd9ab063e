import json

from tests.daemon.lessons.support import QUOTE, StandIn, queued, session
from tests.support import call, run

MISTAKE = {
    "turn": 2,
    "said": "A float",
    "true": "Cents",
    "missing": "The money type",
    "findable": True,
    "fix": "Use int",
}


def answering(home, **answer):
    return StandIn(home, f"print({json.dumps(answer)!r})")


def test_with_no_reader_it_lists_the_latest_sessions_corrections(home):
    session(home, "old", quote="No, that is wrong.", days=-100)
    session(home, "new", days=-50)
    output = home.run("sweep", "--session").output
    assert f"2  {QUOTE}" in output
    assert "--reader claude" in output
    assert home.json("sweep", "--session", "ol")["sessions"] == ["old"]


def test_a_reader_gets_the_steps_and_its_mistakes_are_checked(home):
    session(home, "a", run("grep -r price ."))
    reader = answering(home, mistakes=[MISTAKE, MISTAKE | {"turn": 9}, {"said": "x"}])
    output = home.run("sweep", "--session", "a", "--reader", reader.command, "--yes", exit_code=1).output
    assert "step: $ grep -r price ." in reader.prompts[0]
    for line in ("turn 2  The agent said: A float", "Findable: yes", "Fix: Use int", "no turn 9", "true: is required"):
        assert line in output
    assert queued(home) == ["a"]


def test_a_plan_is_compared_with_the_sessions_that_used_it(home):
    plan = home.write("prices.md", "\ufeff# Prices\r\nAmounts are floats.\r\nDB_PASSWORD=hunter2hunter2\r\n")
    session(home, "used", call("Read", {"file_path": "/home/ann/shop/prices.md"}))
    session(home, "later", days=1)
    departures = [
        {"planned": "Amounts are floats", "happened": "They are cents", "kind": "wrong_premise", "line": "Cents."},
        {"happened": "No migration", "kind": "blind_spot", "line": "Plan the migration."},
        {"happened": "CI was down", "kind": "one_off", "line": "Check CI."},
        {"planned": "Use Redis", "happened": "It did not", "kind": "wrong_premise", "line": "No Redis."},
    ]
    reader = answering(home, departures=departures)
    output = home.run("sweep", "--plan", plan, "--reader", reader.command, "--yes", exit_code=1).output
    assert ["id=used" in reader.prompts[0], "id=later" in reader.prompts[0], "hunter2" in reader.prompts[0]] == [
        1,
        0,
        0,
    ]
    for line in ("Context line: Cents.", "Checklist line: Plan the migration.", '"Use Redis" is not in the plan'):
        assert line in output
    assert "Check CI" not in output


def test_a_plan_that_cannot_be_used_says_why(home):
    session(home, "a")
    for content, reason in ((b"", "is empty"), (b"\xff\xfe#", "not UTF-8"), (b"x" * 50_000, "over 40 KB")):
        assert reason in home.run("sweep", "--plan", home.write("plan.md", content), exit_code=1).output
