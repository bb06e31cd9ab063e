"""From transcripts on disk to the report's rows."""

from tests.support import call, claude_lines, edit, run, say


def mined(home):
    return [row for row in home.proposals().values() if row["found_by"] != "catalogue"]


def test_only_the_correction_among_polite_and_foreign_words_gives_a_rule(home):
    home.claude("s", run("npm install"), say("不要用 npm，用 pnpm"), say("No worries, carry on"), say("これは何？"))
    [row] = mined(home)
    assert (row["rule"]["title"], row["decision"]) == ("Use pnpm, not npm", "turn_on")
    assert [quote["quote"] for quote in row["quotes"]] == ["不要用 npm，用 pnpm"]


def test_a_growing_session_gives_one_candidate_with_one_piece_of_evidence(home):
    path = home.claude("s", say("Set up the shop"), run("npm install"), say("No, use pnpm instead of npm"))
    for number in range(20):
        with path.open("ab") as file:
            file.write(claude_lines("s", run(f"pnpm test cart{number}")))
        home.run("sync")
    [row] = mined(home)
    assert (len(row["quotes"]), row["sessions"], row["fires"]) == (1, 1, 1)


def test_only_a_retry_of_the_same_thing_is_a_repair(home):
    for number in range(3):
        home.claude(
            f"s{number}",
            say(f"Look at order {number}"),
            call("Read", {"file_path": "a.py"}, "File does not exist.", error=True),
            call("Read", {"file_path": "b.py"}, "total = 0"),
            run("cat a.py", "cat: a.py: No such file or directory", 1),
            run("cat b.py", "total = 0"),
            run(f"python x.py 2>&1 | tail -{number + 1}", "zsh: command not found: python"),
            run(f"python3 x.py 2>&1 | tail -{number + 1}0", "done"),
        )
    offered = [row for row in home.proposals().values() if row["decision"] != "skip"]
    assert [row["rule"]["title"] for row in offered] == ["Use python3, not python"]


def test_a_repair_that_the_command_shows_is_offered_before_the_command(home):
    for number in range(2):
        red = run("bun test", "ReferenceError: document is not defined\n 0 pass\n 3 fail", 1)
        home.claude(f"s{number}", say(f"Check order {number}"), red, run("bun run test", " 3 pass\n 0 fail"))
    [row] = mined(home)
    assert (row["rule"]["title"], row["decision"]) == ("Use bun run test, not bun test", "turn_on")
    assert row["rule"]["matcher"]["event"] == "bash"


def test_a_check_that_ci_kept_finding_is_offered_before_the_push(home):
    for number in range(3):
        pushed = [edit("src/cart.rs", "let total = 0;"), run("git push")]
        home.claude(f"s{number}", say(f"Fix order {number}"), *pushed, say("clippy fails on CI"), run("cargo clippy"))
    offered = [row for row in home.proposals().values() if row["decision"] == "turn_on"]
    assert [row["rule"]["title"] for row in offered] == ["Run `cargo clippy` before pushing"]
