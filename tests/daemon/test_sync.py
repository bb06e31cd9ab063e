"""However transcripts arrive, the result is the same."""

import errno
import os
import signal
import sqlite3
import tempfile
from pathlib import Path
from random import Random
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemon.findings import demo
from daemon.hosts import claude
from daemon.ingest import counts
from daemon.settings import Settings
from daemon.sync import Sync
from store.database import open_store
from tests.support import SAMPLES, Home, claude_lines, edit, run, say, wait_until


def sample(name):
    files = sorted(path for path in (SAMPLES / name).rglob("*") if path.is_file())
    return {f".{name.partition('-')[0]}/{path.relative_to(SAMPLES / name)}": path.read_bytes() for path in files}


def made_up():
    """The demo, for its fires, with forks and some damage."""
    with tempfile.TemporaryDirectory() as folder:
        demo.write_home(Path(folder))
        files = {str(path.relative_to(folder)): path.read_bytes() for path in sorted(Path(folder).rglob("*.jsonl"))}
    shared = [say("é"), *run("git reset --hard"), *edit("a.py", "x")]
    torn = claude_lines("a", say("glued"))[:-1] + claude_lines("a", say("on"))
    for id, own in (("a", [torn]), ("b", run("git push")), ("c", [b"\0\0\n", *run("git push -f")])):
        files[f".claude/projects/-shop/{id}.jsonl"] = claude_lines(id, shared, own)
    return files


HISTORIES = {name: sample(name) for name in ("claude", "claude-2.1.197", "codex", "codex-0.135.0")} | {
    "made up": made_up()
}


def sync(home, **options):
    with open_store(home.store) as store:
        return Sync(store, Settings(), home.environment).catch_up(**options)


@pytest.fixture(scope="module", params=HISTORIES)
def in_one_go(request, tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("whole"))
    for name, data in HISTORIES[request.param].items():
        home.write(name, data)
    sessions = home.sessions()
    assert sessions
    return HISTORIES[request.param], sessions, home.tables()


@settings(max_examples=max(settings().max_examples // 10, 1))
@given(random=st.integers().map(Random))
def test_any_pieces_in_any_order_give_the_same_as_one_go_and_so_does_a_rebuild(in_one_go, tmp_path_factory, random):
    files, sessions, tables = in_one_go
    home, written = Home(tmp_path_factory.mktemp("pieces")), dict.fromkeys(files, 0)
    while waiting := [name for name in files if written[name] < len(files[name])]:
        for name in random.sample(waiting, min(len(waiting), random.randint(1, 4))):
            size = random.choice([1, random.randint(1, 1500), random.randint(1, len(files[name]))])
            (home.path / name).parent.mkdir(parents=True, exist_ok=True)
            with (home.path / name).open("ab") as file:
                written[name] += file.write(files[name][written[name] : written[name] + size])
        sync(home)
    assert home.sessions() == sessions
    assert visible(home.tables()) == visible(tables)
    before = home.tables()
    sync(home, rebuild=True)
    assert home.tables() == before
    assert sync(home).parsed == 0


def visible(tables):
    """`holders` also lists steps that were withdrawn or merged, which depends on where a piece ended."""
    return {name: rows for name, rows in tables.items() if name != "holders"}


def test_a_rebuild_needs_no_transcript(home):
    paths = [home.write(name, data) for name, data in HISTORIES["made up"].items()]
    report = home.json("report")
    assert report["proposals"]
    for path in paths:
        path.unlink()
    home.query("DELETE FROM fires")
    home.run("sync", "--rebuild")
    assert home.json("report") == report


def test_a_newer_parser_reads_the_surviving_files_again_and_doubles_nothing(home, monkeypatch):
    path = home.claude("s", say("hello"), run("ls"))
    before = home.sessions()
    monkeypatch.setattr(claude, "VERSION", claude.VERSION + 1)
    assert home.json("sync")["parsed"] == path.stat().st_size
    assert home.sessions() == before


def test_a_position_commits_with_its_events_or_not_at_all(home):
    home.run("sync")
    home.claude("s", say("hello"))
    home.query("CREATE TRIGGER fault BEFORE INSERT ON sources BEGIN SELECT raise(ABORT, 'fault'); END")
    with pytest.raises(sqlite3.IntegrityError):
        home.run("sync")
    assert home.query("SELECT count(*) FROM events") == [(0,)]
    home.query("DROP TRIGGER fault")
    assert home.said() == {"s": ["hello"]}


def test_a_new_wrapper_replays_history(home):
    home.claude("s", run("mine git reset --hard"))
    assert home.proposals() == {}
    home.settings('wrappers = ["mine"]')
    assert list(home.proposals()) == ["git-reset-hard"]


@pytest.fixture
def large(home, tmp_path):
    """Enough for workers and for several commits, with the tables that one undisturbed sync makes of it."""
    for n in range(40):
        home.claude(
            f"s{n}", *(run(f"git reset --hard v{n}.{at}" if at < 2 else f"ls {at}", "x" * 200) for at in range(450))
        )
    clean = Home(tmp_path / "clean")
    (clean.path / ".claude").symlink_to(home.path / ".claude")
    assert clean.spawn("sync").wait() == 0
    return clean.tables()


def test_syncs_at_the_same_time_lose_and_double_nothing(home, large):
    processes = [home.spawn(command) for command in ("sync", "report", "sync")]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [("", 0)] * 3
    assert home.tables() == large


def test_a_killed_sync_leaves_no_worker_and_the_next_one_carries_on(home, large):
    home.spawn("sync", env={"HOME": str(home.path / "empty")}).communicate()
    process = home.spawn("sync")
    wait_until(lambda: home.query("SELECT count(*) FROM sources") != [(0,)])
    os.kill(process.pid, signal.SIGKILL)
    process.communicate(timeout=20)  # the pipes close only when the workers have gone too
    assert home.spawn("sync").wait() == 0
    assert home.tables() == large


@pytest.mark.parametrize("error", [OSError(errno.EMFILE, "Too many open files"), MemoryError()])
def test_a_file_that_met_a_passing_fault_is_read_again_though_it_never_changes(home, monkeypatch, error):
    home.claude("s", say("hello"))
    with monkeypatch.context() as faulty:
        faulty.setattr(claude, "read", Mock(side_effect=error))
        assert home.json("sync")["damaged"] == 1
    assert home.said() == {"s": ["hello"]}
    assert home.json("status")["damaged"] == 0


def test_counting_does_not_undo_what_mining_wrote_meanwhile(home, monkeypatch):
    home.run("sync")
    with open_store(home.store) as store:
        monkeypatch.setattr(counts, "now", lambda: counts.amend(store, proposals=7) or 1)
        counts.save(store)
    assert home.json("status")["proposals"] == 7
