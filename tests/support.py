"""A scratch home to run the command in, and builders of the hosts' records."""

import itertools
import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

from cli.main import rules
from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Rule
from daemon.rulebook import cases
from store.codec import decode_step

PROJECT = Path(__file__).parents[1]
SHARED = PROJECT.parent / "shared"
SAMPLES = PROJECT / "tests" / "samples"
COMMAND = [sys.executable, str(PROJECT / "rulesd.py")]
SHOP = "/home/ann/shop"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared folder beside the checkout")

_numbers = itertools.count(1)
_START = datetime.now(UTC) - timedelta(days=5)


class Home:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.data = self.path / "data"
        self.store = self.data / "rules.db"
        self.environment = {"HOME": str(self.path), "RULES_HOME": str(self.data)}

    def run(self, *args, exit_code=0):
        result = CliRunner(env=self.environment, catch_exceptions=False).invoke(rules, list(map(str, args)))
        assert result.exit_code == exit_code, result.output
        return result

    def json(self, *args):
        return json.loads(self.run(*args, "--json").stdout)

    def spawn(self, *args, prefix=(), **options):
        environment = {"PATH": os.environ["PATH"], **self.environment, **options.pop("env", {})}
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        return subprocess.Popen([*prefix, *COMMAND, *map(str, args)], env=environment, **options)

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def settings(self, text):
        self.write("data/settings.toml", text)

    def claude(self, id, *records, cwd=SHOP, **fields):
        """Writes a transcript. A record is a dict, a list of them, or a line as bytes."""
        return self.write(f".claude/projects/-shop/{id}.jsonl", claude_lines(id, *records, cwd=cwd, **fields))

    def codex(self, id, *records):
        return self.write(f".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{id}.jsonl", lines(*records))

    def sessions(self):
        """The steps of each session, by id."""
        ids = [session["id"] for session in self.json("sessions", "list", "--all", "--all-repos")]
        return {session["id"]: session["steps"] for session in self.json("sessions", "show", *ids)} if ids else {}

    def said(self):
        return {id: [step["say"] for step in steps if "say" in step] for id, steps in self.sessions().items()}

    def repos(self):
        return {session["id"]: session["repo"] for session in self.json("sessions", "list", "--all", "--all-repos")}

    def proposals(self, *args):
        """A built-in check's by its name, and any other by its title."""
        rows = self.json("report", "--all", *args)["proposals"]
        return {row["rule"]["source_ref" if row["found_by"] == "catalogue" else "title"]: row for row in rows}

    def query(self, sql):
        with closing(sqlite3.connect(self.store)) as connection, connection:
            return connection.execute(sql).fetchall()

    def tables(self):
        """What is derived from the log, less the log positions."""
        derived = {"activity", "clues", "commands", "copies", "erased", "fires", "holders", "kept", "repos", "turns"}
        found = {name: sorted(self.query(f"SELECT * FROM {name}")) for name in derived}
        return {**found, "sessions": sorted(self.query("SELECT session, host, id, cwd, remote FROM sessions"))}

    def holds(self, text):
        """Whether the text is in any of our files, compressed steps included."""
        steps = [repr(decode_step(body)) for (body,) in self.query("SELECT body FROM events WHERE kind = 'step'")]
        files = [path.read_bytes() for path in self.data.rglob("*") if path.is_file()]
        return any(text in step for step in steps) or any(text.encode() in data for data in files)


def when(days=0):
    return (_START + timedelta(days=days, seconds=next(_numbers) / 100)).isoformat()


def _flat(records):
    return [record for item in records for record in (item if isinstance(item, list) else [item])]


def lines(*records):
    return b"".join(r if isinstance(r, bytes) else json.dumps(r).encode() + b"\n" for r in _flat(records))


def claude_lines(id, *records, cwd=SHOP, **fields):
    common = {"sessionId": id, "cwd": cwd, "version": "2.1.200", "gitBranch": "topic", **fields}
    return lines(*(record if isinstance(record, bytes) else {**common, **record} for record in _flat(records)))


def message(role, content, days=0, **fields):
    return {
        "type": role,
        "uuid": f"u{next(_numbers)}",
        "timestamp": when(days),
        "message": {"content": content},
        **fields,
    }


def say(text, **fields):
    return message("user", text, **fields)


def call(name, arguments, answer="", error=False, **fields):
    id = f"toolu_{next(_numbers)}"
    return [
        message("assistant", [{"type": "tool_use", "id": id, "name": name, "input": arguments}], **fields),
        message("user", [{"type": "tool_result", "tool_use_id": id, "content": answer, "is_error": error}], **fields),
    ]


def run(command, output="", exit=0, **fields):
    return call("Bash", {"command": command}, f"Exit code {exit}\n{output}" if exit else output, bool(exit), **fields)


def edit(path, new, old="", **fields):
    return call("Edit", {"file_path": f"{SHOP}/{path}", "old_string": old, "new_string": new}, **fields)


def rollout(kind, **payload):
    return {"timestamp": when(), "type": kind, "payload": payload}


def header(id, cwd=SHOP, **fields):
    return rollout("session_meta", id=id, timestamp=when(), cwd=cwd, originator="codex-tui", **fields)


def user_item(*texts):
    return rollout(
        "response_item", type="message", role="user", content=[{"type": "input_text", "text": t} for t in texts]
    )


def turn(text, id=None):
    started = [rollout("event_msg", type="task_started", turn_id=id)] if id else []
    return [*started, user_item(text), rollout("event_msg", type="user_message", message=text)]


def fires(body, *case, wrappers=()):
    """Whether the rule fires at the last step. A step is a case's step, or a command."""
    rule = Rule.model_validate({"title": "T", "statement": "S", **body})
    steps = [{"run": step} if isinstance(step, str) else step for step in case]
    return bool(cases.fired(RuleSet({"r": rule}, wrappers), cases.Cases.model_validate([steps]).root[0]))


def bash(**matcher):
    return {"matcher": {"event": "bash", **matcher}}


def git(folder, *args):
    subprocess.run(
        ["git", "-C", folder, "-c", "user.name=A", "-c", "user.email=a@example.com", *args],
        check=True,
        capture_output=True,
    )


def repository(path, remote=None):
    path.mkdir(parents=True)
    git(path, "init", "-b", "main")
    git(path, "commit", "--allow-empty", "-m", "Start")
    if remote:
        git(path, "remote", "add", "origin", remote)
    return path


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
