import json
import socket
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from daemon.hook import calling, client
from daemon.hook.server import Server
from store.errors import RulesError
from tests.daemon.hook.support import (
    NPM,
    PIP,
    PRINT,
    advice,
    as_host,
    before,
    install,
    live_fires,
    refusal,
    serving,
    turn_on,
    without_the_engine,
    writing,
)
from tests.support import Home, wait_until


@pytest.fixture
def command(home):
    turn_on(home, NPM, mode="block")
    return install(home)


def raw_socket(home, use):
    opened = socket.socket(socket.AF_UNIX)
    (path := calling.socket_file(home.store)).parent.mkdir(exist_ok=True)
    with calling.address_of(path) as address:
        use(opened, address)
    return opened


@pytest.mark.parametrize("folder", ["h", "long é" * 30], ids=["short", "long"])
def test_the_service_judges_and_sees_a_change_at_the_next_call(tmp_path, folder):
    home = Home(tmp_path / folder)
    command = install(home)
    without_the_engine(home)
    with serving(home):
        assert calling.is_running(home.store)
        assert as_host(command, before("npm install")) == {}
        turn_on(home, NPM, mode="block")
        assert "Use pnpm" in refusal(as_host(command, before("npm install")))
        turn_on(home, NPM, mode="advise")
        assert advice(as_host(command, before("npm install", session="s2")))
    assert not calling.is_running(home.store)
    assert not calling.socket_file(home.store).exists()


def test_a_pause_is_remembered_across_a_restart(home, command):
    turn_on(home, PIP, mode="pause")
    with serving(home):
        assert refusal(as_host(command, before("pip install x")))
    assert as_host(command, before("pip install x")) == {}
    assert refusal(as_host(command, before("pip install y")))
    with serving(home):
        assert as_host(command, before("pip install y")) == {}


def test_the_socket_is_private_and_a_second_service_is_refused(home):
    with serving(home):
        path = calling.socket_file(home.store)
        assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent, home.data)] == [0o600, 0o700, 0o700]
        with pytest.raises(RulesError, match="Another service"):
            Server(home.store, home.data / "settings.toml").start()
        assert calling.is_running(home.store)


def test_a_killed_services_socket_changes_no_verdict_and_is_replaced(home, command):
    raw_socket(home, socket.socket.bind).close()
    assert not calling.is_running(home.store)
    assert refusal(as_host(command, before("npm install")))
    with serving(home):
        assert calling.is_running(home.store)


def test_a_hung_service_lets_the_call_through(home, command):
    with raw_socket(home, socket.socket.bind) as hung:
        hung.listen()
        assert as_host(command, before("npm install")) == {}


def test_a_call_whose_client_gave_up_is_not_recorded_as_refused(home, command):
    with serving(home):
        idle = threading.active_count()
        with raw_socket(home, socket.socket.connect) as gone:
            gone.sendall(b"hook claude\n" + json.dumps(before("npm install")).encode())
        assert calling.is_running(home.store)
        wait_until(lambda: threading.active_count() <= idle)
    assert not live_fires(home)


def test_silent_peers_hold_up_nobody(home, command):
    with serving(home), ExitStack() as stack:
        for _ in range(20):
            stack.enter_context(raw_socket(home, socket.socket.connect)).sendall(b"hook claude\n{")
        without_the_engine(home)
        assert refusal(as_host(command, before("npm install")))


@pytest.mark.parametrize(
    "request_", [b"", b"\xff\n\xff", b"hook\n", b"hook nobody\n{}", b"hook claude\n" + b"[" * 9999]
)
def test_a_bad_request_gets_no_answer_and_the_service_carries_on(home, request_):
    with serving(home), calling.address_of(calling.socket_file(home.store)) as address:
        assert client.ask(address, request_) == b""
        assert calling.is_running(home.store)


def test_garbage_passes_and_a_huge_edit_is_judged(home, command):
    turn_on(home, PRINT, mode="block")
    with serving(home):
        assert as_host(command, b"\xff{") == {}
        assert refusal(as_host(command, writing("big.py", "x = 1\n" * 200_000 + "print(x)")))


def test_parallel_calls_give_advice_once(home, command):
    turn_on(home, PIP)
    without_the_engine(home)
    with serving(home), ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda name: as_host(command, before(f"pip install {name}")), "abcdef"))
    assert sum(bool(advice(answer)) for answer in answers) == 1
    assert len(live_fires(home)) == 6


def test_the_service_is_told_of_changes_and_fires(home, command):
    told = []
    assert not calling.say_changed(home.store)
    with serving(home, lambda: told.append(1)):
        assert calling.is_running(home.store)
        assert not told
        assert calling.say_changed(home.store)
        as_host(command, before("npm install"))
    assert len(told) == 2
