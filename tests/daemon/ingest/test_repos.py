import shutil

import pytest

from tests.support import claude_lines, git, header, repository, say, turn


def test_folders_that_share_a_slug_are_two_projects(home):
    home.claude("one", say("a"), cwd="/home/ann/a_b")
    home.claude("two", say("b"), cwd="/home/ann/a.b")
    assert home.repos() == {"one": "a_b", "two": "a.b"}


def test_a_worktree_is_its_repository_even_after_it_is_removed(home, tmp_path):
    shop, fix = repository(tmp_path / "shop"), tmp_path / "shop-fix"
    git(shop, "worktree", "add", fix)
    home.claude("main", say("use pnpm"), cwd=str(shop))
    home.claude("fix", say("use pnpm"), cwd=str(fix))
    home.claude("deleted subfolder", say("use pnpm"), cwd=str(shop / "gone" / "deep"))
    home.run("sync")
    git(shop, "worktree", "remove", fix)
    home.run("sync", "--rebuild")
    assert set(home.repos().values()) == {"shop"}
    assert len(home.json("sessions", "list", "--repo", shop)) == 3


@pytest.mark.parametrize(
    "cwd",
    [
        "/home/ann/shop/.worktrees/ann/topic",
        "/home/ann/shop/.claude/worktrees/agent-1/api",
        "/home/ann/shop.worktrees/topic",
        "/home/ann/.codex/worktrees/9a6a/shop",
        "/home/ann/.cursor/worktrees/shop/abc",
        "/home/ann/shop/api/src",
        "/srv/clones/shop",
    ],
)
def test_deleted_folders_are_placed_by_the_usual_layouts(home, cwd):
    home.claude("other", say("a"), cwd=cwd)
    home.run("sync")
    home.claude("main", say("b"))
    assert home.repos() == {"main": "shop", "other": "shop"}


def test_a_session_in_the_home_or_a_plain_folder_does_not_swallow_those_below(home):
    home.claude("home", say("a"), cwd="/home/ann")
    home.claude("code", say("b"), cwd="/home/ann/code", gitBranch="")
    home.claude("shop", say("c"), cwd="/home/ann/code/shop")
    assert home.repos() == {"home": "ann", "code": "code", "shop": "shop"}


def test_a_remote_joins_clones_and_hosts_however_it_is_spelled(home, tmp_path):
    clone = repository(tmp_path / "checkout", "ssh://git@example.com:22/acme/shop.git")
    home.claude("clone", say("a"), cwd=str(clone))
    home.codex("deleted", header("deleted", "/gone/x", git={"repository_url": "git@example.com:acme/shop"}), turn("b"))
    home.claude("same folder", say("c"), cwd="/gone/x")
    shutil.copytree(clone, other := tmp_path / "unused")
    assert set(home.repos().values()) == {"shop"}
    assert len(home.json("sessions", "list", "--repo", other)) == 3


def test_namesakes_with_different_remotes_stay_apart(home):
    for owner in ("acme", "zeta"):
        home.codex(
            owner, header(owner, f"/{owner}/api", git={"repository_url": f"https://example.com/{owner}/api"}), turn("a")
        )
    assert home.repos() == {"acme": "acme/api", "zeta": "zeta/api"}


def test_settings_alias_and_exclude_and_can_be_changed_back(home):
    home.claude("old", say("a"), cwd="/home/ann/store")
    home.claude("new", say("b"))
    home.claude("private", say("confidential words"), cwd="/home/ann/clients/bank")
    home.settings('exclude = "/home/ann/clients"\n[aliases]\nstore = "shop"')
    assert home.repos() == {"old": "shop", "new": "shop"}
    assert not home.holds("confidential")
    assert home.json("sync")["parsed"] == 0
    home.settings('exclude = ["Shop"]')
    assert home.repos() == {"old": "store", "private": "bank"}


def test_inside_a_repository_the_default_is_that_repository(home, tmp_path, monkeypatch):
    shop, blog = repository(tmp_path / "shop"), repository(tmp_path / "blog")
    home.claude("shop", say("a"), cwd=str(shop))
    home.claude("other", say("b"), cwd="/home/ann/other")
    assert len(home.json("sessions", "list")) == 2
    (shop / "src").mkdir()
    monkeypatch.chdir(shop / "src")
    assert [session["id"] for session in home.json("sessions", "list")] == ["shop"]
    assert len(home.json("sessions", "list", "--all-repos")) == 2
    monkeypatch.chdir(blog)
    assert "No session in blog, last 30 days. Add --all-repos" in home.run("report").output


def test_a_folder_on_a_network_share_does_not_hang_the_search_for_its_checkout(home):
    home.claude("s", say("a"), cwd="//server/share/shop")
    assert home.repos() == {"s": "shop"}


def test_excluding_a_folder_above_by_name_also_hides_what_is_stored(home):
    home.claude("private", say("a"), cwd="/home/ann/clients/bank")
    home.run("sync")
    home.settings('exclude = "clients"')
    assert home.repos() == {}


@pytest.mark.parametrize("how", ["excluded", "forgotten"])
def test_a_transcript_that_is_left_out_is_not_parsed_again_as_it_grows(home, how):
    path = home.claude("s", say("first"))
    if how == "excluded":
        home.settings('exclude = "shop"')
        home.run("sync")
    else:
        home.run("sessions", "forget", "s", "--yes")
    path.write_bytes(path.read_bytes() + claude_lines("s", say("second")))
    assert home.json("sync")["parsed"] == 0
    home.settings("")
    assert home.said() == ({"s": ["first", "second"]} if how == "excluded" else {})
