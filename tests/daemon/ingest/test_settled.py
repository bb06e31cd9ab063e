"""A catch-up is skipped only when it would do nothing."""

import os

import pytest

from daemon import versions
from daemon.findings import fires
from daemon.ingest import appends, settled
from daemon.settings import Settings
from store.database import open_store
from tests.daemon.hook.support import NPM, ask, before, turn_on
from tests.daemon.service.support import append
from tests.support import repository, run, say


def is_settled(home):
    with open_store(home.store) as store:
        return settled.confirm(store, os.environ)


def read_by_the_service(home, path):
    with open_store(home.store) as store:
        assert appends.take(store, Settings(), home.environment, "claude", [str(path)]) == "read"


CHANGES = {
    "growth": lambda home, path, _: append(path, say("more")),
    "growth that the service read": lambda home, path, _: (append(path, say("more")), read_by_the_service(home, path)),
    "a deleted transcript": lambda home, path, _: path.unlink(),
    "settings": lambda home, *_: home.settings("keep_days = 1"),
    "a rule": lambda home, *_: turn_on(home, NPM, mode="block"),
    "a live fire": lambda home, *_: ask(home, before("npm install", session="s")),
    "an instruction file": lambda home, *_: home.write("shop/CLAUDE.md", "Never run `git stash`."),
    "an upgrade": lambda home, _, patch: patch.setattr(versions, "of_installation", lambda: "new"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_each_input_unsettles_it(home, monkeypatch, change):
    path = home.claude("s", say("hello"), cwd=str(repository(home.path / "shop")))
    turn_on(home, NPM)
    home.run("sync")
    assert is_settled(home)
    CHANGES[change](home, path, monkeypatch)
    assert not is_settled(home)
    home.run("sync")
    assert is_settled(home)


def test_a_sync_with_nothing_new_imports_no_miner(home):
    home.claude("s", say("hello"))
    home.run("sync")
    imports = home.spawn("sync", env={"PYTHONPROFILEIMPORTTIME": "1"}).communicate()[1]
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "daemon.ingest.scan" in loaded
    assert loaded.isdisjoint({"pydantic", "sqlite_utils", "tree_sitter", "daemon.mining"})


def test_steps_that_the_service_reads_during_a_replay_are_replayed_next_time(home, monkeypatch):
    path = home.claude("s", say("hello"))
    save = fires._save

    def late(store, *arguments):
        store.execute("COMMIT")
        append(path, run("git reset --hard"))
        read_by_the_service(home, path)
        store.execute("BEGIN")
        save(store, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(fires, "_save", late)
        home.run("sync")
    assert "git-reset-hard" in home.proposals()


def test_the_service_does_not_parse_an_excluded_session_at_each_append(home):
    home.settings('exclude = ["shop"]')
    path = home.claude("s", say("hello"))
    home.run("sync")
    append(path, say("more"))
    with open_store(home.store) as store:
        assert appends.take(store, Settings(exclude=["shop"]), home.environment, "claude", [str(path)]) == "nothing"
