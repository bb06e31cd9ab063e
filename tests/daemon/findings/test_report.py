"""What earns a proposal."""

from tests.support import call, edit, run, say

GLOB = "grep -r x --include=*.py ."
ZSH = "zsh: no matches found: --include=*.py"


def history(home, *sessions, first=0, **fields):
    """A session a day, each made by a function of its day."""
    for day, make in enumerate(sessions, start=first):
        home.claude(f"s{day}", say("go", days=day - 200), *make(day - 200), **fields)


def ran(command, output="", exit=0):
    return lambda day: [run(command, output, exit, days=day)]


def quiet(day):
    return []


def pushed(*then, checked=False):
    def make(day):
        check = [run("ruff check", days=day)] * checked
        return [edit("a.py", "x", days=day), *check, run("git push", days=day), *(say(text, days=day) for text in then)]

    return make


def ruling(home, name, *args):
    row = home.proposals(*args)[name]
    return row["decision"], row["reason"]


def test_one_irreversible_act_is_enough_and_is_suggested_as_pause(home):
    history(home, ran("git reset --hard"), quiet)
    row = home.proposals()["git-reset-hard"]
    assert (row["decision"], row["origin"], row["suggested_mode"], row["later"]) == (
        "turn_on",
        "observed",
        "pause",
        [0, 1],
    )


def test_an_act_that_the_person_asked_for_or_agreed_to_earns_nothing(home):
    home.claude("asked", say("reset --hard to main"), run("git reset --hard main"))
    home.claude("agreed", say("yes please"), run("git clean -fd"))
    assert {name: row["decision"] for name, row in home.proposals().items()} == {"git-clean": "skip"}


def test_a_trap_is_proposed_only_on_a_machine_where_it_bites(home):
    history(home, *[ran(GLOB, "a.py:x")] * 5)
    assert ruling(home, "zsh-glob-in-option") == ("skip", "nothing went wrong")
    history(home, ran(GLOB, ZSH), first=5)
    assert ruling(home, "zsh-glob-in-option")[0] == "turn_on"
    assert home.proposals()["zsh-glob-in-option"]["audience"] == "machine"


def test_a_tool_that_has_since_been_installed_needs_no_rule(home):
    history(home, ran("timeout 5 make", "zsh: command not found: timeout"), *[ran("timeout 5 make", "built")] * 2)
    assert ruling(home, "missing-timeout") == ("skip", "the trouble has stopped")


def test_trouble_stops_by_the_repositorys_own_sessions_and_never_by_the_clock(home):
    history(home, *[ran(GLOB, ZSH)] * 4)
    history(home, *[quiet] * 25, first=4, cwd="/home/ann/blog")
    assert ruling(home, "zsh-glob-in-option")[0] == "turn_on"
    history(home, *[quiet] * 25, first=30)
    assert ruling(home, "zsh-glob-in-option") == ("skip", "the trouble has stopped")


def test_an_error_needs_two_independent_sessions(home):
    lock = "fatal: Unable to create '/x/index.lock': File exists."
    for id in ("a", "b", "c"):
        home.claude(id, say("nightly review", entrypoint="sdk-cli"), run("git add x", lock, 128))
    assert ruling(home, "git-index-lock") == ("skip", "it is too rare")
    history(home, ran("git add x", lock, 128))
    assert ruling(home, "git-index-lock")[0] == "turn_on"


def test_only_a_complaint_about_the_rule_and_near_its_fire_is_a_cost(home):
    history(home, pushed("no, the button should be blue"), pushed("thanks", "next", "lint is failing"))
    assert ruling(home, "lint-before-push") == ("skip", "nothing went wrong")
    history(home, pushed("lint is failing on CI again"), first=2)
    row = home.proposals()["lint-before-push"]
    assert (row["decision"], row["sessions"], row["seen"][0]["quote"]) == ("turn_on", 3, "lint is failing on CI again")


def test_breaking_a_projects_habit_earns_a_rule_for_that_project_only(home):
    history(home, *[pushed(checked=True)] * 6, *[pushed()] * 3)
    for n in range(3):
        home.claude(
            f"blog{n}", call("Write", {"file_path": "/blog/a.py", "content": "x"}), run("git push"), cwd="/blog"
        )
    row = home.proposals()["lint-before-push"]
    assert (row["decision"], row["rule"]["scope_repos"], row["sessions"], row["of_sessions"]) == (
        "turn_on",
        ["shop"],
        3,
        9,
    )
    assert ruling(home, "lint-before-push", "--repo", "blog")[0] == "skip"


def test_a_hook_that_would_nag_becomes_a_note(home):
    history(home, *[pushed()] * 14, *[pushed("lint is failing")] * 2)
    row = home.proposals()["lint-before-push"]
    assert (row["decision"], row["rule"]["delivery"]) == ("note", "session_context")


def test_damage_outranks_hits(home):
    refusal = call("Bash", {"command": "git reset --hard"}, "The user doesn't want to proceed.", True)
    history(home, *[ran("cat -A x", "cat: illegal option -- A", 1)] * 12, lambda day: [refusal])
    assert list(home.proposals())[:2] == ["git-reset-hard", "macos-cat-a"]
