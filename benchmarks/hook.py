"""Time the whole hook process with 200 active rules, beside a bare Python start and two peers.

    python -m benchmarks.hook [HOME...] [--obey PROGRAM] [--cc-safety-net PROGRAM]

Each HOME is a copy of a folder that holds `.claude` or `.codex`, for the service to backfill while it is timed.
With a peer, run it under `unshare --map-root-user --net`, so that nothing has a network.
"""

import argparse
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.ingest import TRANSCRIPTS
from daemon import paths
from daemon.hook import calling
from daemon.mining import catalogue
from daemon.rulebook import book
from daemon.service import hooks
from store.database import open_store, peek_store
from store.format import SUMMARY

RULES = 200
FLOOR = "python -IS -c pass"
HARMLESS, BREAKING = "cd src && git status --short | head", "git push --force"
INSTRUCTIONS = "# Rules\n\n- Never run `git push --force`.\n- Never run `git commit --amend`.\n- Use pnpm, not npm.\n"

Contender = tuple[list[str], str]
"""A hook, and the command that it is asked about."""

_calls = itertools.count()


def seconds(hook: list[str], command: str) -> float:
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"t{next(_calls)}"}
    payload = json.dumps({"hook_event_name": "PreToolUse", "session_id": "s", "cwd": os.getcwd(), **call})
    start = time.perf_counter()
    answer = subprocess.run(hook, input=payload.encode(), stdout=subprocess.PIPE, check=True).stdout
    spent = time.perf_counter() - start
    if (b"deny" in answer) != (command == BREAKING):  # a hook that gives up is quick too
        raise SystemExit(f"{hook} gave the wrong answer to {command!r}: {answer!r}")
    return spent


def measure(title: str, contenders: dict[str, Contender], more: Callable[[int], bool]) -> None:
    """Interleaved, so that a busy moment does not fall on one of them."""
    runs: dict[str, list[float]] = {name: [] for name in contenders}
    while len(runs[FLOOR]) < 2 or more(len(runs[FLOOR])):
        for name, contender in contenders.items():
            runs[name].append(seconds(*contender))
    figures = {name: statistics.quantiles(found, n=20, method="inclusive")[9::9] for name, found in runs.items()}
    print(f"\n{title}, {len(runs[FLOOR])} runs each\n")
    print("| Hook | Median ms | Against the floor's | p95 ms | Against the floor's |\n|---|---|---|---|---|")
    for name, own in figures.items():
        cells = (f"{ours * 1000:.1f} | {ours / floor:.2f}x" for ours, floor in zip(own, figures[FLOOR], strict=True))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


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
def service() -> Iterator[None]:
    with subprocess.Popen([Path(sys.executable).with_name("rules"), "daemon"], stdout=subprocess.DEVNULL) as process:
        try:
            while not calling.is_running(paths.store_file()):
                if process.poll() is not None:
                    raise SystemExit("The service did not start.")
                time.sleep(0.02)
            seconds(hooks.bare_command("claude"), BREAKING)  # it compiles the rules
            yield
        finally:
            process.terminate()


def is_backfilling(_: int) -> bool:
    with peek_store(paths.store_file()) as store:
        return "mined_at" not in (store.note(SUMMARY) or {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("homes", metavar="HOME", nargs="*", type=lambda name: Path(name).absolute())
    parser.add_argument("--obey", type=os.path.abspath)
    parser.add_argument("--cc-safety-net", type=os.path.abspath)
    parser.add_argument("--repeats", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home, path = Path(folder), os.environ["PATH"]
        (project := home / "shop").mkdir()
        os.chdir(project)
        os.environ.clear()
        os.environ.update(PATH=path, HOME=folder, RULES_HOME=f"{folder}/rules", CLAUDE_PROJECT_DIR=str(project))
        for source, part in itertools.product(options.homes, TRANSCRIPTS):
            if (source / part).is_dir():
                shutil.copytree(source / part, home / part, dirs_exist_ok=True)
        for change in hooks.client_changes():
            change.apply()
        turn_on()
        contenders = {
            FLOOR: ([sys.executable, "-IS", "-c", "pass"], ""),
            "rules": (hooks.bare_command("claude"), HARMLESS),
            "rules, refusing": (hooks.bare_command("claude"), BREAKING),
            **peers(options.obey, options.cc_safety_net),
        }
        with service():
            if options.homes:
                measure("During a backfill", contenders, is_backfilling)
            time.sleep(2)
            measure("With the service idle", contenders, lambda done: done < options.repeats)
        measure("With the service stopped", contenders, lambda done: done < options.repeats // 5)


if __name__ == "__main__":
    main()
