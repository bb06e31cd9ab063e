"""The whole hook process with 200 active rules, beside a bare Python start and two peers."""

import itertools
import json
import operator
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest import mock

from benchmarks.bench import FLAT, Bench, Laptop, Row, table
from benchmarks.running import Service, seconds_until
from daemon import paths
from daemon.hook import calling
from daemon.mining import catalogue
from daemon.rulebook import book
from daemon.service import hooks
from store.database import open_store

RULES = 200
FLOOR, OURS, REFUSING = "python -IS -c pass", "rules", "rules, refusing"
HARMLESS, BREAKING = "cd src && git status --short | head", "git push --force"
INSTRUCTIONS = "# Rules\n\n- Never run `git push --force`.\n- Never run `git commit --amend`.\n- Use pnpm, not npm.\n"

Contender = tuple[list[str], str]
"""A hook, and the command that it is asked about."""

_calls = itertools.count()


def seconds(hook: list[str], command: str, session: str = "s") -> float:
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"t{next(_calls)}"}
    payload = json.dumps({"hook_event_name": "PreToolUse", "session_id": session, "cwd": os.getcwd(), **call})
    start = time.perf_counter()
    answer = subprocess.run(hook, input=payload.encode(), stdout=subprocess.PIPE, check=True).stdout
    spent = time.perf_counter() - start
    if (b"deny" in answer) != (command == BREAKING):  # a hook that gives up is quick too
        raise SystemExit(f"{hook} gave the wrong answer to {command!r}: {answer!r}")
    return spent


def compare(title: str, contenders: dict[str, Contender], more: Callable[[int], bool]) -> dict[str, list[float]]:
    """The median and p95 of each, against the floor's. Interleaved, so that a busy moment falls on all."""
    runs: dict[str, list[float]] = {name: [] for name in contenders}
    while len(runs[FLOOR]) < 2 or more(len(runs[FLOOR])):
        for name, contender in contenders.items():
            runs[name].append(seconds(*contender))
    figures = {name: statistics.quantiles(found, n=20, method="inclusive")[9::9] for name, found in runs.items()}
    ratios = {name: list(map(operator.truediv, own, figures[FLOOR])) for name, own in figures.items()}
    table(
        [f"Hook, {title}, {len(runs[FLOOR])} runs", "Median", "p95"],
        (
            [name, *(f"{spent * 1000:.1f} ms, {ratio:.2f}x" for spent, ratio in zip(own, ratios[name], strict=True))]
            for name, own in figures.items()
        ),
    )
    return ratios


def turn_on() -> None:
    """The whole catalogue, and made-up commands for the rest."""
    rules = {check.name: check.rule for check in catalogue.checks()}
    for number in range(len(rules), RULES):
        matcher = {"event": "bash", "command_rx": rf"tool{number} (wipe|drop)\b"}
        body = {"title": f"Rule {number}", "statement": "Do not.", "matcher": matcher}
        rules[str(number)] = rules["git-force-push"].model_validate(body)
    with open_store(paths.store_file()) as store, book.changing(store):
        for id, rule in rules.items():
            book.file(store, book.Entry(id, rule, "written"))
            book.activate(store, id, "block" if id == "git-force-push" else "advise")


def peers(obey: str | None, safety_net: str | None) -> dict[str, Contender]:
    found = {"cc-safety-net": ([safety_net, "hook", "--coding-cli"], HARMLESS)} if safety_net else {}
    if obey:
        Path("CLAUDE.md").write_text(INSTRUCTIONS)
        for command in (["git", "init"], [obey, "init"], [obey, "enforce", "--targets", "claude"]):
            subprocess.run(command, check=True, capture_output=True)
        found["obey, 3 rules"] = [sys.executable, ".obey/hooks/obey_hook.py", "claude"], HARMLESS
    return found


@contextmanager
def installed(laptop: Laptop) -> Iterator[dict[str, Contender]]:
    """In a project of that laptop's, with nothing of this machine's environment."""
    (project := laptop.data.with_name("shop")).mkdir(parents=True)
    home = {"HOME": str(project.parent), "RULES_HOME": str(laptop.data), "CLAUDE_PROJECT_DIR": str(project)}
    with chdir(project), mock.patch.dict(os.environ, home | {"PATH": os.environ["PATH"]}, clear=True):
        for change in hooks.client_changes():
            change.apply()
        turn_on()
        yield {
            FLOOR: ([sys.executable, "-IS", "-c", "pass"], ""),
            OURS: (hooks.bare_command("claude"), HARMLESS),
            REFUSING: (hooks.bare_command("claude"), BREAKING),
        }


@contextmanager
def serving(laptop: Laptop) -> Iterator[Service]:
    with laptop.service() as service:
        seconds_until(lambda: calling.is_running(service.store), 0.02, 60)
        seconds(hooks.bare_command("claude"), BREAKING)  # it compiles the rules
        yield service


def measure(bench: Bench) -> Iterator[Row]:
    runs, laptop = bench.repeats * 30, bench.laptop("hook", bench.usual.home)
    with installed(laptop) as ours:
        everyone = ours | peers(bench.obey, bench.cc_safety_net)
        with serving(laptop) as service:
            busy = compare("during a backfill", ours, lambda _: "mined_at" not in service.summary())
            service.wait_until_idle()
            idle = compare("service idle", everyone, lambda done: done < runs)
        compare("service stopped", ours, lambda done: done < runs // 5)
    beside = "".join(f"; {name} {idle[name][0]:.1f}x" for name in everyone if name not in ours)
    yield Row(
        f"Hook, {RULES} rules, against `{FLOOR}`", idle[OURS][0], 1.5, f"refusing {idle[REFUSING][0]:.2f}x{beside}"
    )
    yield Row("Hook during a backfill", busy[OURS][0], 1.5, f"refusing {busy[REFUSING][0]:.2f}x")
    yield Row("Hook during a backfill, p95", busy[OURS][1], 3, f"refusing {busy[REFUSING][1]:.2f}x")
    laptop = bench.laptop("large hook", bench.large.home)
    shutil.copytree(bench.large.caught_up().data, laptop.data, ignore=shutil.ignore_patterns("live"))
    with installed(laptop) as ours, serving(laptop):  # it is replaying the new rules, which is the worse case
        large = compare("large history", ours, lambda done: done < runs)[OURS][0]
    yield Row("Large history: hook, against the usual", large / busy[OURS][0], FLAT, f"{large:.2f}x its floor")
