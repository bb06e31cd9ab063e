import sqlite3
import time
from contextlib import closing
from unittest.mock import Mock

import pytest

from daemon.ingest import history
from daemon.mining.instructions import refresh
from tests.support import claude_lines, repository, run, say


def secretive(home, id="secretive"):
    records = [
        record for n in range(60) for record in (say(f"no, zebra {n}"), *run(f"git reset --hard zebra{n}", "zebra"))
    ]
    return home.claude(id, records, cwd="/home/ann/zebra", gitBranch="zebra")


def test_forgetting_leaves_no_text_and_the_session_is_not_read_back_in(home):
    path = secretive(home)
    home.claude("other", say("hello"))
    assert "git-reset-hard" in home.proposals()
    home.run("sessions", "forget", "secr", "--yes")
    assert not home.holds("zebra")
    assert not home.holds("secretive")
    assert home.json("status")["sessions"]["claude"] == 1
    path.write_bytes(path.read_bytes() + claude_lines("secretive", say("zebra again")))
    before = home.tables()
    home.run("sync", "--rebuild")
    assert (home.said(), home.proposals(), home.tables()) == ({"other": ["hello"]}, {}, before)
    assert not home.holds("zebra")


def test_old_revisions_are_erased_too(home):
    record = say("zebra")
    for text in ("zebra", "giraffe"):
        home.claude("s", {**record, "message": {"content": text}})
        home.run("sync")
    home.run("sessions", "forget", "s", "--yes")
    assert not home.holds("zebra")


@pytest.mark.parametrize("rebuilt", [False, True])
def test_a_later_fork_does_not_bring_forgotten_text_back(home, rebuilt):
    erased = [say("zebra"), *run("git reset --hard zebra", "zebra")]
    home.claude("a", erased)
    home.run("sessions", "forget", "a", "--yes")
    home.run("sync", *["--rebuild"] * rebuilt)
    home.claude("b", erased, say("mine"))
    home.claude("unchanged", erased)
    assert (home.said(), home.proposals()) == ({"b": ["mine"]}, {})
    assert not home.holds("zebra")


def test_what_a_fork_kept_goes_to_its_own_forks_until_it_is_forgotten_too(home):
    shared = say("giraffe")
    home.claude("a", shared, say("zebra"))
    home.claude("b", shared, say("mine"))
    home.run("sessions", "forget", "a", "--yes")
    home.claude("c", shared, say("other"))
    home.run("sessions", "forget", "b", "--yes")
    assert home.said() == {"c": ["giraffe", "other"]}
    home.run("sessions", "forget", "c", "--yes")
    home.claude("d", shared, say("last"))
    assert home.said() == {"d": ["last"]}
    assert not home.holds("giraffe")


def test_a_fork_keeps_what_it_shared_with_a_forgotten_session(home):
    shared = [say("common"), *run("git reset --hard")]
    home.claude("a", shared, say("zebra"))
    home.claude("b", shared, say("mine"))
    home.run("sessions", "forget", "a", "--yes")
    assert home.said() == {"b": ["common", "mine"]}
    assert home.proposals()["git-reset-hard"]["sessions"] == 1
    assert not home.holds("zebra")


def test_an_open_reader_delays_the_scrub_and_the_person_is_told(home):
    secretive(home)
    home.run("sync")
    with closing(sqlite3.connect(home.store)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM events").fetchone()
        assert "Close that program" in home.run("sessions", "forget", "secretive", "--yes", exit_code=1).output
        reader.rollback()
        home.run("sync")
        assert not home.holds("zebra")


@pytest.fixture
def days_pass(monkeypatch):
    real = time.time_ns
    return lambda days: monkeypatch.setattr(time, "time_ns", lambda: real() + days * history.DAY * 1_000_000)


def test_evidence_outlives_its_transcript_by_keep_days_and_then_only_counts_remain(home, days_pass):
    path = secretive(home)
    home.claude("kept", say("hello"))
    home.run("sync")
    days_pass(100)
    path.unlink()
    home.run("sync")
    days_pass(464)
    assert "zebra" in home.proposals()["git-reset-hard"]["seen"][0]["detail"]
    days_pass(466)
    assert home.json("sync")["expired"] == 1
    assert home.said() == {"kept": ["hello"]}
    assert not home.holds("zebra")
    assert home.json("status")["expired"] == 1


def test_a_transcript_that_comes_back_or_is_only_out_of_sight_does_not_expire(home, days_pass, monkeypatch):
    home.settings("keep_days = 1")
    path = home.claude("s", say("hello"))
    home.run("sync")
    path.rename(home.path / "away")
    home.run("sync")
    (home.path / "away").rename(path)
    home.run("sync")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home.path / "other"))
    for days in (5, 10):
        days_pass(days)
        assert home.said() == {"s": ["hello"]}


@pytest.mark.parametrize("how", ["forgotten", "excluded"])
def test_a_report_with_every_session_left_out_says_so_and_shows_no_demo(home, how):
    home.claude("s", say("hello"))
    if how == "excluded":
        home.settings('exclude = "shop"')
    else:
        home.run("sessions", "forget", "s", "--yes")
    said = home.run("report").output
    assert "forgotten, expired or excluded" in said
    assert "demo" not in said


def test_a_fork_that_added_nothing_and_so_cannot_be_named_goes_with_its_original(home):
    shared = [say("zebra"), *run("git reset --hard zebra")]
    home.claude("a", shared)
    home.claude("b", shared)
    home.claude("c", shared[:1])
    assert list(home.said()) == ["a"]
    home.run("sessions", "forget", "--repo", "shop", "--yes")
    assert home.said() == {}
    assert not home.holds("zebra")


def test_an_erasure_that_is_cut_short_is_finished_by_the_next_sync(home, tmp_path, monkeypatch):
    (repository(tmp_path / "bank") / "CLAUDE.md").write_text("Never feed the zebra.")
    home.claude("s", say("hello"), cwd=str(tmp_path / "bank"))
    home.run("sync")
    assert home.holds("zebra")
    with monkeypatch.context() as cut_short:
        cut_short.setattr(refresh, "forget_orphans", Mock(side_effect=KeyboardInterrupt))
        home.run("sessions", "forget", "s", "--yes", exit_code=1)
    home.run("sync")
    assert not home.holds("zebra")
