import os
import sys
import time

import pytest

from daemon.ingest.history import DAY, now
from daemon.service import notify, sweep
from daemon.settings import Settings
from store.database import open_store
from store.errors import RulesError
from store.format import SWEEP
from tests.daemon.service.support import desktop, on_linux, private_bus, running, wait_until
from tests.support import run, say


@pytest.fixture
def bus(tmp_path):
    with private_bus(tmp_path) as environment:
        yield environment


@pytest.fixture
def look(home, bus):
    """What the service does at a tick, this many days after it was first started."""
    home.claude("s", run("git reset --hard"))
    start = now()

    def at(days, **settings):
        home.run("sync")
        with open_store(home.store) as store:
            if sweep.is_due(store, chosen := Settings(**settings), then := start + int(days * DAY)):
                sweep.run(store, chosen, bus, then)

    at(0)
    return at


@on_linux
def test_one_notification_for_what_is_new_and_none_when_nothing_is(home, bus, look):
    with desktop(bus) as shown:
        look(6.9)
        assert shown == []
        look(7)
        look(14)
        assert shown == ["1 new rule. Run: rules report --all-repos"]
        home.claude("t", run("git push --force"), run("git clean -fdx"))
        look(20)
        assert len(shown) == 1
        look(21)
        assert shown[1:] == ["2 new rules. Run: rules report --all-repos"]


@on_linux
def test_it_waits_for_a_session_to_end(home, bus, look):
    home.claude("busy", say("hello", days=5 + 8))
    with desktop(bus) as shown:
        look(8.005)
        assert shown == []
        look(8.05)
        assert len(shown) == 1


@on_linux
def test_off_snooze_and_another_period(home, bus, look):
    with desktop(bus) as shown:
        look(8, notifications=False)
        look(8, sweep_days=9)
        assert "No notification will come before" in home.run("daemon", "--snooze", 10).output
        look(9)
        assert shown == []
        look(10.1)
        assert len(shown) == 1


@on_linux
def test_one_that_no_desktop_took_shows_in_status_and_is_sent_later(home, bus, look):
    look(7)
    assert "no desktop is taking notifications" in home.run("status").output
    with desktop(bus) as shown:
        look(7.01)
        assert shown == []
        look(7.1)
        assert len(shown) == 1
    assert "notification" not in home.run("status").output


@on_linux
def test_a_service_that_slept_through_several_sweeps_notifies_once_on_waking(home, bus):
    home.claude("s", run("git reset --hard"))
    with desktop(bus) as shown, running(home, env=bus) as service:
        wait_until(lambda: home.query(f"SELECT 1 FROM notes WHERE name = '{SWEEP}'"))
        with service.frozen():
            home.query(f"UPDATE notes SET value = json_object('last_at', {now() - 30 * DAY}) WHERE name = '{SWEEP}'")
        wait_until(lambda: shown)
        time.sleep(1)
        assert shown == ["1 new rule. Run: rules report --all-repos"]
        home.environment |= bus
        home.run("setup", "--yes", "--no-service")
        assert "a test notification was sent" in home.run("doctor").output
        assert "test notification" in shown[1]


@on_linux
def test_text_is_not_markup_and_a_dead_bus_is_an_error(bus, tmp_path):
    with desktop(bus) as shown:
        notify.send("t", "<b>a</b> & b", bus)
    assert shown == ["&lt;b&gt;a&lt;/b&gt; &amp; b"]
    with pytest.raises(RulesError, match="does not answer"):
        notify.send("t", "b", {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={tmp_path}/none"})


def test_on_macos_it_goes_through_osascript_with_the_words_as_arguments(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    home.write("bin/osascript", '#!/bin/sh\nprintf "%s\\n" "$@" > "$0.words"').chmod(0o700)
    notify.send("rules", words := '" & (do shell script "x")', {"PATH": str(home.path / "bin")})
    *script, title, body = (home.path / "bin/osascript.words").read_text().splitlines()
    assert (title, body) == ("rules", words)
    assert "display notification (item 2 of argv) with title (item 1 of argv)" in script


def test_stopping_the_service_ends_a_reader_that_its_sweep_is_waiting_for(home):
    home.claude("s", run("ls"), say("No, that is wrong. Never use npm here, I told you."), run("npm i", exit=1))
    reader = home.write("reader", '#!/bin/sh\necho $$ > "$0.pid"; exec sleep 600')
    reader.chmod(0o700)
    home.settings(f'reader = "{reader}"')
    home.run("sync")
    home.query(f"INSERT INTO notes VALUES ('{SWEEP}', json_object('last_at', 0))")
    with running(home, idle=False) as service:
        wait_until(lambda: (noted := reader.with_suffix(".pid")).exists() and noted.read_text())
        service.process.terminate()
        assert service.process.wait() == 0
        with pytest.raises(ProcessLookupError):
            os.kill(int(reader.with_suffix(".pid").read_text()), 0)


def test_what_a_failing_reader_says_of_a_session_stays_out_of_the_log(home):
    home.claude("s", run("ls"), say("No, that is wrong. Never use zanzibar here, I told you."), run("npm i", exit=1))
    (reader := home.write("reader", "#!/bin/sh\ngrep -o zanzibar >&2; exit 1")).chmod(0o700)
    home.settings(f'reader = "{reader}"')
    home.run("sync")
    home.query(f"INSERT INTO notes VALUES ('{SWEEP}', json_object('last_at', 0))")
    log = home.data / "service.log"
    with running(home, idle=False):
        wait_until(lambda: log.exists() and "Sweep:" in log.read_text())
    assert "zanzibar" not in log.read_text()
