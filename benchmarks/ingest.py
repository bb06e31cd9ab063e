"""Time a first ingest, and the commands that follow it, beside their floor and the best peer.

    python -m benchmarks.ingest HOME... [--agentsview PROGRAM]

Each HOME is a copy of a folder that holds `.claude` or `.codex`. They are merged into a scratch home.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

TRANSCRIPTS = (".claude/projects", ".codex/sessions", ".codex/archived_sessions")
JSON_LOOP = """
import json, pathlib
for path in pathlib.Path.home().glob(".c[lo]*/**/*.jsonl"):
    with path.open("rb") as file:
        for line in file:
            try:
                json.loads(line)
            except ValueError:
                pass
"""
NEW_RULE = {"title": "New", "statement": "New.", "matcher": {"event": "bash", "command": "git stash"}}


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    """Of the largest single process."""


def timed(command: list[str], home: Path, **environment: str) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen(
        command,
        cwd=home,
        env={"HOME": str(home), "PATH": os.environ["PATH"], **environment},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)[:200]} failed")
    return Run(time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def size(folder: Path, pattern: str) -> int:
    return sum(path.stat().st_size for path in folder.glob(pattern))


def median(runs: list[Run]) -> Run:
    return Run(statistics.median(run.seconds for run in runs), max(run.peak_mb for run in runs))


def measure_ours(home: Path, repeats: int) -> tuple[dict[str, Run], int]:
    rules, data = str(Path(sys.executable).with_name("rules")), home / "rules"
    (home / "rule.json").write_text(json.dumps(NEW_RULE))
    commands = {
        "json.loads loop": [sys.executable, "-c", JSON_LOOP],
        "rules sync, first": [rules, "sync"],
        "rules sync, nothing new": [rules, "sync"],
        "rules report --all": [rules, "report", "--all"],
        "rules test --all, a new rule": [rules, "test", "rule.json", "--all"],
        "rules sync --rebuild": [rules, "sync", "--rebuild"],
        "rules status": [rules, "status"],
        "import click, json, sqlite3": [sys.executable, "-c", "import click, json, sqlite3"],
    }
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    for _ in range(repeats):  # interleaved, so that a busy moment does not fall on one command
        shutil.rmtree(data, ignore_errors=True)
        for name, command in commands.items():
            runs[name].append(timed(command, home, RULES_HOME=str(data)))
    return {name: median(found) for name, found in runs.items()}, size(data, "rules.db*")


def measure_agentsview(program: str, home: Path) -> tuple[dict[str, Run], int]:
    # Its telemetry is on by default, so it gets no network.
    command = ["unshare", "--map-root-user", "--net", program, "sync"]
    names = ("agentsview sync, first", "agentsview sync, nothing new")
    runs = {name: timed(command, home, AGENTSVIEW_NO_DAEMON="1", DO_NOT_TRACK="1") for name in names}
    return runs, size(home / ".agentsview", "*.db*")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("homes", metavar="HOME", nargs="+", type=Path)
    parser.add_argument("--agentsview", type=os.path.abspath, help="the peer's program (Linux only)")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        for source, part in ((source, part) for source in options.homes for part in TRANSCRIPTS):
            if (source / part).is_dir():
                shutil.copytree(source / part, home / part, dirs_exist_ok=True)
        os.sync()
        total = size(home, ".c[lo]*/**/*.jsonl")
        runs, stored = measure_ours(home, options.repeats)
        stores = {"rules": stored}
        if options.agentsview:
            peer, stores["agentsview"] = measure_agentsview(options.agentsview, home)
            runs |= peer
    print(f"{total / 1e6:,.0f} MB of transcripts, {os.cpu_count()} cores, Python {sys.version.split()[0]}\n")
    print("| Work | Seconds | Against the loop | Peak MB |\n|---|---|---|---|")
    for name, run in runs.items():
        print(
            f"| {name} | {run.seconds:.2f} | {run.seconds / runs['json.loads loop'].seconds:.2f}x | {run.peak_mb:.0f} |"
        )
    for name, stored in stores.items():
        print(f"\nThe store of {name} is {stored / 1e6:,.1f} MB, {stored / total:.1%} of the transcripts.")


if __name__ == "__main__":
    main()
