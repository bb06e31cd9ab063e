"""Every other command, on an empty, the usual and the large history."""

import json
from collections.abc import Iterator
from typing import Any

from benchmarks.bench import Bench, Laptop, Row, table
from benchmarks.ingest import MAX_MB
from benchmarks.running import Run

_INSTRUCTIONS = "- Never run `git commit --amend`.\n- Run `make test` before `git push`.\n"


def _runs(laptop: Laptop, *, is_empty: bool = False) -> Iterator[tuple[str, Run]]:
    """In an order in which each has something to do. The one after a change pays for what the change left."""

    def run(command: str) -> tuple[str, Run]:
        may_fail = command == "doctor" or (is_empty and not command.startswith("report"))
        return command, laptop.rules(*(names.get(word, word) for word in command.split()), may_fail=may_fail)

    def ask(command: str) -> Any:
        return json.loads(laptop.rules(*command.split(), "--json").output)

    folder = laptop.caught_up().data.parent
    (folder / "AGENTS.md").write_text(_INSTRUCTIONS)
    offered = [row["id"] for row in ask("report --all")["proposals"] if row["decision"] == "turn_on"]
    names = {
        "ID": offered[0] if offered else "none",
        "SESSION": next((row["id"] for row in ask("sessions queue --all")), "none"),
        "RULE": laptop.new_rule,
        "AGENTS.md": str(folder / "AGENTS.md"),
        "PAGE": str(folder / "report.html"),
        "DIR": str(folder / "exported"),
    }
    yield from map(run, ("--help", "status", "doctor", "sync", "report", "report --all", "report --all --html PAGE"))
    yield from map(run, ("report --all --instructions AGENTS.md", "sweep --all", "export --all --out DIR --yes"))
    yield from map(run, ("sessions list --all", "sessions queue --all", "sessions show SESSION", "test RULE --all"))
    yield from map(run, ("test ID --all", "propose ID --all --yes", "propose RULE --all --yes", "list"))
    yield from map(run, ("activate ID --yes", "show ID"))
    if not is_empty:
        laptop.speak()
    yield "report --all, after one more turn", run("report --all")[1]
    yield from map(run, ("sessions forget SESSION --yes", "sync --rebuild"))


def measure(bench: Bench) -> Iterator[Row]:
    empty = dict(_runs(bench.laptop("empty"), is_empty=True))
    usual, large = dict(_runs(bench.usual)), dict(_runs(bench.large))
    table(
        ["Command", "Empty, s", "Usual, s", "Its longest silence, s", "Large, s", "Against the usual", "Large, MB"],
        (
            [
                f"`{name}`",
                *(f"{seconds:.2f}" for seconds in (empty[name].seconds, own.seconds, own.silence, large[name].seconds)),
                f"{large[name].seconds / own.seconds:.1f}x",
                f"{large[name].peak_mb:.0f}",
            ]
            for name, own in usual.items()
        ),
    )
    silence, name = max((run.silence, name) for name, run in usual.items())
    yield Row("Any command, longest wait with no progress shown", silence, 1, f"`{name}`", " s")
    growth, name = max((large[name].seconds / run.seconds, name) for name, run in usual.items())
    yield Row("Large history: any command, against the usual", growth, 12, f"`{name}`")
    peak, name = max((run.peak_mb, name) for name, run in large.items())
    yield Row("Large history: any command, largest process", peak, MAX_MB, f"`{name}`", " MB")
