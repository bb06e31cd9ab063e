import pytest

from daemon.mining.instructions import find
from tests.support import git, repository


def write(top, *paths):
    for path in paths:
        (top / path).parent.mkdir(parents=True, exist_ok=True)
        (top / path).write_text("Text\n")


def instructions(top):
    return {f.file.relative_to(top).as_posix(): f.folder for f in find.in_repository(top) if f.role == "instructions"}


@pytest.fixture
def shop(home):
    return repository(home.path / "shop")


def test_each_hosts_files_are_found_with_the_folder_they_govern(shop):
    expected = {
        "CLAUDE.md": "",
        "AGENTS.md": "",
        ".cursorrules": "",
        ".claude/claude.md": "",
        ".claude/rules/web/style.md": "",
        ".cursor/rules/api.mdc": "",
        "apps/web/CLAUDE.md": "apps/web",
        "apps/api/AGENTS.override.md": "apps/api",
        "apps/api/.cursor/rules/db.mdc": "apps/api",
    }
    write(shop, *expected, "README.md", "docs/about-claude.md", "docs/rules/one.md")
    git(shop, "add", ".")
    assert instructions(shop) == expected


def test_a_file_at_the_top_counts_even_if_git_ignores_it(shop):
    write(shop, "CLAUDE.local.md", ".claude/rules/mine.md", "build/CLAUDE.md")
    (shop / ".gitignore").write_text("*\n")
    assert set(instructions(shop)) == {"CLAUDE.local.md", ".claude/rules/mine.md"}


def test_another_projects_instructions_are_left_out(shop):
    write(shop, "vendor/lib/AGENTS.md", "node_modules/a/CLAUDE.md", "tests/fixtures/CLAUDE.md", "templates/AGENTS.md")
    git(shop, "add", ".")
    assert not instructions(shop)


def test_the_files_nearest_the_top_are_kept_past_the_limit(shop):
    write(shop, "CLAUDE.md", *(f".claude/rules/{number}.md" for number in range(find.MAX_FILES + 5)))
    assert len(instructions(shop)) == find.MAX_FILES + 1  # the last is only named as unread
    assert "CLAUDE.md" in instructions(shop)
