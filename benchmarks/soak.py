"""Grow ten sessions at once under the real service, with hooks firing and reports being asked for. Linux only.

    python -m benchmarks.soak HOME... [--seconds N] [--files N] [--seed N]

Each HOME is a folder that holds `.claude`, `.codex` or `.cursor`. Its 40 largest transcripts are written out again, ten
each quarter, in pieces that end anywhere. So each quarter has the same work, and memory that grows is a leak.
It fails if anything is lost, doubled, locked or growing.
"""

import argparse
import itertools
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random

from benchmarks import histories, hook, kills
from benchmarks.bench import Laptop, table
from benchmarks.running import Service, resident_mb
from store import sessions
from store.database import open_store

SESSIONS = 10
_ASKED = ("report --all", "status", "sessions list --all", "list --all", "sync", "report --all --json")
_SECONDS_PER_WRITE = 0.5
_SECONDS_PER_HOOK = 0.3
_PARTS = 4
_SLACK = {"Memory, MB": 5, "Descriptors": 8, "Threads": 4, "WAL, MB": 8}


def _until(end: float, pause: float) -> Iterator[int]:
    for count in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count()):
        yield count
        time.sleep(pause)


def _grow(home: Path, series: list[tuple[Path, Path]], seconds: float, random: Random) -> int:
    """One session after another. Returns the number of writes."""
    writes = max(int((seconds := seconds / len(series)) / _SECONDS_PER_WRITE), 1)
    for top, source in series:
        content, start = source.read_bytes(), time.monotonic()
        (target := home / source.relative_to(top)).parent.mkdir(parents=True, exist_ok=True)
        for begin, end in itertools.pairwise(
            [0, *sorted(random.choices(range(len(content)), k=writes - 1)), len(content)]
        ):
            time.sleep(max(start + seconds * end / len(content) - time.monotonic(), 0))
            with target.open("ab") as file:
                file.write(content[begin:end])
    return writes * len(series)


def _call_hooks(command: list[str], ids: list[str], end: float) -> tuple[list[float], list[float]]:
    """The times of the calls that passed, and of those refused. A wrong answer ends the run."""
    times: dict[str, list[float]] = {hook.HARMLESS: [], hook.BREAKING: []}
    for count in _until(end, _SECONDS_PER_HOOK):
        asked = hook.HARMLESS if count // len(ids) % 3 else hook.BREAKING
        times[asked].append(hook.seconds(command, asked, ids[count % len(ids)]))
    return times[hook.HARMLESS], times[hook.BREAKING]


def _ask(laptop: Laptop, end: float) -> list[float]:
    """A command that fails ends the run."""
    return [laptop.rules(*_ASKED[count % len(_ASKED)].split()).seconds for count in _until(end, 1)]


def _watch(service: Service, end: float) -> list[tuple[float, ...]]:
    samples: list[tuple[float, ...]] = []
    for _ in _until(end, 0.25):
        wal = 0.0
        with suppress(FileNotFoundError):
            wal = Path(f"{service.store}-wal").stat().st_size / 1e6
        held = (len(os.listdir(f"/proc/{service.pid}/{kind}")) for kind in ("fd", "task"))
        samples.append((resident_mb(service.pid), *held, wal))
    return samples


def _growing(samples: list[tuple[float, ...]]) -> list[str]:
    """The first quarter is for warming up."""
    size, found, rows = len(samples) // _PARTS, [], []
    for (name, slack), values in zip(_SLACK.items(), zip(*samples, strict=True), strict=True):
        parts = [values[start * size : (start + 1) * size] for start in range(_PARTS)]
        rows.append([name, *(f"{statistics.median(part):.3g} ({max(part):.3g})" for part in parts)])
        found += [f"{name} grew"] * (statistics.median(parts[-1]) > statistics.median(parts[1]) + slack)
    table(["The service: median (peak)", *(f"Quarter {number + 1}" for number in range(_PARTS))], rows)
    return found


def _differing(laptop: Laptop, clean: Laptop) -> list[str]:
    """Steps are compared as their sessions read: the log also keeps a half-finished step that was later revised.

    The clean store had no hooks, so it has no outcomes of theirs.
    """

    def contents(path: Path) -> dict[str, object]:
        with open_store(path) as store:
            keys = store.execute("SELECT session FROM sessions ORDER BY session").fetchall()
            return {**kills.contents(path), "steps": [sessions.load(store, key) for (key,) in keys]}

    with hook.installed(clean):
        clean.rules("sync")
    ours, theirs = (contents(each.data / "rules.db") for each in (laptop, clean))
    return [
        f"{name} differs from a clean sync's" for name in theirs if name != "outcomes" and ours[name] != theirs[name]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("homes", metavar="HOME", nargs="+", type=lambda name: Path(name).absolute())
    parser.add_argument("--seconds", type=float, default=480)
    parser.add_argument("--files", type=int, default=100, help="in the history beside them")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    live = sorted(histories.originals(options.homes), key=lambda each: -each[1].stat().st_size)[: SESSIONS * _PARTS]
    with tempfile.TemporaryDirectory() as folder:
        histories.generate(home := Path(folder, "home"), options.homes, files=options.files)
        laptop, clean = (Laptop(home, Path(folder, name, "rules")) for name in ("soaked", "clean"))
        with hook.installed(laptop) as hooks, hook.serving(laptop) as service, ThreadPoolExecutor(SESSIONS + 3) as pool:
            service.wait_until_idle()
            end = time.monotonic() + options.seconds
            writers = [
                pool.submit(_grow, home, live[n * _PARTS :][:_PARTS], options.seconds, Random(options.seed + n))
                for n in range(len(live) // _PARTS)
            ]
            ids = [path.stem for _, path in live if ".claude" in path.parts]
            calling = pool.submit(_call_hooks, hooks[hook.OURS][0], ids, end)
            asking, samples = pool.submit(_ask, laptop, end), _watch(service, end)
            writes, (passed, refused), asked = sum(w.result() for w in writers), calling.result(), asking.result()
            service.wait_until_idle()
            laptop.rules("sync")
            recorded = service.summary()["live"].get("blocked", 0) - 1  # the call that showed it to be up
        print(f"{options.seconds:.0f} s: {writes:,} writes of {sum(p.stat().st_size for _, p in live) / 1e6:.0f} MB.")
        for name, times in (("hook calls", passed + refused), ("commands", asked)):
            print(f"{len(times):,} {name}: median {statistics.median(times):.3f} s, longest {max(times):.3f} s.")
        print(f"{len(refused):,} calls were refused, and {recorded:,} are on record.")
        faults = _growing(samples) + _differing(laptop, clean)
        faults += ["the record of refused calls is wrong"] * (recorded != len(refused))
        faults += [line for line in (laptop.data / "service.log").read_text().splitlines() if "Started" not in line]
    if faults:
        raise SystemExit("\n".join(["", *faults]))
    print("\nThe store equals a clean sync's, no command failed, and the service logged no problem.")


if __name__ == "__main__":
    main()
