import json
import sqlite3

from daemon.hosts import HOSTS
from daemon.hosts.cursor import bubbles
from store.steps import Edit
from tests.daemon.hosts.cursor.support import (
    NOON,
    cursor_running,
    entries,
    ide,
    outcomes,
    rows,
    shell,
    tool,
    typed,
)

STORAGE = ".config/Cursor/User/workspaceStorage"
INSERT = "INSERT INTO cursorDiskKV VALUES (?, ?)"
UPDATE = "UPDATE cursorDiskKV SET value = ? WHERE key = ?"


def test_outcomes_are_only_what_was_recorded(home):
    calls = [
        shell("a", 1, "1 failed"),
        shell("b", 0),
        shell("c"),
        shell("d", userDecision="rejected", status="error"),
        shell("e", status="cancelled"),
        shell("f", status="error", error=json.dumps({"modelVisibleErrorMessage": "No shell"})),
    ]
    ide(home, rows("c", typed("go \ud83d"), None, *calls, tool("", {}), typed("task done", isSimulatedMsg=True)))
    statuses = [("failed", 1), ("ok", 0), ("unknown", None), ("rejected", None), ("interrupted", None)]
    assert [found[1:3] for found in outcomes(home)] == [*statuses, ("failed", None)]
    assert home.said() == {"c": ["go \ufffd"]}


def test_an_edit_holds_what_was_added(home):
    contents = {"composer.content.1": "a\nb\n", "composer.content.2": b"a\nnew\nb\n"}
    by_content = {"beforeContentId": "composer.content.1", "afterContentId": "composer.content.2"}
    edits = [
        tool("edit_file_v2", {"relativeWorkspacePath": "x.py", "streamingContent": "a\nnew\nb"}, by_content),
        tool("edit_file", {"target_file": "/y.py"}, {"diff": {"chunks": [{"diffString": "  a\n- b\n+ c"}]}}),
    ]
    ide(home, rows("c", *edits) | contents)
    steps = [entry.step for entry in entries(home)["c"] if type(entry.step) is Edit]
    assert [(step.path, step.added) for step in steps] == [("/home/ann/shop/x.py", "new"), ("/y.py", "c")]


def test_older_chats_and_subagents_find_their_place(home):
    home.write(f"{STORAGE}/1/workspace.json", '{"folder": "file:///srv/caf%C3%A9"}')
    listing = {"composer.composerData": json.dumps({"allComposers": [{"composerId": "listed"}]})}
    ide(home, listing, f"{STORAGE}/1/state.vscdb", "ItemTable")
    ide(
        home,
        rows("listed", typed("a"), cwd=None)
        | rows("uri", typed("b", workspaceUris=["file:///srv/api"]), cwd=None)
        | rows("inline", conversation=[typed("c")], cwd=None)
        | rows("child", typed("a brief"), shell("ls", 0), subagentInfo={"parentComposerId": "uri"})
        | rows("draft")
        | {"composerData:null": None},
    )
    assert home.repos() == {"listed": "café", "uri": "api", "inline": "(unknown)"}
    assert home.said() == {"listed": ["a"], "uri": ["b"], "inline": ["c"]}
    assert outcomes(home, "uri") == [("ls", "ok", 0, "")]
    assert home.json("status")["damaged"] == 0


def test_tokens_keys_and_the_address_are_never_stored(home):
    ide(home, {"cursorAuth/accessToken": "t0ken-value", "cursorAuth/cachedEmail": "ann@shop.test"}, table="ItemTable")
    ide(home, rows("c", typed("go", userEmail="ann@shop.test"), blobEncryptionKey="k3y-value"))
    assert home.said() == {"c": ["go"]}
    assert not any(home.holds(secret) for secret in ("t0ken-value", "ann@shop.test", "k3y-value"))


def test_a_change_in_the_wal_alone_is_news_and_our_reading_is_not(home):
    path, host = ide(home, rows("c", typed("go"), shell("make", 0))), HOSTS["cursor"]

    def files():
        found = [file for file in path.parent.iterdir() if host.matters(str(file))]
        return {file.name: (file.read_bytes(), file.stat().st_mtime_ns) for file in found}

    at_rest = files()
    home.run("sync")
    assert (files(), list(path.parent.iterdir())) == (at_rest, [path])
    assert any(watch.holds(f"{path}-wal") for watch in host.watches(home.environment))
    with cursor_running(path) as execute:
        execute("SELECT 1 FROM cursorDiskKV")
        assert (home.json("sync")["files"], files()) == (0, at_rest)
        # In place, at the same size, and without touching the chat's own row.
        execute(UPDATE, rows("c", None, shell("make", 2))["bubbleId:c:b1"], "bubbleId:c:b1")
        written = files()
        assert written == {**at_rest, "state.vscdb-wal": written["state.vscdb-wal"]}
        assert outcomes(home) == [("make", "failed", 2, "")]
        assert (home.json("sync")["files"], files()) == (0, written)


def test_a_message_that_is_listed_before_it_is_written_keeps_its_place(home):
    ide(home, rows("c", typed("go"), None, shell("b"), status="generating"))
    home.run("sync")
    ide(home, rows("c", typed("go"), shell("a"), shell("b"), status="completed"))
    assert [command for command, *_ in outcomes(home)] == ["a", "b"]


def test_among_200_000_rows_only_the_changed_chat_is_read_and_only_by_index(home, monkeypatch):
    chats = {}
    for n in range(50):
        chats |= rows(f"c{n}", typed("one", context="x" * 20_000), typed("two"), at=NOON + n * 1000)
    path = ide(home, chats | {f"agentKv:blob:{n}": "x" for n in range(200_000)})
    home.run("sync")
    statements, keys = [], []
    connect, fetch = sqlite3.connect, bubbles.fetch

    def traced(name, **options):
        connection = connect(name, **options)
        if "state.vscdb" in str(name):
            assert "mode=ro" in name
            connection.set_trace_callback(statements.append)
        return connection

    with cursor_running(path) as execute:
        for key, value in list(rows("c0", None, None, typed("three")).items()):
            execute(INSERT, key, value)
        monkeypatch.setattr(sqlite3, "connect", traced)
        monkeypatch.setattr(bubbles, "fetch", lambda db, key: keys.append(key) or fetch(db, key))
        outcome = home.json("sync")
    assert (outcome["files"], outcome["replayed"]) == (1, 1)
    assert outcome["parsed"] < 1_000
    assert {key.split(":")[1] for key in keys} == {"c0", *(f"c{n}" for n in range(42, 50))}  # and those used last
    db = connect(path)
    plans = {db.execute(f"EXPLAIN QUERY PLAN {sql}").fetchone()[3] for sql in statements if "FROM cursorDisk" in sql}
    db.close()
    assert {plan.split()[0] for plan in plans} == {"SEARCH"}
    assert home.said()["c0"] == ["one", "two", "three"]


def test_a_chat_deleted_from_the_database_is_kept_and_marked_gone(home):
    path = ide(home, rows("c", typed("go")) | rows("d", typed("stay")))
    home.run("sync")
    with cursor_running(path) as execute:
        execute("DELETE FROM cursorDiskKV WHERE key = 'composerData:c'")
    assert home.said() == {"c": ["go"], "d": ["stay"]}
    assert home.query("SELECT count(gone_at) FROM sources") == [(1,)]
