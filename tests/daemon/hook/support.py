"""Turning rules on, sending the hook payloads, and comparing its fires with replay's."""

import itertools
import json
import subprocess
from contextlib import contextmanager

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Rule
from daemon.hook.pipeline import Hook
from daemon.hook.server import Server
from daemon.ingest import history
from daemon.rulebook import book, live
from daemon.rulebook.replay import replay
from store import sessions
from store.database import open_store
from tests.support import SHOP, bash

NPM = {"title": "No npm", "statement": "Use pnpm instead.", **bash(command="npm install")}
PIP = {"title": "No pip", "statement": "Use uv add instead.", **bash(command="pip install")}
NOTE = {"title": "Prices", "statement": "Prices are whole cents.", "delivery": "session_context"}
NAME = {"title": "Ledger", "statement": "The ledger is append-only.", "anchors": ["LedgerEntry"]}
ERROR = {
    "title": "Port taken",
    "statement": "Pass another port.",
    "matcher": {"event": "output", "content_rx": "^EADDRINUSE"},
}
PRINT = {
    "title": "No print",
    "statement": "Use the logger.",
    "matcher": {"event": "edit", "path_rx": r"\.py$", "content_rx": r"\bprint\("},
}
CHECK_FIRST = {
    "title": "Check before shipping",
    "statement": "Run check.sh first.",
    "ordering": {"required_command_rx": r"sh check\.sh", "gated_command_rx": r"touch shipped", "path_rx": r"\.py$"},
}

_ids = itertools.count(1)


def turn_on(home, *bodies, mode="advise"):
    """Each rule's id is its title."""
    with open_store(home.store) as store, book.changing(store):
        for body in bodies:
            if body["title"] not in book.entries(store):
                book.file(store, book.Entry(body["title"], Rule.model_validate(body), "written"))
            book.activate(store, body["title"], mode)


def event(name, session="s1", cwd=SHOP, **fields):
    return {"hook_event_name": name, "session_id": session, "cwd": str(cwd), **fields}


def before(command, **fields):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"t{next(_ids)}"}
    return event("PreToolUse", **call | fields)


def writing(path, content, **fields):
    return before("", tool_name="Write", tool_input={"file_path": f"{SHOP}/{path}", "content": content}, **fields)


def after(call, output="", exit=0):
    if exit:
        return {**call, "hook_event_name": "PostToolUseFailure", "error": f"Exit code {exit}\n{output}"}
    return {**call, "hook_event_name": "PostToolUse", "tool_response": {"stdout": output, "stderr": ""}}


def new_hook(home, **options):
    return Hook(home.store, home.data / "settings.toml", **options)


@contextmanager
def serving(home, *on_change):
    server = Server(home.store, home.data / "settings.toml", *on_change)
    server.start()
    try:
        yield
    finally:
        server.stop()


def ask(home, payload, host="claude"):
    """Through a new hook each time, as with no service."""
    hook = new_hook(home)
    answer = hook.answer(json.dumps(payload).encode(), host)
    if hook.failure:
        raise hook.failure
    return json.loads(answer)


def refusal(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")


def advice(answer):
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def install(home):
    """The command that Claude Code would run."""
    (home.path / ".claude").mkdir(exist_ok=True)
    home.run("setup", "--yes", "--no-service")
    return json.loads((home.path / ".claude/settings.json").read_text())["hooks"]["PreToolUse"][-1]["hooks"][0][
        "command"
    ]


def without_the_engine(home):
    """Make the installed client unable to start the engine, so that any verdict is the service's."""
    copy = home.data / "hook/rules-hook.py"
    copy.write_text(copy.read_text().replace("rulesd.hook()", "exit(1)"))


def as_host(command, payload, cwd="/", **environment):
    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    environment = {"PATH": "/usr/bin:/bin", "HOME": "/nonexistent", **environment}
    done = subprocess.run(command, shell=True, input=data, capture_output=True, cwd=cwd, env=environment, timeout=30)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout)


def live_fires(home, rule=None):
    """Oldest first, once everything is caught up."""
    home.run("sync")
    with open_store(home.store) as store:
        live.catch_up(store)
        return [fire for fire in live.joined(store, live.recorded(store)) if rule in (None, fire.rule)][::-1]


def replayed(home):
    """(session id, step, rule, detail) of each fire of the active rules. A note has no step."""
    with open_store(home.store) as store:
        rules = RuleSet(book.active(store))
        return [
            (row.id, None if moment.at_step < 0 else moment.at_step, fire.rule, fire.detail[:300])
            for row in history.everything(store)
            for moment in replay(rules, sessions.load(store, row.key), row.repo)
            for fire in moment.fires
        ]
