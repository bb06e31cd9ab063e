"""The service's watcher, with a second process writing to Cursor's databases."""

import queue
import sqlite3
from contextlib import closing, contextmanager

import pytest

from daemon.service.watcher import Watcher
from tests.daemon.hosts.cursor.support import chat, cursor_running, ide, prompt, rows, typed
from tests.support import Home, wait_until

STORES = {
    "ide": lambda home, *texts: ide(home, rows("c", *map(typed, texts))),
    "chat": lambda home, *texts: chat(home, "c", *map(prompt, texts)),
}


def copy_rows(source, execute):
    """Through the process that holds the database open, so that they stay in its `-wal` file."""
    with closing(sqlite3.connect(source)) as db:
        for statement in db.iterdump():
            if statement.startswith("INSERT"):
                execute(statement.replace("INSERT", "REPLACE", 1))


@contextmanager
def service(home):
    with home.spawn("daemon") as process:
        try:
            yield
        finally:
            process.terminate()
            process.communicate()


@pytest.mark.parametrize("name", STORES)
def test_the_service_reads_a_change_to_the_wal_alone(home, tmp_path, name):
    path, later = STORES[name](home, "one"), STORES[name](Home(tmp_path / "later"), "one", "two")
    with cursor_running(path) as execute, service(home):
        wait_until(lambda: home.json("status")["steps"] == 1)
        before = path.read_bytes()
        copy_rows(later, execute)
        wait_until(lambda: home.json("status")["steps"] == 2)
        assert path.read_bytes() == before


@pytest.mark.parametrize("held_open", [False, True])
@pytest.mark.parametrize("name", STORES)
def test_our_own_reading_wakes_nobody(home, name, held_open):
    path = STORES[name](home, "one")
    hints = queue.SimpleQueue()
    watcher = Watcher(home.environment, lambda _, path: hints.put(path))
    with cursor_running(path) as execute:
        if held_open:
            execute("CREATE TABLE other (x)")
        watcher.follow_folders()
        try:
            assert home.said() == {"c": ["one"]}
            # A folder's events come in order, so anything that the reading caused would come before this.
            (marker := path.with_name("meta.json")).write_text("{}")
            assert hints.get(timeout=30) == str(marker)
        finally:
            watcher.stop()
