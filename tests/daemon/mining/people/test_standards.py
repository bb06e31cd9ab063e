import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemon.mining.people import MINERS
from tests.daemon.mining.people.histories import changed, edit, fires, mine, refused, run, say, scripted, titles

SIGNED = "git commit -m Fix -m 'Co-Authored-By: Claude <agent@example.com>'"


@pytest.mark.parametrize(
    ("steps", "breaks", "allowed"),
    [
        ([say("不要用 npm，用 pnpm")], "npm install", "pnpm install"),
        ([say("No, use pnpm instead of npm")], "npm ci", "echo npm"),
        ([say("Never force push.")], "git push --force", "git push"),
        ([say("stop using git add -A")], "git add -A", "git add a.c"),
        ([run("git stash"), say("don't stash, it loses my staged work")], "git stash", "git status"),
        ([run("foo sync"), say("nutze bar statt foo"), run("bar sync")], "foo sync", "bar sync"),
        ([run("npm i zod"), say("we use pnpm in this repo"), run("pnpm add zod")], "npm ci", "pnpm i"),
        ([run("npm i zod"), say("npm 말고 pnpm 써줘"), run("pnpm add zod")], "npm ci", "pnpm i"),
        ([run("git commit -am x"), say("勝手にコミットしないで")], "git commit -am y", "git add a.c"),
        ([run("git commit -am x"), say("don't commit unless I ask you to")], "git commit -am y", "git add a.c"),
        ([say("don't use git add -A, only stage what you changed")], "git add -A", "git add a.c"),
        ([run("npx prisma db push"), say("never use db push, create a migration")], "prisma db push", "prisma db pull"),
        ([run("npm run dev"), say("don't start the dev server, I already have one")], "npm run dev", "npm run build"),
        ([run(SIGNED), say("remove the Claude attribution")], SIGNED, "git commit -m Fix"),
        ([edit("a.ts", "let x: any"), say("don't use any")], changed("b.ts", "y as any"), changed("b.ts", "many()")),
        (
            [edit("src/a.rs", "x.unwrap()"), say("never use unwrap in production code")],
            changed("src/b.rs", "y.unwrap()"),
            changed("tests/b.rs", "y.unwrap()"),
        ),
        (
            [edit("a_test.go", "time.Sleep(1)"), say("never use time.Sleep in tests")],
            changed("b_test.go", "time.Sleep(2)"),
            changed("b.go", "time.Sleep(2)"),
        ),
        ([edit("a.md", "a — b"), say("never use em dashes")], changed("b.md", "c — d"), changed("b.md", "c - d")),
        (
            [edit("gen/a.ts"), say("that file is generated, don't edit it by hand")],
            changed("gen/a.ts"),
            changed("a.ts"),
        ),
        (
            [edit("a.py", "x = cast(int, y)"), say("we don't use `cast` because it hides bugs")],
            changed("b.py", "z = cast(str, y)"),
            changed("b.py", "broadcast(y)"),
        ),
        (
            [edit("db/001_base_schema.sql"), say("the base schema should never be changed")],
            changed("db/001_base_schema.sql"),
            changed("db/002_orders.sql"),
        ),
    ],
)
def test_one_statement_becomes_a_check(steps, breaks, allowed):
    (check,) = mine("standard", steps)
    assert (check.origin, check.weighing.needs, len(check.sightings)) == ("asserted", 1, 1)
    assert fires(check, breaks)
    assert not fires(check, allowed)


@pytest.mark.parametrize(
    "words",
    ["Always ask before adding a dependency.", "From now on, write the test before the code", "以后都用中文回答"],
)
def test_a_standard_that_fits_no_check_is_a_note_in_the_persons_words(words):
    (check,) = mine("standard", [say(words)])
    assert check.rule.lane == "note"
    assert check.rule.statement.rstrip(".").lower() in words.lower()


@pytest.mark.parametrize(
    "words",
    [
        "don't stash now",
        "don't push",
        "don't push yet, it needs a review",
        "don't commit, I'll do it myself",
        "don't touch src/app.py",
        "use npm instead of pnpm for now",
        "should we always use tabs?",
        "The sidebar should always be visible.",
        "From now on the API returns cents.",
        "Going forward, orders are stored in Postgres.",
        "the callback is never called",
        "don't push, we want to review it",
        "ok, always keep the panel open",
        "always include the id in the payload",
        "never mind",
        "don't use any colours",
        "Open items should first get a todo to ensure that they are tracked going forward.",
        "never do that again",
        "it always uses the wrong port",
        "Here is the log:\n```\nNever force push.\n```",
    ],
)
def test_passing_remarks_questions_and_talk_about_the_product_are_no_standards(words):
    assert not mine("standard", [run("git stash && git commit -am x && git push"), edit("src/app.py"), say(words)])


def test_a_passing_correction_of_code_counts_when_it_comes_again():
    steps = [edit("a.ts", "console.log(x)"), say("use the logger instead of console.log")]
    assert not mine("standard", steps)
    assert titles("standard", steps, steps) == ["No `console.log` in .ts files"]
    assert not mine("standard", *[[edit("a.tsx", "<modal />"), say("don't use a modal, use a drawer")]] * 3)


def test_a_scripts_words_are_nobodys_standard():
    assert not mine("standard", [scripted("Never force push.")])


def test_the_latest_statement_wins_and_shows_what_it_overruled():
    (check,) = mine("standard", [say("use pnpm, not npm")], [say("use npm, not pnpm")])
    assert fires(check, "pnpm install")
    assert [sighting.quote for sighting in check.overruled] == ["use pnpm, not npm"]
    (check,) = mine("standard", [say("please use british spelling")], [say("use US English everywhere")])
    assert (check.rule.title, len(check.overruled)) == ("Use US spelling", 1)


def test_a_lasting_permission_ends_a_ban_and_a_passing_one_does_not():
    ban = [say("never amend commits")]
    assert not mine("standard", ban, [say("from now on you can amend")])
    assert mine("standard", ban, [say("you can amend this one")])


def test_repositories_do_not_overrule_each_other():
    said = [say("use pnpm, not npm")], [say("use npm, not pnpm")]
    assert len(titles("standard", *said, repos=["shop", "blog"])) == 2


def test_saying_it_again_adds_a_sighting_to_the_same_candidate():
    (once,), (twice,) = (mine("standard", *[[say("Never force push.")]] * times) for times in (1, 2))
    assert (twice.id, len(twice.sightings)) == (once.id, 2)


PIECES = "never|don't|always use|from now on|`a(`|``|[|'|git add|npm|a.py|not|,|.|\n|不要|用|É|lint fails"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=9).map(" ".join))
def test_any_words_give_valid_rules_and_exact_quotes(words):
    steps = [edit("a.py", words), refused(run(f"git add {words}")), say(words), run(f"npm {words}"), edit("a.py")]
    for name in MINERS:
        for check in mine(name, *[steps] * 3):
            assert all(sighting.quote in words for sighting in check.sightings)
