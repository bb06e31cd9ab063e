import pytest

from daemon.mining.instructions import find, read, sources
from store.errors import RulesError
from tests.support import git, repository


@pytest.fixture
def shop(home):
    return repository(home.path / "shop")


def snapshots(home, shop):
    found = read.snapshots(
        find.in_repository(shop), lambda file: file.name, str(home.path), inside=[shop, home.path / ".claude"]
    )
    return {snapshot.path: snapshot for _, snapshot in found}


def commit(shop, text, year):
    (shop / "CLAUDE.md").write_text(text)
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Declare", "--date", f"{year}-06-01T00:00:00Z")


def years(snapshot):
    return [written and 1970 + written.at // 31_557_600_000 for written in snapshot.written]


def test_imports_are_relative_to_their_file_and_a_cycle_is_read_once(home, shop):
    home.write("shop/CLAUDE.md", "See @docs/a.md, `@docs/quoted.md`, @missing.md and @package.json.")
    home.write("shop/docs/a.md", "@b.md")
    home.write("shop/docs/b.md", "@a.md @../CLAUDE.md")
    home.write("shop/docs/quoted.md", "")
    home.write("shop/package.json", "{}")
    assert list(snapshots(home, shop)) == ["CLAUDE.md", "a.md", "b.md"]


def test_imports_stop_at_their_depth(home, shop):
    home.write("shop/CLAUDE.md", "@1.md")
    for number in range(1, 9):
        home.write(f"shop/{number}.md", f"@{number + 1}.md")
    assert list(snapshots(home, shop))[-1] == f"{read.MAX_IMPORT_DEPTH}.md"


def test_imports_stop_at_their_count(home, shop, monkeypatch):
    monkeypatch.setattr(read, "MAX_FILES", 3)
    home.write("shop/CLAUDE.md", " ".join(f"@{home.write(f'shop/{number}.md', '').name}" for number in range(6)))
    unread = {path: "not read" in file.error for path, file in snapshots(home, shop).items()}
    assert unread == {"CLAUDE.md": False, "0.md": False, "1.md": False, "2.md": True}


@pytest.mark.parametrize("target", ["../diary.md", "~/diary.md", "link.md"])
def test_a_repository_cannot_import_a_file_outside_itself(home, shop, target):
    (shop / "link.md").symlink_to(home.write("diary.md", "Never tell anyone."))
    home.write("shop/CLAUDE.md", f"@{target}")
    _, imported = snapshots(home, shop).values()
    assert not imported.text
    assert "outside the repository" in imported.error


def test_a_repository_may_import_from_the_persons_claude_folder(home, shop):
    home.write(".claude/shop.md", "Mine")
    home.write("shop/CLAUDE.md", "@~/.claude/shop.md")
    assert snapshots(home, shop)["shop.md"].text == "Mine"


def test_a_link_to_another_instruction_file_is_read_once(home, shop):
    (shop / "CLAUDE.md").symlink_to(home.write("shop/AGENTS.md", "Text"))
    assert len(snapshots(home, shop)) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"a" * (read.MAX_CHARACTERS + 1), "over 300,000"), ("Never é".encode("utf-16"), "not UTF-8")],
    ids=["large", "utf-16"],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(home, content, message):
    with pytest.raises(RulesError, match=message):
        sources.given([home.write("CLAUDE.md", content)])


def test_secrets_are_removed(home, shop):
    home.write("shop/CLAUDE.md", "Use postgres://ann:s3cretpass@db/shop")
    assert "s3cretpass" not in snapshots(home, shop)["CLAUDE.md"].text


def test_each_line_is_dated_by_the_commit_that_wrote_it(home, shop):
    commit(shop, "Old\nReworded", 2020)
    commit(shop, "\ufeffNew\n  Old\nSaid again", 2022)
    home.write("shop/CLAUDE.md", "\ufeffNew\r\n  Old\r\nSaid again\r\nUnsaved")
    assert years(snapshots(home, shop)["CLAUDE.md"]) == [2022, 2020, 2022, None]


def test_a_shallow_clone_does_not_date_what_it_cannot_see(home, shop):
    commit(shop, "Old\n", 2020)
    commit(shop, "Old\nNew\n", 2022)
    git(home.path, "clone", "--depth", "1", shop.as_uri(), "clone")
    assert not any(years(snapshots(home, home.path / "clone")["CLAUDE.md"]))
