"""Time the installed hook with no service running, as a multiple of a bare Python start.

python -m benchmarks.hook
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from daemon.mining import catalogue
from daemon.rulebook import book
from daemon.service import hooks
from store.database import open_store

FEW = ("git-force-push", "git-no-verify", "edit-lock-file", "tests-before-push", "port-in-use")
BOOKS = [
    ("No active rule", ("none",), 0),
    ("Five rules", FEW, 5),
    ("200 rules, the whole catalogue among them", (), 200),
]
RUNS = 21
CALLS = {
    "a command that breaks no rule": ("Bash", {"command": "git status --short | head"}),
    "a command that breaks one": ("Bash", {"command": "git push --force"}),
    "an edit": ("Write", {"file_path": "/shop/cart.py", "content": "total = 0\n" * 50}),
}


def cpu_seconds(command: list[str], payload: bytes = b"") -> float:
    with tempfile.TemporaryFile() as file:
        file.write(payload)
        file.seek(0)
        usage = os.wait4(subprocess.Popen(command, stdin=file, stdout=subprocess.DEVNULL).pid, 0)[2]
    return usage.ru_utime + usage.ru_stime


def turn_on(store_file: Path, names: tuple[str, ...], total: int) -> None:
    """These checks of the catalogue, or all of it, and made-up commands for the rest."""
    rules = [check.rule for check in catalogue.checks() if not names or check.name in names]
    for number in range(len(rules), total):
        matcher = {"event": "bash", "command_rx": rf"tool{number} (wipe|drop)\b"}
        rules.append(rules[0].model_validate({"title": f"Rule {number}", "statement": "Do not.", "matcher": matcher}))
    with open_store(store_file) as store, book.changing(store):
        for number, rule in enumerate(rules):
            book.file(store, book.Entry(str(number), rule, "written"))
            book.activate(store, str(number), "advise")


def measure(name: str, tool: str, arguments: dict[str, str]) -> None:
    event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": "/shop"}
    payload = json.dumps({**event, "tool_name": tool, "tool_input": arguments}).encode()
    bare = [sys.executable, "-IS", "-c", "pass"]
    runs = [(cpu_seconds(hooks.bare_command("claude"), payload), cpu_seconds(bare)) for _ in range(RUNS)]
    ours, floor = map(statistics.median, zip(*runs, strict=True))
    print(f"{name:32} {ours * 1000:5.0f} ms of CPU  {ours / floor:5.1f}x")


def main() -> None:
    for title, names, total in BOOKS:
        print(title)
        with tempfile.TemporaryDirectory() as folder:
            os.environ["RULES_HOME"] = folder
            for change in hooks.client_changes():
                change.apply()
            turn_on(Path(folder, "rules.db"), names, total)
            for name, call in CALLS.items():
                measure(f"  {name}", *call)


if __name__ == "__main__":
    main()
