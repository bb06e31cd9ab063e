"""Builders of Cursor's three stores."""

import hashlib
import json
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

from daemon.ingest import history
from store import sessions
from store.database import open_store
from tests.support import SHOP, lines

NOON = 1_788_868_800_000  # 8 September 2026, UTC
IDE = ".config/Cursor/User/globalStorage/state.vscdb"
TABLE = "CREATE TABLE IF NOT EXISTS {} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)"


def wrapped(text, minute=0):
    tag = "" if minute is None else f"<timestamp>Tuesday, Sep 8, 2026, 2:{minute:02} PM (UTC+2)</timestamp>\n"
    return f"{tag}<user_query>\n{text}\n</user_query>"


def line(role, *blocks):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    return {"role": role, "message": {"content": content}}


def asked(text, minute=0):
    return line("user", wrapped(text, minute))


def used(name, **arguments):
    return line("assistant", "[REDACTED]", {"type": "tool_use", "name": name, "input": arguments})


def transcript(home, id, *records, slug="home-ann-shop", name=None):
    return home.write(f".cursor/projects/{slug}/agent-transcripts/{name or f'{id}/{id}'}.jsonl", lines(*records))


def prompt(text, minute=0):
    return {"role": "user", "content": [{"type": "text", "text": wrapped(text, minute)}]}


def exchange(id, command, result=None, **verdict):
    common = {"toolCallId": id, "toolName": "Shell"}
    call = {"role": "assistant", "id": "1", "content": [{"type": "tool-call", "args": {"command": command}, **common}]}
    answer = {"role": "tool", "content": [{"type": "tool-result", "result": result, **common}]}
    options = {"providerOptions": {"cursor": {"highLevelToolCallResult": verdict}}}
    return [call] if result is None else [call, answer | options]


def chat(home, id, *messages, archived=(), cwd=SHOP, top=".cursor/chats/0f", **meta):
    path = home.write(f"{top}/{id}/meta.json", json.dumps({"cwd": cwd})).with_name("store.db")
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT)")
        db.execute("CREATE TABLE IF NOT EXISTS blobs (id TEXT PRIMARY KEY, data BLOB)")

        def blob(data):
            data = data if isinstance(data, bytes) else json.dumps(data).encode()
            db.execute("INSERT OR IGNORE INTO blobs VALUES (?, ?)", (hashlib.sha256(data).hexdigest(), data))
            return hashlib.sha256(data).digest()

        def listing(items):
            return b"".join(b"\x0a\x20" + blob(item) for item in items)

        blob(prompt("an abandoned branch"))
        root = blob(listing(messages) + b"\x50\x01" + (b"\x6a\x20" + blob(listing(archived)) if archived else b""))
        meta = {"agentId": id, "latestRootBlobId": root.hex(), "createdAt": NOON, **meta}
        db.execute("INSERT OR REPLACE INTO meta VALUES ('0', ?)", (json.dumps(meta).encode().hex(),))
    return path


def typed(text, **fields):
    return {"type": 1, "text": text, **fields}


def tool(name, params, result=None, status="completed", **fields):
    call = {"name": name, "status": status, "params": json.dumps(params), "rawArgs": "", "result": json.dumps(result)}
    return {"type": 2, "toolFormerData": call | fields}


def shell(command, exit=None, output="", **fields):
    return tool("run_terminal_command_v2", {"command": command}, {"output": output, "exitCodeV2": exit}, **fields)


def rows(id, *bubbles, cwd=SHOP, at=NOON, **fields):
    """A bubble that is None is listed and not written."""
    composer = {
        "lastUpdatedAt": at + len(bubbles),
        "fullConversationHeadersOnly": [{"bubbleId": f"b{n}"} for n in range(len(bubbles))],
        "workspaceIdentifier": cwd and {"uri": {"fsPath": cwd}},
        **fields,
    }
    found = {f"bubbleId:{id}:b{n}": {"createdAt": at + n, **bubble} for n, bubble in enumerate(bubbles) if bubble}
    return {key: json.dumps(value) for key, value in {**found, f"composerData:{id}": composer}.items()}


def ide(home, values, name=IDE, table="cursorDiskKV"):
    (path := home.path / name).parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute(TABLE.format(table))
        db.executemany(f"INSERT INTO {table} VALUES (?, ?)", values.items())
    return path


_WRITER = """
import json, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
for line in sys.stdin:
    db.execute(*json.loads(line)).fetchall()
    print(flush=True)
"""


@contextmanager
def cursor_running(path):
    """A second process that holds the database open, and runs the statements that it is given."""
    command = [sys.executable, "-c", _WRITER, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def execute(sql, *arguments):
            print(json.dumps([sql, arguments]), file=process.stdin, flush=True)
            assert process.stdout.readline()

        yield execute


def entries(home):
    home.run("sync")
    with open_store(home.store) as store:
        return {row.id: sessions.load(store, row.key).entries for row in history.everything(store)}


def outcomes(home, id="c"):
    found = [entry for entry in entries(home)[id] if entry.result]
    return [(entry.step.command, entry.result.status, entry.result.exit, entry.result.output) for entry in found]
