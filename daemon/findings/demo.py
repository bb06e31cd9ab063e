"""A made-up fortnight of work on a web shop, written as Claude Code transcripts for the real pipeline to read."""

import json
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from store import snapshots
from store.database import Store
from store.snapshots import Snapshot, Written

_CWD = "/home/demo/shop"
_INSTRUCTIONS = """# Shop

## Before every push
- Run `ruff check .` before pushing.

## Code
- Never edit `shop/generated/` by hand.
- Never use `print()` in `shop/`. Use `logger.info()`.
- Prefer small functions.
"""


def save_instructions(store: Store) -> None:
    """As if they had been read while the shop's folder existed."""
    written = Written("4be1f02", int((datetime.now(UTC) - timedelta(days=60)).timestamp() * 1000))
    dates = (written,) * len(_INSTRUCTIONS.split("\n"))
    with store.transaction():
        snapshots.save(store, _CWD, {}, [Snapshot("CLAUDE.md", "instructions", _INSTRUCTIONS, written=dates)])


def write_home(home: Path) -> None:
    folder = home / ".claude" / "projects" / _CWD.replace("/", "-")
    folder.mkdir(parents=True)
    sessions = json.loads(Path(__file__).with_name("demo.json").read_bytes())
    for number, steps in enumerate(sessions):
        id = str(uuid.uuid5(uuid.NAMESPACE_URL, f"demo/{number}"))
        start = datetime.now(UTC) - timedelta(days=len(sessions) - number)
        common = {"sessionId": id, "cwd": _CWD, "gitBranch": f"work-{number}", "version": "2.1.0"}
        records = [
            {**common, **record, "uuid": f"{id}-{at}", "timestamp": (start + timedelta(minutes=at)).isoformat()}
            for at, record in enumerate(
                record for n, step in enumerate(steps) for record in _records(f"{id}/{n}", step)
            )
        ]
        (folder / f"{id}.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))


def _records(id: str, step: dict[str, Any]) -> Iterator[dict[str, Any]]:
    def message(role: str, **block: object) -> dict[str, Any]:
        return {"type": role, "message": {"content": [block]}}

    if "say" in step:
        yield message("user", type="text", text=step["say"])
    elif "edit" in step:
        change = {"file_path": f"{_CWD}/{step['edit']}", "new_string": step["added"]}
        yield message("assistant", type="tool_use", id=id, name="Edit", input=change)
    else:
        yield message("assistant", type="tool_use", id=id, name="Bash", input={"command": step["run"]})
        exit, output = step.get("exit"), step.get("output", "")
        if "refused" in step:
            output = f"The user doesn't want to proceed with this tool use, and the user said:\n{step['refused']}"
        text = f"Exit code {exit}\n{output}" if exit else output
        yield message(
            "user", type="tool_result", tool_use_id=id, content=text, is_error=bool(exit or "refused" in step)
        )
