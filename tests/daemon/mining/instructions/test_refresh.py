"""Instruction files as the report sees them, from one catch-up to the next."""

import shutil

import pytest

from tests.support import git, repository, run, say


@pytest.fixture
def shop(home):
    shop = repository(home.path / "shop")
    home.claude("s", say("Add a cart"), run("ls"), cwd=str(shop))
    return shop


def declared(home):
    return {title: row for title, row in home.proposals().items() if row["origin"] == "declared"}


def test_the_persons_own_files_apply_to_every_repository(home, shop):
    home.write(".claude/CLAUDE.md", "Never run `make one`. @~/notes/more.md")
    home.write("notes/more.md", "Never run `make two`.")
    home.write(".claude/rules/a.md", "Never run `make three`.")
    home.write(".codex/AGENTS.md", "Never run `make four`.")
    home.write("shop/CLAUDE.md", "Never run `make five`.")
    scopes = {title.split()[-1]: row["rule"].get("scope_repos") for title, row in declared(home).items()}
    assert scopes == {"one": None, "two": None, "three": None, "four": None, "five": ["shop"]}


def test_a_nested_file_and_front_matter_limit_their_rules(home, shop):
    home.write("shop/web/CLAUDE.md", "Never use `eval()`.")
    home.write("shop/.cursor/rules/db.mdc", "---\nglobs: db/*.{sql,py}\n---\nNever use `DROP TABLE`.")
    git(shop, "add", ".")
    scopes = {title: row["rule"]["scope_paths"] for title, row in declared(home).items()}
    assert scopes == {"Do not use eval()": ["web"], "Do not use DROP TABLE": ["db/*.sql", "db/*.py"]}


def test_rules_outlive_their_folder_and_go_with_its_sessions(home, shop):
    home.write("shop/CLAUDE.md", "Never run `make zebra`.")
    assert declared(home)
    shutil.rmtree(shop)
    home.run("sync", "--rebuild")
    assert list(declared(home)) == ["Do not run make zebra"]
    home.run("sessions", "forget", "s", "--yes")
    assert not home.holds("zebra")


def test_a_deleted_file_takes_its_rules_with_it(home, shop):
    file = home.write("shop/AGENTS.md", "Never run `make zebra`.")
    assert declared(home)
    file.unlink()
    assert not declared(home)


def test_a_changed_sentence_supersedes_once_it_is_turned_on(home, shop):
    def propose(sentence):
        home.write("shop/CLAUDE.md", sentence)
        (row,) = declared(home).values()
        home.run("propose", row["id"], "--all", "--yes")
        return next(rule["id"] for rule in home.json("list") if rule["state"] == "proposed")

    def states():
        return {rule["id"]: rule["state"] for rule in home.json("list")}

    old = propose("Never edit `gen/`.")
    home.run("activate", old, "--yes")
    new = propose("Never edit `gen/` except `gen/custom.py`.")
    assert states() == {old: "active", new: "proposed"}
    home.run("activate", new, "--yes")
    assert states() == {old: "superseded", new: "active"}


@pytest.mark.parametrize(
    ("sentence", "path", "text", "enforces"),
    [
        ("Run `make lint` before committing.", ".husky/pre-commit", "make lint\n", True),
        ("Run `make lint` before committing.", ".husky/pre-commit", "# make lint\nmake test\n", False),
        ("No `console.log`.", "eslint.config.js", '"no-console": "error"\n', True),
        ("No `console.log`.", "eslint.config.js", '"no-console": "off"\n', False),
    ],
)
def test_the_hook_or_linter_that_enforces_a_sentence_is_named(home, shop, sentence, path, text, enforces):
    home.write("shop/CLAUDE.md", sentence)
    home.write(f"shop/{path}", text)
    (row,) = declared(home).values()
    assert (row["declared"].get("enforced_by") or "") == path * enforces


def test_an_unreadable_file_is_named_and_the_others_still_count(home, shop):
    home.write("shop/CLAUDE.md", b"\xff\xfeN")
    home.write("shop/AGENTS.md", "Never run `make zebra`.")
    assert declared(home)
    assert "CLAUDE.md is not UTF-8" in home.run("report", "--all", "--full").output
