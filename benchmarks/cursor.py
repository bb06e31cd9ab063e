"""Time the ingest of one changed chat from a small and a huge `state.vscdb`, and check that neither is touched.

    python -m benchmarks.cursor [--megabytes 20 2000]

Both are made up. The number of chats grows with the size, and every one of them is in the store beforehand.
"""

import argparse
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.running import RULES, timed
from daemon.hosts.cursor import places

MEGABYTES_PER_CHAT = 1  # a real chat of 42 messages took 0.6, without its checkpoints
TURNS = 10
START = 1_780_000_000_000


def put(db: sqlite3.Connection, key: str, value: object) -> None:
    db.execute("INSERT INTO cursorDiskKV VALUES (?, ?)", (key, json.dumps(value)))


def write_chat(db: sqlite3.Connection, chat: int, turns: range) -> None:
    id, at = f"chat-{chat:06}", START + chat * 100_000
    for turn in turns:
        call = {
            "name": "run_terminal_command_v2",
            "status": "completed",
            "params": json.dumps({"command": f"make test-{turn}"}),
            "result": json.dumps({"output": "ok\n" * 50, "exitCodeV2": 0}),
        }
        prompt = {"type": 1, "text": f"Do part {turn} of {chat}."}
        said: list[dict[str, Any]] = [prompt, {"toolFormerData": call}, {}, {"text": "Done."}]
        for n, bubble in enumerate(said):
            padded = {"type": 2, "createdAt": at + turn * 1000 + n, "context": "x" * 12_000, **bubble}
            put(db, f"bubbleId:{id}:{turn * 4 + n}", padded)
        for n in range(6):
            put(db, f"agentKv:blob:{chat}-{turn}-{n}", "x" * 7_000)
    composer = {
        "codeBlockData": "x" * 90_000,
        "fullConversationHeadersOnly": [{"bubbleId": str(n)} for n in range(turns.stop * 4)],
        "lastUpdatedAt": at + turns.stop * 1000,
        "workspaceIdentifier": {"uri": {"fsPath": "/home/ann/shop"}},
    }
    put(db, f"composerData:{id}", composer)


def fingerprints(folder: Path) -> bytes:
    """The `-shm` file is shared memory, in which every reader notes its place."""
    # In another process, because closing a file would drop this one's locks on it.
    paths = sorted(path for path in folder.iterdir() if not path.name.endswith("-shm"))
    return subprocess.check_output(["cksum", *paths])


class Laptop:
    def __init__(self, home: Path, megabytes: int) -> None:
        self.home, self.chats = home, max(megabytes // MEGABYTES_PER_CHAT, 1)
        self.path = places.ide_databases({"HOME": str(home)})[-1]
        self.path.parent.mkdir(parents=True)
        self.seconds: list[float] = []
        with closing(sqlite3.connect(self.path)) as db:
            with db:
                db.execute("CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)")
                for chat in range(self.chats):
                    write_chat(db, chat, range(TURNS))
            self.rows = db.execute("SELECT count(*) FROM cursorDiskKV").fetchone()[0]
            db.execute("PRAGMA journal_mode = WAL")
        self.first = self.sync(checked=True)

    def sync(self, *, checked: bool) -> float:
        before = fingerprints(self.path.parent) if checked else None
        seconds = timed([RULES, "sync"], self.home, RULES_HOME=str(self.home / "rules")).seconds
        if checked and fingerprints(self.path.parent) != before:
            raise SystemExit("Cursor's files were changed")
        return seconds

    def turns_stored(self) -> int:
        with closing(sqlite3.connect(self.home / "rules/rules.db")) as store:
            return int(store.execute("SELECT sum(turns) FROM activity").fetchone()[0])

    def change_a_chat(self, repeat: int) -> None:
        with closing(sqlite3.connect(self.path)) as db:  # while it is open, the change is in the -wal file alone
            with db:
                write_chat(db, 0, range(TURNS + repeat, TURNS + repeat + 1))
            self.seconds.append(self.sync(checked=not repeat))
        if self.turns_stored() != self.chats * TURNS + repeat + 1:
            raise SystemExit("The change was not read")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[20, 2000])
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        laptops = [Laptop(Path(folder, str(n)), size) for n, size in enumerate(options.megabytes)]
        os.sync()
        for repeat in range(options.repeats):  # interleaved, so that a busy moment does not fall on one size
            for laptop in laptops:
                laptop.change_a_chat(repeat)
        print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}, SQLite {sqlite3.sqlite_version}\n")
        print("| MB | Chats | Rows | First sync, s | One changed chat, s | Against the smallest |\n" + "|---" * 6 + "|")
        for laptop in laptops:
            seconds, size = statistics.median(laptop.seconds), laptop.path.stat().st_size / 1e6
            cells = f"{size:,.0f} | {laptop.chats:,} | {laptop.rows:,} | {laptop.first:.1f} | {seconds:.2f}"
            print(f"| {cells} | {seconds / statistics.median(laptops[0].seconds):.2f}x |")
    print("\nCursor's files were byte for byte unchanged.")


if __name__ == "__main__":
    main()
