from datetime import date, datetime, timedelta

import pytest

from tests.daemon.findings.stories import FORCE, ON, counts, turn_on
from tests.daemon.lessons.support import QUOTE, facet, mark, session
from tests.support import run, say, when


def on_day(days):
    return datetime.fromisoformat(when(days)).astimezone().date().isoformat()


def changes(home, *options):
    return home.json("report", *options)["friction_change"]


def test_corrections_errors_and_reverts_are_counted_per_session(home):
    early = {"days": -60}
    steps = [run("pytest", "1 failed", exit=1, **early), run("grep x y", exit=1, **early), run("sl", exit=127, **early)]
    undoing = ["git -C api restore a.py", "git revert HEAD", "git checkout main -- a.py", "git checkout main"]
    steps += [run(command, **early) for command in [*undoing, "git restore -S a", "echo git revert HEAD"]]
    session(home, "before", *steps, days=-60)
    home.claude("after", say("Add a coupon field"), run("ls"))
    assert changes(home) is None
    turn_on(home, FORCE)
    found = changes(home)
    assert found.pop("baseline")[:10] == when(ON)[:10]
    assert {kind: counts(change) for kind, change in found.items()} == {
        "corrections": ((1, 1), (0, 1)),
        "errors": ((2, 1), (0, 1)),
        "reverts": ((3, 1), (0, 1)),
    }
    assert "when the first rule was turned on" in home.run("report", "--full").output


def test_a_baseline_date_needs_no_rule_and_follows_the_selection(home):
    for number in range(60):
        days, failures = number - 80, 4 + number % 3 if number < 30 else number % 2
        home.claude(
            f"s{number}",
            say("go", days=days),
            *(run("make", "no", exit=2, days=days) for _ in range(failures)),
            run("ls", days=days),
        )
    home.claude("blog", say("go"), run("make", "no", exit=2), cwd="/home/ann/blog")
    options = ["--repo", "shop", "--baseline-date", on_day(-50)]
    errors = changes(home, *options)["errors"]
    assert (errors["verdict"], counts(errors)) == ("fell", ((150, 30), (15, 30)))
    output = " ".join(home.run("report", *options).output.split())
    assert "Errors: 5.00 a session over 30 sessions before, and 0.50 over 30 since. It shrank" in output


def test_readings_count_only_the_sessions_that_were_read(home):
    for id, days in {"old": -9, "unread": -8, "new": 0, "calm": 0}.items():
        session(home, id, days=days)
    trouble = [{"category": "wrong_approach", "detail": QUOTE, "evidence_turn": 2}]
    mark(home, facet(home, "old", friction=trouble), facet(home, "new"))
    home.run("sessions", "mark", "calm", "--none-found", "--yes")
    assert counts(changes(home, "--baseline-date", on_day(-4))["readings"]) == ((1, 1), (0, 2))


@pytest.mark.parametrize(
    "spelling",
    ["2026/3/1", "2026.03.01", "20260301", "1 Mar 2026", " March 1st, 2026", "01-MAR-2026", "2026-03-01 00:00"],
)
def test_a_date_may_be_spelled_in_the_usual_ways(home, spelling):
    assert changes(home, "--baseline-date", spelling) == changes(home, "--baseline-date", "2026-03-01")


def test_a_date_with_no_year_is_the_last_such_day(home):
    then = date.today() - timedelta(days=200)
    assert changes(home, "--baseline-date", f"{then:%d %b}") == changes(home, "--baseline-date", then)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("03/01/2026", "the day or the month first"),
        ("2026-02-30", "Write it as 2026-03-01"),
        ("0001-01-01", "from 2000 on"),
        ("", "not a date"),
        ("9999-12-31", "in the future"),
        ((date.today() + timedelta(days=2)).isoformat(), "in the future"),
    ],
)
def test_a_bad_date_is_a_usage_error_with_a_remedy(home, text, message):
    assert message in home.run("report", "--baseline-date", text, exit_code=2).output
