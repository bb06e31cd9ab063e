"""What the parts of a run share: its histories, each made on first need, and the rows that they give."""

import json
import shutil
import sys
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from benchmarks import histories
from benchmarks.running import RULES, Run, Service, timed

FLAT = 1.5  # what counts as flat, for ten times the history
SPOKEN = Path(".claude/projects/-shop/00000000-0000-4000-8000-000000000000.jsonl")
MANY = {"files": 4_400, "size": 300_000_000}
LARGE = {"files": 12_400, "size": 6_200_000_000}  # some of the files are subagents'
_NEW_RULE = {"title": "New", "statement": "New.", "matcher": {"event": "bash", "command": "git stash"}}
_JSON_LOOP = """
import json, pathlib
for path in pathlib.Path.home().glob(".c*/**/*.jsonl"):
    with path.open("rb") as file:
        for line in file:
            try:
                json.loads(line)
            except ValueError:
                pass
"""


class Row(NamedTuple):
    work: str
    measured: float | None
    """None without the peer."""
    limit: float
    beside: str = ""
    unit: str = "x"
    at_least: bool = False

    def cells(self) -> list[str]:
        target = f"{'at least' if self.at_least else 'at most'} {self.limit:g}{self.unit}"
        if self.measured is None:
            return [self.work, target, "", "not measured", "needs the peer"]
        is_met = self.measured >= self.limit if self.at_least else self.measured <= self.limit
        return [self.work, target, f"{self.measured:.3g}{self.unit}", "yes" if is_met else "**no**", self.beside]


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print("", *(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows)), sep="\n", flush=True)


@dataclass
class Laptop:
    home: Path
    data: Path
    """Apart from the home, which may outlive the run."""

    @cached_property
    def history(self) -> histories.History:
        return histories.measure(self.home)

    @cached_property
    def new_rule(self) -> str:
        (path := self.data.with_name("rule.json")).write_text(json.dumps(_NEW_RULE))
        return str(path)

    def caught_up(self) -> Self:
        self.rules("sync")
        return self

    def from_nothing(self) -> Run:
        shutil.rmtree(self.data, ignore_errors=True)
        return self.rules("sync")

    def rules(self, *arguments: str, may_fail: bool = False) -> Run:
        return timed([RULES, *arguments], self.home, may_fail=may_fail, RULES_HOME=str(self.data))

    def json_loop(self) -> Run:
        return timed([sys.executable, "-c", _JSON_LOOP], self.home)

    def service(self) -> Service:
        return Service(self.home, self.data)

    def speak(self) -> None:
        """The person adds a turn to a session."""
        (path := self.home / SPOKEN).parent.mkdir(parents=True, exist_ok=True)
        record = {"type": "user", "sessionId": SPOKEN.stem, "cwd": "/shop", "uuid": str(uuid.uuid4())}
        said = {"timestamp": datetime.now(UTC).isoformat(), "message": {"role": "user", "content": record["uuid"]}}
        with path.open("a") as file:
            print(json.dumps(record | said), file=file)


@dataclass
class Bench:
    scratch: Path
    homes: list[Path]
    kept: Path | None
    repeats: int
    agentsview: str | None
    misfire: str | None
    obey: str | None
    cc_safety_net: str | None

    def laptop(self, name: str, home: Path | None = None) -> Laptop:
        (home := home or self.scratch / name / "home").mkdir(parents=True, exist_ok=True)
        (self.scratch / name).mkdir(exist_ok=True)
        return Laptop(home, self.scratch / name / "rules")

    @cached_property
    def usual(self) -> Laptop:
        histories.merge((laptop := self.laptop("usual")).home, self.homes)
        return laptop

    @cached_property
    def many(self) -> Laptop:
        histories.generate((laptop := self.laptop("many")).home, self.homes, **MANY)
        return laptop

    @cached_property
    def large(self) -> Laptop:
        home = (self.kept or self.scratch / "large") / "home"
        if not home.exists():  # named only when whole, so that a run that was stopped leaves nothing to reuse
            shutil.rmtree(partial := home.with_name("unfinished"), ignore_errors=True)
            histories.generate(partial, self.homes, **LARGE)
            partial.rename(home)
        (home / SPOKEN).unlink(missing_ok=True)
        return self.laptop("large", home)
