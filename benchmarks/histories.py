"""Make a history of any size from real transcripts, by copying them with fresh ids.

    python -m benchmarks.histories TARGET HOME... (--files N | --megabytes N)

Each HOME is a folder that holds `.claude` or `.codex`. TARGET becomes such a folder.
"""

import argparse
import itertools
import re
from collections.abc import Iterable
from functools import partial
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from benchmarks.ingest import TRANSCRIPTS

# The last 8 characters of a UUID, or of an id of a call, message or request. Lengths and references are kept.
_ID = re.compile(rb"(-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}|(?:toolu|call|msg|req)_[A-Za-z0-9_]{8,}?)([A-Za-z0-9]{8})\b")
_SUBAGENT = re.compile(rb"(agent-)([0-9a-f]{7,})")


class History(NamedTuple):
    files: int
    size: int


def _fresh(salt: bytes, match: re.Match[bytes]) -> bytes:
    return match[1] + blake2b(match[0], key=salt, digest_size=16).hexdigest()[: len(match[2])].encode()


def generate(target: Path, homes: Iterable[Path], *, files: int = 0, size: int = 0) -> History:
    """At least this many files and bytes."""
    originals = [(home, path) for home in homes for part in TRANSCRIPTS for path in (home / part).rglob("*.jsonl")]
    if not originals:
        raise SystemExit("No transcript was found. Each HOME must hold .claude/projects or .codex/sessions.")
    originals.sort(key=lambda original: blake2b(original[1].name.encode()).digest())  # any first few are a fair sample
    made = History(0, 0)
    for copy in itertools.count():
        fresh = partial(_fresh, str(copy).encode())
        for home, path in originals:
            if made.files >= files and made.size >= size:
                return made
            old = bytes(path.relative_to(home))
            new = target / _SUBAGENT.sub(fresh, _ID.sub(fresh, old)).decode()
            if new.exists() or new == target / old.decode():
                new = new.with_stem(f"{new.stem}-{made.files}")
            new.parent.mkdir(parents=True, exist_ok=True)
            made = History(made.files + 1, made.size + new.write_bytes(_ID.sub(fresh, path.read_bytes())))
    return made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", metavar="TARGET", type=Path)
    parser.add_argument("homes", metavar="HOME", nargs="+", type=Path)
    amount = parser.add_mutually_exclusive_group(required=True)
    amount.add_argument("--files", type=int, default=0)
    amount.add_argument("--megabytes", type=int, default=0)
    options = parser.parse_args()
    made = generate(options.target, options.homes, files=options.files, size=options.megabytes * 1_000_000)
    print(f"Wrote {made.files:,} transcripts, {made.size / 1e6:,.0f} MB.")


if __name__ == "__main__":
    main()
