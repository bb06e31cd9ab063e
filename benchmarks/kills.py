"""Kill the service at random moments of a backfill, freeze it, and compare its store with a clean run's.

    python -m benchmarks.kills HOME... [--files N] [--kills N] [--seed N]

Each HOME is a folder that holds `.claude` or `.codex`. A backfill that ends is compared, and another is begun.
"""

import argparse
import os
import shutil
import signal
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import closing
from hashlib import blake2b
from pathlib import Path
from random import Random

from benchmarks import histories
from benchmarks.running import Service

# What depends on the order of reading or on the clock: positions in the log, and bookkeeping.
_SKIPPED_TABLES = {"_sqlite_migrations", "notes", "projections", "chosen", "events"}
_SKIPPED_COLUMNS = {"changed", "generation", "input"}


def contents(store: Path) -> dict[str, str]:
    """A digest of each table. Of the log it takes the steps: how they were grouped on arrival may differ."""
    with closing(sqlite3.connect(store)) as db:
        queries = {"steps": "SELECT key, body FROM events WHERE kind = 'step'", "check": "PRAGMA integrity_check"}
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})") if row[1] not in _SKIPPED_COLUMNS]
            if table not in _SKIPPED_TABLES | {"sources"}:
                queries[table] = f"SELECT {', '.join(columns)} FROM {table}"
        queries["sources"] = "SELECT key, stamp, session, damaged, error, gone_at, position FROM sources"
        queries["status"] = """
            SELECT key, json_each.value FROM notes, json_each(notes.value)
            WHERE name = 'summary' AND key NOT IN ('synced_at', 'mined_at', 'live')
        """
        return {name: _digest(db.execute(query)) for name, query in queries.items()}


def _digest(rows: sqlite3.Cursor) -> str:
    return blake2b(b"".join(sorted(blake2b(repr(row).encode(), digest_size=8).digest() for row in rows))).hexdigest()


def compare(service: Service, clean: dict[str, str]) -> None:
    if differing := [name for name, digest in contents(service.store).items() if clean[name] != digest]:
        raise SystemExit(f"These differ from the clean run's: {', '.join(differing)}.")
    shutil.rmtree(service.store.parent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("homes", metavar="HOME", nargs="+", type=Path)
    parser.add_argument("--files", type=int, default=200)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random, stages, backfills = Random(options.seed), Counter[str](), 0
    with tempfile.TemporaryDirectory() as folder:
        made = histories.generate(home := Path(folder), options.homes, files=options.files)
        with Service(home) as service:
            seconds = service.wait_until_idle()
        clean = contents(service.store)
        shutil.rmtree(service.store.parent)
        while stages.total() < options.kills:
            with Service(home) as service:  # leaving kills it and its workers
                time.sleep(random.uniform(0, seconds * 0.6))
                if not (ended := service.is_idle()):
                    stages[(service.health().get("work") or {}).get("stage", "start")] += 1
            if ended:
                compare(service, clean)
                backfills += 1
        for _ in range(2):  # what the last kill left, and then a backfill from nothing
            with Service(home) as service:
                time.sleep(random.uniform(0, seconds * 0.6))
                os.killpg(service.pid, signal.SIGSTOP)
                time.sleep(10)
                os.killpg(service.pid, signal.SIGCONT)
                service.wait_until_idle()
            compare(service, clean)
            backfills += 1
    print(f"{made.files:,} transcripts, {made.size / 1e6:,.0f} MB; a clean backfill took {seconds:.1f} s.")
    print(f"{stages.total()} kills ({', '.join(f'{n} at {stage}' for stage, n in stages.items())}) and 2 freezes.")
    print(f"All {backfills} backfills ended with the same {len(clean) - 1} tables as the clean run.")


if __name__ == "__main__":
    main()
