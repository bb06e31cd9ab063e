"""Each fault shows in status, loses nothing, and passes by itself."""

import json
import os
import resource
import signal
import sqlite3
import time
from contextlib import closing
from random import Random

import pytest

from benchmarks import kills
from daemon.hosts import claude, codex
from store.database import open_store
from tests.daemon.hook.support import NPM, as_host, before, install, refusal, turn_on
from tests.daemon.service.support import NEVER, append, on_linux, running, wait_until
from tests.support import Home, header, run, say, turn


def recovers(service, steps):
    service.wait_for_steps(steps)
    wait_until(lambda: not service.problems())


def test_a_locked_store(home):
    path = home.claude("s", say("hello"))
    with running(home) as service:
        with closing(sqlite3.connect(home.store, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            append(path, say("more"))
            wait_until(lambda: "database is locked" in home.run("status").output)
        recovers(service, 2)


def test_a_command_that_is_suspended_while_it_holds_the_lock(home):
    path = home.claude("s", say("hello"))
    with running(home) as service:
        with open_store(home.store) as store, store.lock():
            append(path, say("more"))
            wait_until(lambda: "waiting for other work" in home.run("status").output)
        recovers(service, 2)


@on_linux
def test_a_full_disk(home):
    path = home.claude("s", say("hello"))
    with running(home) as service:
        _, most = resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (8192, most))
        append(path, say("more"))
        wait_until(lambda: "free disk space" in home.run("status").output)
        assert service.summary()["steps"] == 1
        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (most, most))
        recovers(service, 2)


def test_a_killed_worker_which_ran_at_low_priority(home):
    home.claude("s", say("hello"))
    with running(home, idle=False, hurry=False, retry=1) as service:
        wait_until(service.workers)
        worker, *_ = service.workers()
        wait_until(lambda: os.getpriority(os.PRIO_PROCESS, worker) >= 10)
        os.kill(worker, signal.SIGKILL)
        wait_until(lambda: "A worker was killed by signal 9" in home.run("status").output)
        recovers(service, 1)


def test_bad_settings_stop_the_reading_until_they_are_mended(home):
    path = home.claude("s", say("hello"))
    with running(home) as service:
        home.settings('exclud = ["shop"]')
        append(path, say("more"))
        wait_until(lambda: "exclud" in home.run("status").output)
        assert service.summary()["steps"] == 1
        home.settings("")
        recovers(service, 2)


def test_a_missing_program_shows_and_reading_goes_on(home, tmp_path):
    path = home.claude("s", say("hello"))
    with running(home, env={"PATH": str(tmp_path)}, quiet=NEVER) as service:
        assert "git is not on the service's PATH" in home.run("status").output
        home.settings('reader = "Claude"')
        wait_until(lambda: "git and claude are not on the service's PATH" in home.run("status").output)
        append(path, say("more"))
        service.wait_for_steps(2)


def test_a_host_whose_search_fails_is_unknown_and_stops_no_other(home, monkeypatch):
    home.claude("s", say("hello"))
    home.codex("c", header("c"), turn("one"))
    with monkeypatch.context() as patch:
        patch.setattr(codex, "find", lambda _: 1 / 0)
        assert home.json("sync")["sessions"] == {"claude": 1, "codex": None, "cursor": 0}
        assert "our search failed with ZeroDivisionError" in home.run("status").output
    assert home.json("sync")["sessions"]["codex"] == 1
    assert "Damage" not in home.run("status").output


def test_only_growth_is_parsed_and_a_bad_file_waits_until_it_changes(home, monkeypatch):
    paths = [home.claude(f"s{n}", say("x" * 5000)) for n in range(5)]
    tried, read = [], claude.read

    def failing(source, position):
        tried.append(source.path)
        return 1 / 0 if source.path == str(paths[0]) and source.size < 5500 else read(source, position)

    monkeypatch.setattr(claude, "read", failing)
    assert home.json("sync")["damaged"] == 1
    tried.clear()
    append(paths[1], say("y" * 800))
    assert 800 < home.json("sync")["parsed"] < 1200
    assert tried == [str(paths[1])]
    append(paths[0], say("y" * 800))
    assert home.json("sync")["damaged"] == 0


@pytest.fixture
def clean(home, tmp_path):
    for n in range(30):
        home.claude(f"s{n}", *(run(f"git reset --hard v{n}" if at < 1 else f"ls {at}") for at in range(60)))
    other = Home(tmp_path / "clean")
    (other.path / ".claude").symlink_to(home.path / ".claude")
    started = time.monotonic()
    with running(other):
        return kills.contents(other.store), time.monotonic() - started


def test_kills_and_a_freeze_during_a_backfill_end_as_a_clean_run_does(home, clean):
    contents, seconds = clean
    random = Random(5)
    for _ in range(4):
        with running(home, idle=False):
            time.sleep(random.uniform(0.2, 0.7) * seconds)
    with running(home, idle=False) as service:
        with service.frozen():
            time.sleep(0.3)
        service.wait_until_idle()
    assert kills.contents(home.store) == contents


def test_lines_written_during_a_freeze_are_read_once(home):
    path = home.claude("s", say("hello"))
    with running(home, quiet=NEVER) as service:
        with service.frozen():
            for n in range(200):
                append(path, say(f"turn {n}"))
            for n in range(30):
                home.claude(f"t{n}", say("hello"))
        service.wait_for_steps(231)
    assert home.json("sync", "--rebuild")["steps"] == 231


@on_linux
def test_status_and_hooks_read_a_store_on_a_full_disk(home):
    home.claude("s", say("hello"))
    turn_on(home, NPM, mode="block")
    hook = install(home)
    home.run("sync")
    full = "ulimit -f 16; "  # too little for the WAL's index
    output, _ = home.spawn("status", "--json", prefix=["sh", "-c", f'{full}exec "$@"', "sh"]).communicate()
    assert json.loads(output)["steps"] == 1
    assert refusal(as_host(full + hook, before("npm install")))
