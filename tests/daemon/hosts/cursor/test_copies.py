"""One conversation in several stores, and databases that cannot be read."""

import itertools
import shutil

import pytest

from daemon.hosts import HOSTS
from daemon.hosts.cursor import database
from tests.daemon.hosts.cursor.support import (
    IDE,
    asked,
    chat,
    cursor_running,
    entries,
    exchange,
    ide,
    outcomes,
    prompt,
    rows,
    shell,
    transcript,
    typed,
    used,
)
from tests.support import Home, say

PUSH = "git push --force"
STORES = {
    "transcript": lambda home: transcript(home, "c", asked("go"), used("Shell", command=PUSH)),
    "chat": lambda home: chat(home, "c", prompt("go"), *exchange("1", PUSH, "Exit code: 1\nfrom the chat")),
    "ide": lambda home: ide(home, rows("c", typed("go"), shell(PUSH, 1, "from the ide"))),
}


@pytest.mark.parametrize("names", [("transcript", "chat"), ("transcript", "ide"), tuple(STORES)])
def test_the_richest_copy_counts_in_any_order_and_after_a_rebuild(tmp_path, names):
    ends = []
    for n, order in enumerate(itertools.permutations(names)):
        home = Home(tmp_path / str(n))
        for name in order:
            STORES[name](home)
            home.run("sync")
        assert outcomes(home) == [(PUSH, "failed", 1, f"from the {names[-1]}")]
        ends.append((entries(home), home.tables()))
        home.run("sync", "--rebuild")
        ends.append((entries(home), home.tables()))
    assert all(end == ends[0] for end in ends)
    assert (home.said(), home.repos()) == ({"c": ["go"]}, {"c": "shop"})


def test_forgetting_erases_every_copy_for_good(home):
    for write in STORES.values():
        write(home)
    home.run("sync")
    home.run("sessions", "forget", "c", "--yes")
    ide(home, rows("c", typed("go"), shell(PUSH, 1), typed("more")))
    assert home.sessions() == {}
    assert not any(home.holds(f"from the {name}") for name in ("chat", "ide"))


@pytest.mark.parametrize("name", ["chat", "ide"])
def test_when_a_database_breaks_its_results_stay_and_the_transcript_carries_on(home, name):
    path = STORES[name](home)
    home.run("sync")
    path.write_bytes(b"no database" * 100)
    transcript(home, "c", asked("go"), used("Shell", command=PUSH), asked("later", 9), used("Shell", command="ls"))
    assert [status for _, status, *_ in outcomes(home)] == ["failed", "unknown"]
    assert home.said() == {"c": ["go", "later"]}


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda home: home.write(IDE, "no database" * 100), "not a database"),
        (lambda home: (path := STORES["ide"](home)).write_bytes(path.read_bytes()[:5000]), "malformed"),
        (lambda home: ide(home, {"composerData:c": b"\xff\x00"}), "cannot be decoded"),
        (lambda home: chat(home, "c", b"\x93encrypted", b"\x07too"), "cannot be decoded"),
        (lambda home: chat(home, "c", latestRootBlobId="missing"), "cannot be decoded"),
    ],
)
def test_a_bad_database_is_reported_and_the_rest_is_read(home, spoil, why):
    spoil(home)
    STORES["transcript"](home)
    home.claude("k", say("hello"))
    assert why in home.run("sync").output
    assert home.json("sync")["files"] == 0
    assert why in " ".join(home.run("doctor", exit_code=1).output.split())
    assert home.said() == {"c": ["go"], "k": ["hello"]}


@pytest.mark.parametrize("name", ["chat", "ide"])
def test_a_locked_database_is_reported_and_read_once_it_is_free(home, monkeypatch, name):
    monkeypatch.setattr(database, "_SECONDS_FOR_A_LOCK", 0)
    STORES["transcript"](home)
    with cursor_running(STORES[name](home)) as execute:
        execute("PRAGMA journal_mode = DELETE")
        execute("BEGIN EXCLUSIVE")
        assert "locked" in home.run("sync").output
        assert outcomes(home) == [(PUSH, "unknown", None, "")]
    assert outcomes(home) == [(PUSH, "failed", 1, f"from the {name}")]
    assert "locked" not in home.run("status").output


def test_a_transcript_under_two_projects_is_one(home):
    project = STORES["transcript"](home).parents[2]
    shutil.copytree(project, project.with_name("elsewhere"))
    assert home.said() == {"c": ["go"]}


def test_every_host_watches_its_sources_and_nothing_beside_them(home):
    sources = [("cursor", write(home)) for write in STORES.values()]
    sources += [("claude", home.claude("k", say("a"))), ("codex", home.codex("x"))]
    for name, path in sources:
        assert any(watch.holds(str(path)) for watch in HOSTS[name].watches(home.environment))
        assert HOSTS[name].matters(str(path))
        assert not HOSTS[name].matters(f"{path}-shm")
    assert not HOSTS["cursor"].matters(f"{home.path}/.cursor/projects/shop/terminals/1.jsonl")
