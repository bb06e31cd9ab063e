"""Measure every speed target beside its peer or floor, and print one table. Linux only.

Each HOME is a folder that holds `.claude`, `.codex` or `.cursor`, and is only read. Together they are the usual
history, and should hold 500 MB or more. The large history, of 6 GB, is made from them with fresh ids.
With a peer, the whole run has no network, since agentsview's telemetry is on by default.
"""

import argparse
import os
import sys
import tempfile
import time
import traceback
from contextlib import nullcontext
from pathlib import Path

from benchmarks import commands, hook, ingest, service
from benchmarks.bench import Bench, Row, table

_PARTS = {"ingest": ingest, "service": service, "hook": hook, "commands": commands}
_PEERS = ("agentsview", "misfire", "obey", "cc-safety-net")
_OFFLINE = "RULES_BENCHMARK_OFFLINE"


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("homes", metavar="HOME", nargs="+", type=lambda name: Path(name).absolute())
    for peer in _PEERS:
        parser.add_argument(f"--{peer}", type=os.path.abspath, metavar="PROGRAM")
    parser.add_argument("--only", action="append", choices=[*_PARTS, "idle"], help="may be repeated")
    parser.add_argument(
        "--large", type=lambda name: Path(name).absolute(), metavar="DIR", help="keep and reuse it in DIR/home"
    )
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--idle", type=float, default=660, metavar="SECONDS", help="over 600 takes in a rescan")
    return parser.parse_args()


def _go_offline() -> None:
    script = f'ip link set lo up && {_OFFLINE}=1 exec "$0" "$@"'
    os.execvp(
        "unshare", ["unshare", "--map-root-user", "--net", "sh", "-c", script, sys.executable, *sys.orig_argv[1:]]
    )


def _run(name: str, bench: Bench, rows: list[Row]) -> bool:
    """One part that fails does not cost the others."""
    print(f"\n{time.strftime('%X')} Measuring {name}.", file=sys.stderr)
    os.sync()
    try:
        for row in _PARTS[name].measure(bench):
            print("  ", *row.cells(), sep="  ", file=sys.stderr)
            rows.append(row)
    except (Exception, SystemExit):
        traceback.print_exc()
        return False
    return True


def main() -> None:
    options = _options()
    peers = [getattr(options, peer.replace("-", "_")) for peer in _PEERS]
    if any(peers) and _OFFLINE not in os.environ:
        _go_offline()
    chosen, rows, start = options.only or [*_PARTS, "idle"], list[Row](), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.homes, options.large, options.repeats, *peers)
        sizes = [
            f"{each.history.files:,} files, {each.history.size / 1e6:,.0f} MB" for each in (bench.usual, bench.large)
        ]
        with service.idling(bench, options.idle, rows) if "idle" in chosen else nullcontext():
            failed = [name for name in _PARTS if name in chosen and not _run(name, bench, rows)]
    print(f"\nUsual history: {sizes[0]}. Large: {sizes[1]}.", end=" ")
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}, {time.monotonic() - start:.0f} s in all.")
    rows.sort(key=lambda row: row.work.startswith("Large"))
    table(["Work", "Target", "Measured", "Met", "Beside"], (row.cells() for row in rows))
    if failed:
        raise SystemExit(f"Rows are missing, since these parts failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
