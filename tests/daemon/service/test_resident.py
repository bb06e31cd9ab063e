"""A real service process, on real folders."""

import json
import os
import shutil
import signal
import stat
import sys
import time
from pathlib import Path

from daemon.hook.calling import socket_file
from tests.daemon.hook.support import NPM, as_host, before, install, refusal, turn_on
from tests.daemon.hosts.cursor.support import cursor_running, ide, rows, typed
from tests.daemon.service.support import NEVER, NO_EVENTS, ONLY_EVENTS, append, on_linux, running, wait_until
from tests.support import COMMAND, PROJECT, claude_lines, header, run, say, turn

SPY = """
from daemon.ingest import appends
take = appends.take
def spy(*arguments):
    print(len(arguments[-1]), file=open(os.environ["HOME"] + "/looks", "a"), flush=True)
    return take(*arguments)
appends.take = spy
"""


def looks(home):
    """How often the service has been woken by a file, once that has had time to happen."""
    time.sleep(0.4)
    return len((home.path / "looks").read_text().split())


def test_the_command_backfills_runs_once_and_stops_cleanly(home):
    home.claude("s", say("hello"))
    assert "stopped; start it with `rules setup`" in home.run("status").output
    with running(home, command=[*COMMAND, "daemon"]) as service:
        assert {"running": True, "steps": 1}.items() <= home.json("status").items()
        assert stat.S_IMODE(socket_file(home.store).stat().st_mode) == 0o600
        second = home.spawn("daemon")
        assert f"already running (process {service.process.pid})" in second.communicate()[1]
        assert second.returncode == 1
        service.process.terminate()
        assert service.process.wait() == 0
    assert not socket_file(home.store).exists()
    assert not home.json("status")["running"]


def test_an_append_reaches_status_with_no_worker_and_no_mining_in_the_process(home):
    path = home.claude("s", say("hello"))
    turn_on(home, NPM, mode="block")
    hook = install(home)
    modules = """
import signal
signal.signal(signal.SIGUSR1, lambda *_: print(*sys.modules, "end", file=open("modules", "w"), flush=True))
"""
    with running(home, fault=modules, **ONLY_EVENTS) as service:
        mined_at = service.summary()["mined_at"]
        append(path, run("ls"), b"torn\n")
        service.wait_for_steps(2)
        home.claude("new", say("hello"), cwd="/home/ann/other")
        service.wait_for_steps(3)
        append(path, say("more"))
        service.wait_for_steps(4)
        quick = service.summary()
        assert quick["mined_at"] == mined_at
        assert refusal(as_host(hook, before("npm install")))
        service.process.send_signal(signal.SIGUSR1)
        wait_until(lambda: Path("modules").exists() and Path("modules").read_text().endswith("end\n"))
    assert {"daemon.mining", "daemon.findings", "sqlite_utils", "rich"}.isdisjoint(Path("modules").read_text().split())
    home.run("sync", "--rebuild")
    counted = "sessions", "steps", "repos", "damaged", "last_session_at"
    assert [quick[key] for key in counted] == [service.summary()[key] for key in counted]


def test_replay_follows_new_steps_and_a_new_rule_is_backfilled(home):
    path = home.claude("s", run("npm install"))
    with running(home, rescan=1) as service:
        assert home.query("SELECT count(*) FROM fires") == [(0,)]
        turn_on(home, NPM)
        wait_until(lambda: ("npm install",) in home.query("SELECT detail FROM fires"))
        append(path, run("git reset --hard"))
        wait_until(lambda: service.summary()["proposals"] == 1)


def test_folders_that_appear_later_or_are_made_again_are_followed(home):
    with running(home, quiet=NEVER) as service:
        path = home.codex("c", header("c"), turn("one"))
        service.wait_for_steps(1)
        shutil.rmtree(home.path / ".codex")
        home.codex("d", header("d"), turn("two"))
        service.wait_for_steps(2)
        service.wait_until_idle()
        time.sleep(0.2)
        home.codex("e", header("e"), turn("three"))
        service.wait_for_steps(3)
    assert not path.exists()


def test_an_append_to_a_file_held_open_is_read_with_no_events(home):
    path = home.claude("s", say("hello", days=5))
    with running(home, fault=NO_EVENTS, quiet=NEVER) as service, path.open("ab", buffering=0) as file:
        for steps in (2, 3):
            file.write(claude_lines("s", say("more", days=5)))
            service.wait_for_steps(steps)


def test_the_rescan_alone_catches_up(home):
    home.claude("s", say("hello"))
    with running(home, fault=NO_EVENTS, rescan=0.5) as service:
        home.claude("t", say("hello"))
        service.wait_for_steps(2)


def test_our_own_reading_wakes_nothing(home):
    path = home.claude("s", say("hello"))
    with running(home, fault=SPY, quiet=NEVER) as service:
        append(path, say("more"))
        service.wait_for_steps(2)
        so_far = looks(home)
        path.read_bytes()
        home.run("sync")
        assert looks(home) == so_far


def test_a_change_to_a_databases_wal_alone_is_read_and_our_reading_of_it_wakes_nothing(home):
    path = ide(home, rows("c", typed("one")))
    with cursor_running(path) as execute:
        execute("SELECT count(*) FROM cursorDiskKV")
        with running(home, fault=SPY, **ONLY_EVENTS) as service:
            untouched = path.stat().st_mtime_ns
            for row in rows("c", typed("one"), typed("two")).items():
                execute("INSERT INTO cursorDiskKV VALUES (?, ?)", *row)
            service.wait_for_steps(2)
            assert path.stat().st_mtime_ns == untouched
            so_far = looks(home)
            home.run("sync")
            assert looks(home) == so_far


@on_linux
def test_a_refused_watch_means_polling_which_status_shows_and_descriptors_stay_flat(home):
    refusing = """
from watchdog.observers import api
def refuse(*_):
    raise OSError(28, "inotify watch limit reached")
api.EventEmitter.start = refuse
"""
    for n in range(300):
        home.write(f".claude/projects/p{n}/empty.jsonl", "")
    with running(home, fault=refusing, poll=0.5) as service:
        home.claude("s", say("hello"))
        service.wait_for_steps(1)
        assert "(inotify watch limit reached), so the service is polling" in home.run("status").output
        assert len(os.listdir(f"/proc/{service.process.pid}/fd")) < 30


def test_a_hung_service_never_stalls_the_agent_and_doctor_names_it(home):
    turn_on(home, NPM, mode="block")
    hook = install(home)
    with running(home) as service, service.frozen():
        assert as_host(hook, before("npm install")) == {}
        assert f"kill -9 {service.process.pid}" in home.run("doctor", exit_code=1).output


def test_after_an_upgrade_the_process_moves_to_the_new_code_and_renews_the_hooks_link(home, tmp_path):
    def release(version):
        top = tmp_path / version
        for package in ("cli", "daemon", "store"):
            shutil.copytree(PROJECT / package, top / package)
        (top / "daemon/__init__.py").write_text(f"__version__ = {version!r}")
        (top / "rules").write_text(f"""#!{sys.executable}
import sys
sys.path.insert(0, {str(top)!r})
from daemon.service import agenda
agenda.Pace.__init__.__defaults__ = (0.05, 0.1, *agenda.Pace.__init__.__defaults__[2:])
from cli.main import rules
rules()
""")
        (top / "rules").chmod(0o700)
        (draft := tmp_path / "draft").symlink_to(top / "rules")
        return draft.replace(tmp_path / "rules")

    path = home.claude("s", say("hello"))
    install(home)
    with running(home, command=[release("1.2.0"), "daemon"]) as service:
        (python := home.data / "hook/python").unlink()
        release("1.3.0")
        shutil.rmtree(tmp_path / "1.2.0")
        wait_until(lambda: service.health().get("version") == "1.3.0")
        append(path, say("more"))
        service.wait_for_steps(2)
        assert service.health()["pid"] == service.process.pid
        wait_until(python.exists)


def test_some_time_after_an_append_it_starts_afresh_in_place(home):
    path = home.claude("s", say("hello"))
    with running(home, rest=0.2) as service:
        before = service.health()
        append(path, say("more"))
        wait_until(lambda: (home.data / "service.log").read_text().count("Started") == 2)
        append(path, say("again"))
        service.wait_for_steps(3)
        assert [service.health()[key] for key in ("pid", "started_at")] == [before["pid"], before["started_at"]]


def test_the_log_is_capped(home):
    flood = """
import logging
from daemon import paths
from daemon.service import faults
paths.log_file().parent.mkdir()
faults.start_log(paths.log_file())
for _ in range(500):
    logging.warning("x" * 10_000)
"""
    with running(home, fault=flood, idle=False):
        assert 1e6 < sum(path.stat().st_size for path in home.data.glob("service.log*")) <= 2e6
        assert json.loads(home.run("status", "--json").stdout)["running"]
