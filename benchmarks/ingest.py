"""A first ingest, a backtest and a report, beside the `json.loads` loop and the peers, and at ten times the size."""

from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.bench import FLAT, Bench, Row
from benchmarks.running import Run, median, timed

MAX_MB = 250
_MISFIRE_IN_LOOPS = 6.1 / 2.5  # as once measured, for a run without it
_INSTRUCTIONS = "- Never run `git stash`.\n- Never run `git push --force`.\n- Use pnpm, not npm.\n"


def _size(folder: Path, pattern: str) -> int:
    return sum(path.stat().st_size for path in folder.glob(pattern))


def _misfire(program: str, home: Path) -> Run:
    """It reads Claude Code's transcripts only."""
    (instructions := home / ".claude/CLAUDE.md").write_text(_INSTRUCTIONS)
    try:
        return timed([program, "rank"], home)
    finally:
        instructions.unlink()


def measure(bench: Bench) -> Iterator[Row]:
    usual = bench.usual
    works: list[Callable[[], Run]] = [
        usual.json_loop,
        usual.from_nothing,
        lambda: usual.rules("test", usual.new_rule, "--all"),
        lambda: usual.rules("report", "--all"),
    ]
    rounds = [[work() for work in works] for _ in range(bench.repeats)]  # so that a busy moment falls on all
    loop, first, backtest, report = map(median, zip(*rounds, strict=True))
    share, times = 100 / usual.history.size, f"{first.seconds:.2f} s and"
    yield Row("First ingest, against the loop", first.seconds / loop.seconds, 1, f"{times} {loop.seconds:.2f} s")
    lead, beside, stored = None, "", ""
    if bench.agentsview:
        peer = timed([bench.agentsview, "sync"], usual.home, AGENTSVIEW_NO_DAEMON="1")
        lead, beside = peer.seconds / first.seconds, f"{times} {peer.seconds:.1f} s"
        stored = f"agentsview {_size(usual.home / '.agentsview', '*.db*') * share:.0f}%"
    yield Row("First ingest, faster than agentsview", lead, 20, beside, at_least=True)
    yield Row("First ingest, largest process", first.peak_mb, MAX_MB, unit=" MB")
    yield Row("Store, of the transcripts' size", _size(usual.data, "rules.db*") * share, 10, stored, "%")
    if bench.misfire:
        rank, how = median(_misfire(bench.misfire, usual.home) for _ in range(bench.repeats)).seconds, ""
    else:
        rank, how = loop.seconds * _MISFIRE_IN_LOOPS, " (estimated from the loop)"
    for name, run in (("Backtest of a new rule", backtest), ("Report when caught up", report)):
        beside = f"{run.seconds:.2f} s and {rank:.2f} s{how}"
        yield Row(f"{name}, faster than `misfire rank`", rank / run.seconds, 10, beside, at_least=True)

    loop, large = bench.large.json_loop(), bench.large.from_nothing()
    beside, grown = f"{large.seconds:.1f} s and {loop.seconds:.1f} s", bench.large.history.size / usual.history.size
    yield Row("Large history: first ingest, against the loop", large.seconds / loop.seconds, 1, beside)
    beside = f"for {grown:.1f} times the bytes, scaled to ten"
    yield Row("Large history: first ingest, against the usual", large.seconds / first.seconds * 10 / grown, 12, beside)
    yield Row("Large history: first ingest, largest process", large.peak_mb, MAX_MB, unit=" MB")
    yield Row("Large history: that memory, against the usual", large.peak_mb / first.peak_mb, FLAT)
