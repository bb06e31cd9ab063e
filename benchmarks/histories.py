"""Make a history of any size from real transcripts, by copying them with fresh ids.

    python -m benchmarks.histories TARGET HOME... [--files N] [--megabytes N]

Each HOME is a folder that holds `.claude`, `.codex` or `.cursor`. TARGET becomes such a folder.
"""

import argparse
import itertools
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

TRANSCRIPTS = (".claude/projects", ".codex/sessions", ".codex/archived_sessions", ".cursor/projects")
# The last 8 characters of a UUID, or of an id of a call, message or request. Lengths and references are kept.
_ID = re.compile(rb"(-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}|(?:toolu|call|msg|req)_[A-Za-z0-9_]{8,}?)([A-Za-z0-9]{8})\b")
_SUBAGENT = re.compile(rb"(agent-)([0-9a-f]{7,})")


class History(NamedTuple):
    files: int
    size: int


def _fresh(copy: int, start: bytes, end: bytes) -> bytes:
    return blake2b(start + end, key=b"%d" % copy, digest_size=16).hexdigest()[: len(end)].encode()


def _renewed(pieces: list[bytes], copy: int) -> bytes:
    """Joins what one of the patterns has split."""
    renewed = pieces.copy()
    renewed[2::3] = map(cache(partial(_fresh, copy)), pieces[1::3], pieces[2::3])
    return b"".join(renewed)


def originals(homes: Iterable[Path]) -> list[tuple[Path, Path]]:
    found = [(home, path) for home in homes for part in TRANSCRIPTS for path in (home / part).rglob("*.jsonl")]
    if not found:
        raise SystemExit("No transcript was found. Each HOME must hold .claude, .codex or .cursor.")
    return sorted(found, key=lambda each: blake2b(each[1].name.encode()).digest())  # any first few are a fair sample


def merge(target: Path, homes: Iterable[Path]) -> History:
    """The transcripts as they are."""
    for home, path in originals(homes):
        (new := target / path.relative_to(home)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, new)
    return measure(target)


def measure(home: Path) -> History:
    sizes = [path.stat().st_size for part in TRANSCRIPTS for path in (home / part).rglob("*.jsonl")]
    return History(len(sizes), sum(sizes))


def _choose(sizes: list[int], files: int, size: int) -> dict[int, list[int]]:
    """The copies to make of each file. Large ones miss a turn while the size is running ahead of the count."""
    mean = max(size / files, min(sizes)) if files and size else max(sizes)
    copies, made = defaultdict(list), History(0, 0)
    for copy, (index, own) in ((copy, each) for copy in itertools.count() for each in enumerate(sizes)):
        if made.files >= files and made.size >= size:
            break
        if own <= mean or made.size <= made.files * mean:
            copies[index].append(copy)
            made = History(made.files + 1, made.size + own)
    return copies


def generate(target: Path, homes: Iterable[Path], *, files: int = 0, size: int = 0) -> History:
    """At least this many files and bytes."""
    found = originals(homes)
    for index, copies in _choose([path.stat().st_size for _, path in found], files, size).items():
        home, path = found[index]
        old, content = bytes(path.relative_to(home)), _ID.split(path.read_bytes())
        for copy in copies:
            new = target / _renewed(_SUBAGENT.split(_renewed(_ID.split(old), copy)), copy).decode()
            if new.exists() or new == target / old.decode():
                new = new.with_stem(f"{new.stem}-{index}-{copy}")
            new.parent.mkdir(parents=True, exist_ok=True)
            new.write_bytes(_renewed(content, copy))
    return measure(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", metavar="TARGET", type=Path)
    parser.add_argument("homes", metavar="HOME", nargs="+", type=Path)
    parser.add_argument("--files", type=int, default=0)
    parser.add_argument("--megabytes", type=int, default=0)
    options = parser.parse_args()
    made = generate(options.target, options.homes, files=options.files, size=options.megabytes * 1_000_000)
    print(f"Wrote {made.files:,} transcripts, {made.size / 1e6:,.0f} MB.")


if __name__ == "__main__":
    main()
