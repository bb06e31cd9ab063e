"""Running each client headless, with a scratch home, a dummy key and an otherwise empty environment.

`make clients` installs them beside this file. RULES_TEST_CLIENTS names another folder that holds their node_modules.
"""

import json
import os
import subprocess
import uuid
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.clients.model import Call, Shell, Write

_CHOSEN = os.environ.get("RULES_TEST_CLIENTS")
_MODULES = Path(_CHOSEN or Path(__file__).parent).absolute() / "node_modules"


class Ran(NamedTuple):
    session_id: str
    requests: list[dict]
    """What the model was sent: the prompt, and then one request after each call."""

    def news(self, text):
        """The numbers of the requests that hold the text once more than the one before."""
        counts = [0, *(json.dumps(request).count(text) for request in self.requests)]
        return [number for number in range(len(self.requests)) if counts[number + 1] > counts[number]]


class _Client:
    name: str
    _binary: str

    def __init__(self, home, model, project):
        found = sorted(_MODULES.glob(self._binary))
        if not found:
            (pytest.fail if _CHOSEN else pytest.skip)(f"needs the {self.name} client: run `make clients`")
        self.program, self.model, self.project = found[0], model, project
        self.folder = home.path / f".{self.name}"
        self.folder.mkdir(exist_ok=True)
        self.environment = {"HOME": str(home.path), "PATH": f"{self.program.parent}:/usr/bin:/bin"}
        # Whatever is not meant for the model goes to it as a proxy, and is refused.
        self.environment |= {"HTTPS_PROXY": model.url, "NO_PROXY": "127.0.0.1"}

    def call(self, *arguments):
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 180}
        done = subprocess.run([self.program, *arguments], cwd=self.project, env=self.environment, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def run(self, prompt, *actions, resume=None):
        """One turn, in which the model does these actions in order. Give each turn a prompt of its own."""
        requests = self.model.script(prompt, [self._as_call(action) for action in actions])
        return Ran(self._turn(prompt, resume), requests)


class Claude(_Client):
    name = "claude"
    _binary = "@anthropic-ai/claude-code-*/claude"

    def __init__(self, home, model, project):
        super().__init__(home, model, project)
        quiet = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
        self.environment |= {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "dummy", **dict.fromkeys(quiet, "1")}

    def _as_call(self, action):
        if isinstance(action, Write):
            return Call("Write", {"file_path": str(self.project / action.path), "content": action.text})
        return Call("Bash", {"command": action.command}) if isinstance(action, Shell) else action

    def _turn(self, prompt, resume):
        id = resume or str(uuid.uuid4())
        session = "--resume" if resume else "--session-id"
        self.call("-p", prompt, session, id, "--permission-mode", "default", "--allowedTools", "Bash,Edit,Write")
        return id


class Codex(_Client):
    """In code mode, its default: the model sends scripts that call the tools."""

    name = "codex"
    _binary = "@openai/codex-*/vendor/*/bin/codex"
    options = ()
    skip_approval = True

    def __init__(self, home, model, project):
        super().__init__(home, model, project)
        self.environment |= {"CODEX_HOME": str(self.folder), "MOCK_KEY": "dummy"}
        (self.folder / "config.toml").write_text(f"""
            model_provider = "mock"
            sandbox_mode = "workspace-write"
            check_for_update_on_startup = false
            analytics.enabled = false
            features.plugins = false
            projects.{json.dumps(str(project))}.trust_level = "trusted"
            [model_providers.mock]
            name = "mock"
            base_url = "{model.url}/v1"
            env_key = "MOCK_KEY"
            wire_api = "responses"
        """)

    def _as_call(self, action):
        if isinstance(action, Call):
            return action
        direct = _direct_call(action)
        return Call("exec", f"text(await tools.{direct.name}({json.dumps(direct.arguments)}));")

    def _turn(self, prompt, resume):
        options = [*self.options, *["--dangerously-bypass-hook-trust"] * self.skip_approval]
        events = self.call("exec", "--json", *options, *(["resume", resume] if resume else []), prompt)
        return json.loads(events.splitlines()[0])["thread_id"]


class CodexDirect(Codex):
    """With a model that calls the tools itself."""

    options = ("-m", "gpt-5.5")

    def _as_call(self, action):
        return action if isinstance(action, Call) else _direct_call(action)


def _direct_call(action):
    if isinstance(action, Shell):
        return Call("exec_command", {"cmd": action.command})
    added = "".join(f"+{line}\n" for line in action.text.splitlines())
    return Call("apply_patch", f"*** Begin Patch\n*** Add File: {action.path}\n{added}*** End Patch\n")
