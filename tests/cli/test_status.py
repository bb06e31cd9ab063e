from tests.support import header, run, say, turn


def test_an_empty_store_is_a_success_and_is_not_created(home):
    assert "rules report" in home.run("status").output
    assert home.json("status")["sessions"] == {"claude": 0, "codex": 0, "cursor": 0}
    assert not home.data.exists()


def test_it_counts_the_whole_store_as_of_the_last_sync(home):
    home.claude("old", say("a", days=-900), run("git reset --hard", days=-900), b"torn\n")
    home.codex("c", header("c"), turn("b"))
    home.run("sync")
    expected = {
        "running": False,
        "sessions": {"claude": 1, "codex": 1, "cursor": 0},
        "steps": 3,
        "damaged": 1,
        "backlog": 1,  # no answer came in the other
    }
    assert expected.items() <= home.json("status").items()
    assert "1 rule worth turning on" in home.run("status").output


def test_it_imports_no_heavy_library(home):
    home.run("sync")
    imports = home.spawn("status", env={"PYTHONPROFILEIMPORTTIME": "1"}).communicate()[1]
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "sqlite3" in loaded
    assert loaded.isdisjoint({"pydantic", "sqlite_utils", "rich", "msgspec", "re2", "tree_sitter"})
