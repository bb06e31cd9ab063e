"""Whether the person has approved our hooks in Codex. Only they can: we never write its trust record."""

import json
import shutil
import subprocess
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from daemon import __version__, userfiles

_SECONDS_TO_ANSWER = 15


def why_not(environment: Mapping[str, str], hooks_file: Path, command: str) -> str:
    """Empty if they are approved."""
    listed = listed_hooks(environment, hooks_file.parent)
    if listed is None:
        return "" if _has_record(hooks_file, command) else "the hooks are not approved yet"
    ours = [hook for hook in listed if hook.get("command") == command]
    if not ours:
        return "Codex does not load the hooks (is its hooks feature off, or another entry in the file invalid?)"
    if any(hook.get("trustStatus") == "modified" for hook in ours):
        return "the hooks changed or moved since you approved them"
    if any(hook.get("trustStatus") == "untrusted" for hook in ours):
        return "the hooks are not approved yet"
    return "" if all(hook.get("enabled", True) for hook in ours) else "the hooks are switched off"


def _has_record(hooks_file: Path, command: str) -> bool:
    """The most that can be told with no `codex` to ask, since only it can check the record's hash."""
    config = hooks_file.with_name("config.toml")
    records = userfiles.read(config).get("hooks", {}).get("state", {}) if config.exists() else {}
    groups = userfiles.read(hooks_file)["hooks"]["PreToolUse"]
    places = (place for place, group in enumerate(groups) if json.dumps(command) in json.dumps(group))
    return any(f"{hooks_file}:pre_tool_use:{place}:0" in records for place in places)


def listed_hooks(environment: Mapping[str, str], folder: Path) -> list[dict[str, Any]] | None:
    if not (program := shutil.which("codex", path=environment.get("PATH"))):
        return None
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "rules", "version": __version__}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(folder)]}},
    ]
    # Its plugins would be fetched from the network at start.
    argv = [program, "app-server", "--disable", "plugins"]
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with suppress(OSError, ValueError, LookupError), subprocess.Popen(argv, env=environment, **pipes) as server:
        assert server.stdin
        assert server.stdout
        (timer := threading.Timer(_SECONDS_TO_ANSWER, server.terminate)).start()
        try:
            server.stdin.write("".join(json.dumps(request) + "\n" for request in requests))
            server.stdin.flush()
            for reply in map(json.loads, server.stdout):
                if reply.get("id") == 2:
                    return [hook for place in reply["result"]["data"] for hook in place["hooks"]]
        finally:
            timer.cancel()
            server.terminate()
    return None
