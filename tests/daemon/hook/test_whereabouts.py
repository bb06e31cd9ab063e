import os

from daemon.hook.whereabouts import branch_at
from tests.daemon.hook.support import CHECK_FIRST, NPM, after, ask, before, refusal, turn_on
from tests.support import git, repository


def test_the_branch_is_found_from_a_subfolder_and_in_a_worktree(tmp_path):
    shop = repository(tmp_path / "shop")
    git(shop, "worktree", "add", "-b", "fix/tax", tmp_path / "fix")
    git(shop, "worktree", "add", "--detach", tmp_path / "loose")
    folders = "shop/src/gone", "fix", "loose"
    assert [branch_at(str(tmp_path / folder)) for folder in folders] == ["main", "fix/tax", ""]


def test_git_is_asked_when_the_refs_are_in_a_reftable(home, monkeypatch):
    home.write("shop/.git/HEAD", "ref: refs/heads/.invalid\n")
    home.write("bin/git", "#!/bin/sh\necho topic\n").chmod(0o700)  # reftables need git 2.45
    monkeypatch.setenv("PATH", f"{home.path}/bin:{os.environ['PATH']}")
    assert branch_at(str(home.path / "shop")) == "topic"


def test_a_switch_that_the_person_undid_does_not_hide_the_branch(home, tmp_path):
    shop = repository(tmp_path / "shop")
    turn_on(home, CHECK_FIRST, {**NPM, "scope_branches": ["main"]}, mode="block")
    ask(home, call := before("git switch -c topic", cwd=shop))
    ask(home, after(call))  # and the checkout is back on main before the next call
    assert refusal(ask(home, before("npm install", cwd=shop)))


def test_settings_that_name_a_repository_by_its_remote_hold_live_too(home, tmp_path):
    clone = repository(tmp_path / "clone", "git@example.com:ann/storefront.git")
    turn_on(home, {**NPM, "scope_repos": ["shop"]}, mode="block")
    home.settings('exclude = "example.com/ann/*"\n[aliases]\n"ann/storefront" = "shop"')
    assert refusal(ask(home, before("npm install zanzibar", cwd=clone)))
    assert not home.holds("zanzibar")
