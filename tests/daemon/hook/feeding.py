"""Stored sessions, sent through the hook as their hosts would have sent them.

Claude Code's calls carry the transcript's own arguments and results, unredacted. Codex's are rebuilt from their steps.
"""

import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

from daemon.engine.evaluate import evaluate
from daemon.engine.ruleset import RuleSet
from daemon.engine.state import State
from daemon.hook import client, screen
from daemon.ingest import folders, history
from daemon.mining import catalogue
from daemon.rulebook import live
from store import sessions
from store.database import open_store
from store.steps import Edit, Prompt, Result, Run, Say, Skill
from tests.daemon.hook.support import NOTE, event, new_hook, replayed, turn_on
from tests.support import lines, rollout

_NO_RULES = RuleSet({})
_NAMES = {"title": "Names", "statement": "S", "anchors": ["README.md", "changelog", "pnpm", "tax"]}


def compare(home, bodies=None):
    """The live fires and the replayed ones. By default, of the whole catalogue, a note and some names."""
    home.spawn("sync").communicate()
    with open_store(home.store) as store:
        rows = [row for row in history.everything(store) if row.host in ("claude", "codex")]
        here = {**_NAMES, "title": "Names here", "scope_repos": [rows[0].repo]}
        turn_on(home, *bodies or [NOTE, _NAMES, here, *(check.rule.body() for check in catalogue.checks())])
        feeder = _Feeder(home)
        for row in rows:
            feeder.feed(row, sessions.load(store, row.key))
        fired = Counter((fire.session_id, fire.rule, fire.detail) for fire in live.recorded(store))
    fed = {row.id for row in rows}
    return fired, Counter((id, rule, detail) for id, _, rule, detail in replayed(home) if id in fed), feeder.sent


def screenable():
    """The built-in rules that need a word. With any other one on, the client lets every call through to the engine."""
    return [
        check.rule.body()
        for check in catalogue.checks()
        if all(map(all, screen.triggers([check.rule], sends_output=False).values()))
    ]


class _Feeder:
    def __init__(self, home):
        self.sent = Counter()
        self._branch, self._data = "", str(home.data)
        self._hook = new_hook(home, branch_at=lambda _: self._branch)  # the checkouts are gone
        self._rollout = home.path / "rollout-fed.jsonl"
        self._inputs, self._responses = _claude_calls(Path(home.environment["HOME"]))

    def feed(self, row, session):
        self.sent["sessions"] += 1
        for payload in self._payloads(row, session):
            data = json.dumps({**event("", row.id, session.cwd), **payload}, ensure_ascii=False)
            data = data.encode(errors="backslashreplace")
            if client.is_idle(self._data, row.host, data):
                self.sent["screened"] += 1
            else:
                self._hook.answer(data, row.host)
                assert not self._hook.failure
            self.sent["payloads"] += 1

    def _payloads(self, row, session):
        checkout = State(folders.project_top(session.cwd, session.worktree))  # a recorded branch can lag behind it
        yield {"hook_event_name": "SessionStart", "source": "startup"}
        for entry in session.entries:
            step = entry.step
            if not entry.own:
                continue
            if isinstance(step, Prompt | Say) and getattr(step, "via", "") != "rejection":
                yield {"hook_event_name": "UserPromptSubmit", "prompt": step.text}
            elif isinstance(step, Skill) and step.by_person and row.host == "claude":
                yield {"hook_event_name": "UserPromptSubmit", "prompt": f"/{step.name} {step.args}"}
            elif isinstance(step, Run | Edit):
                moved = checkout.switched
                self._branch = moved[1] if moved and moved[0] == step.branch else step.branch
                checkout = evaluate(_NO_RULES, checkout, step).state
                checkout = evaluate(_NO_RULES, checkout, step, entry.result or Result(step.id, "unknown")).state
                call, ending = (self._claude if row.host == "claude" else self._codex)(step, entry.result)
                call |= {"tool_use_id": step.id, "cwd": getattr(step, "cwd", session.cwd)}
                yield {**call, "hook_event_name": "PreToolUse"}
                if entry.result.ran and type(step) is Run if entry.result else type(step) is Edit:
                    yield {**call, "hook_event_name": "PostToolUse", **ending}

    def _claude(self, step, result):
        name, arguments = self._inputs[step.id]
        response, text, failed = self._responses.get(step.id, (None, "", False))
        if failed:
            ending = {"hook_event_name": "PostToolUseFailure", "error": text}
        else:
            made_up = {"backgroundTaskId": "b"} if result and result.background else {"stdout": text}
            ending = {"tool_response": response if isinstance(response, dict) else made_up}
        return {"tool_name": name, "tool_input": arguments}, ending

    def _codex(self, step, result):
        if isinstance(step, Edit):
            added = "".join(f"+{line}\n" for line in step.added.split("\n"))
            head = f"*** Add File: {step.path}\n" if step.whole_file else f"*** Update File: {step.path}\n@@\n-\0\n"
            patch = f"*** Begin Patch\n{head}{added}*** End Patch\n"
            return {"tool_name": "apply_patch", "tool_input": {"command": patch}}, {}
        output = result.output if result else ""
        item = {"type": "CommandExecution", "id": step.id, "command": step.command, "aggregated_output": output}
        item["exit_code"] = result and result.exit
        self._rollout.write_bytes(lines(rollout("event_msg", type="item_completed", item=item)))
        ending = {"tool_response": output, "transcript_path": str(self._rollout)}
        return {"tool_name": "Bash", "tool_input": {"command": step.command}}, ending


def _claude_calls(home):
    inputs, responses = {}, {}
    for record in (record for path in sorted(home.glob(".claude/projects/**/*.jsonl")) for record in _records(path)):
        content = record["message"].get("content")
        for block in content if isinstance(content, list) else ():
            if block.get("type") == "tool_use":
                inputs[block["id"]] = block["name"], block["input"]
            elif block.get("type") == "tool_result" and inputs.get(block["tool_use_id"], "?")[0] == "Bash":
                text = block.get("content", "")
                text = text if isinstance(text, str) else "\n".join(part.get("text", "") for part in text)
                responses[block["tool_use_id"]] = record.get("toolUseResult"), text, block.get("is_error")
    return inputs, responses


def _records(path):
    with path.open("rb") as file:
        for line in file:
            with suppress(ValueError, KeyError, TypeError):
                record = json.loads(line)
                record = record["data"]["message"] if record["type"] == "progress" else record
                if record["type"] in ("user", "assistant"):
                    yield record
