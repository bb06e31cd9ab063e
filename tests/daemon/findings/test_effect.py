import pytest

from daemon.engine.schema import Rule
from daemon.findings import chances
from daemon.rulebook import book
from daemon.service import news
from daemon.settings import Settings
from store.database import open_store
from tests.cli.rulebooks import turned_on
from tests.daemon.findings.stories import (
    BAD,
    FORCE,
    GOOD,
    ON,
    attempt,
    counts,
    earlier,
    effect,
    later,
    live,
    sessions,
    turn_on,
)
from tests.daemon.hook.support import CHECK_FIRST, ERROR, NAME, NOTE, NPM, PRINT, ask, event
from tests.support import bash, edit, fires, run, say


def words(home, *args):
    return " ".join(home.run(*args).output.split())


def test_a_fall_is_counted_among_the_sessions_that_had_the_chance(home):
    earlier(home, [BAD, GOOD, "ls"] * 20)
    turn_on(home, FORCE)
    later(home, [BAD, *[GOOD] * 38, "git status"])
    assert effect(home)["verdict"] == "undelivered"
    unheard = words(home, "report", "--full")
    assert "It fell, but no agent was ever told the rule" in unheard
    assert "helped" not in unheard.lower()
    live(home, [[BAD]])
    found = effect(home)
    assert (found["verdict"], counts(found["broken"])) == ("helped", ((20, 40), (2, 40)))
    assert found["broken"]["interval"][1] < 0
    sentence = (
        "20 of 40 sessions (50%) that had the chance before it was on, and in 2 of 40 sessions (5%) since. Helped"
    )
    assert sentence in words(home, "report", "--full")
    assert "1 rule is already on: 1 helped" in words(home, "report", "--days", 7)


def test_pushing_less_is_not_an_effect(home):
    earlier(home, [BAD, GOOD] * 15)
    turn_on(home, FORCE)
    later(home, [BAD, GOOD, *["ls"] * 40])
    assert effect(home)["verdict"] == "too_early"
    assert "Too early to tell: it takes at least 10 more sessions." in words(home, "report", "--full")


def test_show_has_the_effect_of_an_active_rule_only(home):
    earlier(home, [BAD, GOOD] * 4)
    id = turned_on(home, FORCE)
    assert "Effect Broken in 4 of 8 sessions (50%)" in words(home, "show", id)
    assert home.json("show", id)["effect"]["verdict"] == "too_early"
    home.run("retire", id, "--yes")
    assert home.json("show", id)["effect"] is None


def test_a_session_is_one_unit_and_one_that_spans_the_activation_is_on_neither_side(home):
    earlier(home, [[BAD] * 30, GOOD])
    home.claude("spanning", run(BAD, days=ON - 1), run(BAD, days=ON + 1))
    turn_on(home, FORCE)
    for number in range(3):  # no person speaks in these
        home.claude(f"scripted-{number}", run(GOOD, days=ON + 2))
    assert counts(effect(home)["broken"]) == ((1, 2), (0, 1))


def test_a_refused_call_is_no_violation_and_an_overridden_one_is(home):
    turn_on(home, FORCE, mode="pause")
    turn_on(home, NPM)
    live(home, [[BAD, GOOD], [BAD, BAD], [f"npm install && {BAD}"]])
    found = effect(home)
    assert counts(found["broken"])[1] == (1, 3)
    assert found["outcomes"] == {"heeded": 2, "ignored": 0, "overridden": 1, "unknown": 0}
    assert counts(effect(home, NPM["title"])["broken"])[1] == (0, 3)


def test_advice_cannot_stop_the_first_time_so_it_helps_by_stopping_repeats(home):
    earlier(home, [[BAD, BAD], [BAD, BAD, BAD], [BAD]] * 8)
    turn_on(home, FORCE)
    later(home, [[BAD, GOOD]] * 23)
    live(home, [[BAD, GOOD]])
    found = effect(home)
    assert (found["verdict"], found["broken"]["verdict"]) == ("helped", "no_change")
    assert counts(found["repeated"]) == ((16, 24), (0, 24))


def test_a_new_mode_starts_afresh_against_the_same_baseline(home):
    earlier(home, [BAD, GOOD])
    turn_on(home, FORCE)
    later(home, [BAD] * 3)
    turn_on(home, FORCE, mode="block", days=ON + 5)
    sessions(home, [GOOD], ON + 6)
    assert counts(effect(home)["broken"]) == ((1, 2), (0, 1))


def test_time_under_an_earlier_version_is_no_baseline(home):
    earlier(home, [BAD, GOOD])
    turn_on(home, FORCE)
    later(home, [GOOD] * 3)
    with open_store(home.store) as store, book.changing(store):
        book.file(store, book.Entry("newer", Rule.model_validate(FORCE), "written", supersedes=(FORCE["title"],)))
        book.activate(store, "newer", "advise")
    assert counts(effect(home, "newer")["broken"]) == ((1, 2), (0, 0))


def test_each_kind_of_rule_has_its_own_chances_in_its_own_repositories(home):
    scripts = [
        [edit("a.py", "print(1)"), run("touch shipped")],
        [edit("a.py", "log(1)"), run("sh check.sh"), run("touch shipped")],
        [edit("a.md", "print(1)"), run("serve", "EADDRINUSE", exit=1)],
        [say("What is a LedgerEntry?")],
    ]
    for number, script in enumerate(scripts):
        home.claude(f"s{number}", say("go"), *script)
    home.claude("blog", say("go"), run("serve", "EADDRINUSE", exit=1), cwd="/home/ann/blog")
    turn_on(home, PRINT, CHECK_FIRST, {**ERROR, "scope_repos": ["shop"]}, NAME, NOTE)
    found = {rule["id"]: rule["effect"]["broken"] for rule in home.json("report")["active"]}
    expected = {
        "No print": (1, 2),
        "Check before shipping": (1, 2),
        "Port taken": (1, 3),
        "Ledger": None,
        "Prices": None,
    }
    assert {id: change and counts(change)[1] for id, change in found.items()} == expected
    assert "It came up in 1 of 5 sessions since." in words(home, "report", "--full")
    assert [rule["id"] for rule in home.json("report", "--repo", "blog")["active"]].count("Port taken") == 0


@pytest.mark.parametrize(
    ("matcher", "chance", "no_chance"),
    [
        ({"command": ["git push -f", "git reset --hard"]}, "git -C api reset HEAD~", "git status"),
        ({"command": "pytest", "piped": True}, "uv run pytest", "ls | wc"),
        ({"command": "git commit", "body_rx": "WIP"}, "git commit -m Done", "git push"),
        ({"command_rx": r"git\s+push\b.*(?:--force|-f)\b"}, "git push", "git pull"),
        ({"command_rx": "^gh api", "command_not_rx": "--paginate"}, "gh api --paginate x", "gh pr list"),
    ],
)
def test_a_chance_is_running_the_same_program_and_subcommand(matcher, chance, no_chance):
    wide = chances.probe(Rule(title="T", statement="S", **bash(**matcher))).check
    assert (fires(wide, chance), fires(wide, no_chance)) == (True, False)


@pytest.mark.parametrize(
    "matcher", [{"command": "npm install"}, {"command_rx": r"pip3? install"}, {"command_rx": r"rm -rf|shred\b"}]
)
def test_where_the_command_is_the_mistake_every_working_session_is_a_chance(matcher):
    assert chances.probe(Rule(title="T", statement="S", **bash(**matcher))) is None


def suggested(home, id=FORCE["title"]):
    found = effect(home, id)["suggestion"]
    return found and (found["action"], found["sessions"], found["of_sessions"])


def announced(home):
    with open_store(home.store) as store:
        return [(each.noun, each.command) for each in news.rules_to_change(store, Settings())]


def test_a_rule_that_never_fires_is_to_retire_but_only_after_enough_work(home):
    turn_on(home, FORCE, NOTE)
    later(home, [GOOD] * 29)
    assert (suggested(home), announced(home)) == (None, [])
    sessions(home, [GOOD], ON + 15)
    assert suggested(home) == ("retire", 0, 30)
    assert announced(home) == [("idle rule", "rules show No force")]
    assert "2 rules are already on: 1 to retire." in words(home, "report")
    assert "It has not fired in 30 sessions. Retire it: `rules retire No force`." in words(home, "report", "--full")


def test_advice_that_is_ignored_is_to_pause_and_pausing_answers_that(home):
    turn_on(home, FORCE)
    live(home, [[BAD, BAD], [BAD, BAD], [BAD, GOOD]])
    assert suggested(home) is None
    live(home, [[BAD, BAD]])
    assert suggested(home) == ("pause", 3, 4)
    assert "--mode pause" in words(home, "report", "--full")
    turn_on(home, FORCE, mode="pause", days=6)
    assert suggested(home) is None


def test_a_pause_that_is_always_overridden_is_to_narrow(home):
    turn_on(home, FORCE, mode="pause")
    live(home, [[f"{BAD} fork"] * 2] * 3)
    assert suggested(home) == ("narrow", 3, 3)
    assert "overrode it in 3 of 3 sessions, as with `git push --force fork`" in words(home, "report", "--full")
    live(home, [[BAD, GOOD]] * 2)
    assert suggested(home) is None


def test_a_name_that_comes_up_everywhere_is_to_narrow(home):
    turn_on(home, NAME)
    later(home, ["grep LedgerEntry ."] * 30)
    ask(home, event("UserPromptSubmit", prompt="Fix LedgerEntry"))
    assert suggested(home, "Ledger") == ("narrow", 30, 30)


def test_a_rule_that_no_hook_delivers_is_not_blamed(home):
    turn_on(home, FORCE)
    later(home, [[BAD, BAD]] * 3)
    assert suggested(home) == ("check_hooks", 3, 3)


def test_a_rebuild_gives_the_same_effect(home):
    earlier(home, [BAD, GOOD])
    turn_on(home, FORCE, mode="pause")
    live(home, [[BAD, GOOD]])
    first = effect(home)
    home.run("sync", "--rebuild")
    assert effect(home) == first


def test_what_followed_a_fire_is_kept_until_its_session_grows(home, monkeypatch):
    turn_on(home, FORCE)
    records = [say("go"), attempt(home, BAD, "s")]
    home.claude("s", *records)
    assert effect(home)["outcomes"]["unknown"] == 1
    home.claude("s", *records, run(GOOD))
    assert effect(home)["outcomes"]["heeded"] == 1
    monkeypatch.delattr("daemon.rulebook.live.joined")
    home.claude("other", say("hello"))
    assert effect(home)["outcomes"]["heeded"] == 1
