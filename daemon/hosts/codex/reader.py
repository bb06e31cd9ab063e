"""Codex as a reader, and its memory files."""

import json
import subprocess
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from daemon.hosts.reading import Launch, Question

_FEATURES_OFF = (
    *("hooks", "shell_tool", "unified_exec", "view_image", "multi_agent", "apps", "plugins", "goals", "memories"),
    *("image_generation", "sleep_tool", "tool_suggest"),
)
_SETTINGS = {
    "project_doc_max_bytes": 0,
    "web_search": "disabled",
    "agents.enabled": False,
    "skills.include_instructions": False,
    "approval_policy": "never",
    "include_environment_context": False,
    "include_permissions_instructions": False,
    "tools.experimental_request_user_input.enabled": False,
    "check_for_update_on_startup": False,
}
_NO_TOOLS: dict[str, Any] = {
    "tool_mode": None,
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}
# Which model answers, and how it is reached. Digests must go where the person's own prompts go.
_ROUTE = ("model", "model_provider", "openai_base_url", "chatgpt_base_url", "cli_auth_credentials_store")
_ROUTE_TABLES = ("model_providers", "analytics")


def launch(question: Question, folder: Path, root: Path, environment: Mapping[str, str]) -> Launch:
    config, home = _config(root), folder / "home"
    home.mkdir()
    (folder / "reader.md").write_text(question.instructions, encoding="utf-8")
    (folder / "schema.json").write_text(json.dumps(question.schema))
    (folder / "models.json").write_text(_catalogue({**environment, "CODEX_HOME": str(home)}, folder))
    settings = _SETTINGS | {key: config[key] for key in _ROUTE if key in config}
    settings |= {
        "model_instructions_file": str(folder / "reader.md"),
        "model_catalog_json": str(folder / "models.json"),
    }
    command = ["codex", "exec", "--ephemeral", "--ignore-rules", "--skip-git-repo-check", "-s", "read-only"]
    command += ["--output-schema", str(folder / "schema.json")]
    command += [word for feature in _FEATURES_OFF for word in ("--disable", feature)]
    command += [word for key, value in settings.items() for word in ("-c", f"{key}={json.dumps(value)}")]
    if _uses_the_keyring(root):
        return Launch([*command, "--ignore-user-config", "-"], {})
    # No flag keeps the person's AGENTS.md from being sent, so it runs in a home that holds only their sign-in.
    (home / "config.toml").write_text(tomli_w.dumps({key: config[key] for key in _ROUTE_TABLES if key in config}))
    for name in ("auth.json", ".env"):
        if (root / name).exists():
            (home / name).symlink_to((root / name).absolute())
    return Launch([*command, "-"], {"CODEX_HOME": str(home)})


def _config(root: Path) -> dict[str, Any]:
    file = root / "config.toml"
    try:
        config = tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}
        return config | dict(config.get("profiles", {}).get(config.get("profile"), {}))
    except (ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"{file} cannot be read: {error}") from error


def _uses_the_keyring(root: Path) -> bool:
    """That sign-in is filed under the home's path, so it works in no other."""
    config = _config(root)
    in_keyring = config.get("cli_auth_credentials_store", "file") != "file" and not (root / "auth.json").exists()
    return in_keyring and config.get("model_provider", "openai") == "openai"


def _catalogue(environment: Mapping[str, str], folder: Path) -> str:
    """No flag removes every tool, but a model that is said to support none is offered none."""
    command = ["codex", "debug", "models", "--bundled"]
    try:
        listed = subprocess.run(
            command, env=environment, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=30, check=True
        )
        catalogue = json.loads(listed.stdout)
        return json.dumps(catalogue | {"models": [model | _NO_TOOLS for model in catalogue["models"]]})
    except (subprocess.SubprocessError, ValueError, KeyError, TypeError) as error:
        raise ValueError("`codex debug models --bundled` failed, so its tools cannot be turned off") from error


def answer(printed: str) -> object:
    return printed


def also_sends(root: Path) -> str:
    sent = (root / "AGENTS.md").exists() and _uses_the_keyring(root)
    return f"Codex adds {root / 'AGENTS.md'} to each call, as your sign-in is in the keyring." if sent else ""


def friction(root: Path) -> dict[str, int]:
    return {}


def memories(root: Path, folders: Iterable[str]) -> list[Path]:
    return sorted((root / "memories").glob("*.md"))
