"""Installing the hook: its client in our data folder, and an entry for each event in each host's settings."""

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from daemon import paths
from daemon.hook import client
from daemon.hosts.dialect import Dialect, Json, dialects
from daemon.service import changes, hostconfig, jsontext
from daemon.service.changes import Change
from daemon.service.hostconfig import Config
from store.errors import RulesError

CLIENT = "rules-hook.py"

_OURS = re.compile(rf" -IS .*/{re.escape(CLIENT)}\b", re.DOTALL)


def bare_command(host: str) -> list[str]:
    folder = paths.hook_folder()
    return [str(folder / "python"), "-IS", str(folder / CLIENT), host]


def command(host: str) -> str:
    """It names only the data folder, so upgrades never change it. Python's exit 2 would block the call."""
    line = f"{shlex.join(bare_command(host))} 2>/dev/null || echo '{{}}'"
    # A host may append the payload as a here-document, which only the last command of a list would get.
    return line if dialects()[host].USES_LOGIN_SHELL else f"{{ {line}; }}"


def is_ours(text: str) -> bool:
    return bool(_OURS.search(text))


def hosts_here(environment: Mapping[str, str]) -> list[Dialect]:
    return [dialect for dialect in dialects().values() if dialect.config_file(environment).parent.is_dir()]


def install(environment: Mapping[str, str]) -> list[Change]:
    found = hosts_here(environment)
    return [*client_changes(), *(c for dialect in found for c in host_changes(dialect, environment))] if found else []


def client_changes() -> list[Change]:
    folder = paths.hook_folder()
    _, settings = paths.beside_the_client(folder)
    return [
        *changes.own_file("Copy the hook's client", folder / CLIENT, Path(client.__file__).read_bytes()),
        *changes.own_link("Link to this Python", folder / "python", Path(sys.executable)),
        *changes.own_link("Link to your settings", settings, paths.settings_file().absolute()),
    ]


def host_changes(dialect: Dialect, environment: Mapping[str, str]) -> list[Change]:
    path, entries = dialect.config_file(environment), dialect.entries(command(dialect.NAME))
    old = hostconfig.read(path)
    if (wanted := hostconfig.with_ours(path, old.settings, entries, is_ours)) == old.settings:
        return []
    rewrite = _rewriter(path, old, jsontext.edited(old.text or "", wanted))

    def apply() -> None:
        if not is_in(old):
            changes.write(_emptiness_file(dialect), json.dumps(_emptiness(old)).encode())
        rewrite()

    details = f"at {', '.join(entries['hooks'])}", f"run {command(dialect.NAME)}"
    return [Change(f"{'Replace our' if is_in(old) else 'Add the'} hooks", path, apply, details, dialect.APPROVAL)]


def is_in(config: Config) -> bool:
    return bool(hostconfig.without_ours(config.settings, is_ours) != config.settings)


def remove(environment: Mapping[str, str]) -> list[Change]:
    found = []
    for dialect in hosts_here(environment):
        if is_in(old := hostconfig.read(path := dialect.config_file(environment))):
            text = _without_us(dialect, path, old)
            summary = "Delete the file, which holds only our hooks" if text is None else "Remove our hooks"
            found.append(Change(summary, path, _rewriter(path, old, text)))
    if (folder := paths.hook_folder()).exists():
        found.append(Change("Delete the hook's client", folder, partial(shutil.rmtree, folder)))
    return found


def _emptiness_file(dialect: Dialect) -> Path:
    return paths.hook_folder() / f"{dialect.NAME}.before.json"


def _emptiness(config: Config) -> Json:
    """What was missing or empty before we filled it. It is no backup, since settings can hold keys and tokens."""
    if not config.settings:
        return {"text": config.text}
    hooks = config.settings.get("hooks")
    return {} if hooks is None else {"events": [event for event, groups in hooks.items() if groups == []]}


def _without_us(dialect: Dialect, path: Path, now: Config) -> str | None:
    left, before = hostconfig.without_ours(now.settings, is_ours), {}
    with suppress(OSError, ValueError):
        before = json.loads(_emptiness_file(dialect).read_bytes())
    if "text" in before and left.items() <= dialect.entries("").items():
        text: str | None = before["text"]
        return "{}\n" if text is None and path.is_symlink() else text
    if "events" in before and "hooks" in now.settings:
        kept = {event: [] for event in before["events"]} | left.get("hooks", {})
        left["hooks"] = {event: kept[event] for event in now.settings["hooks"] if event in kept}
    return jsontext.edited(now.text or "", {key: left[key] for key in now.settings if key in left})


def _rewriter(path: Path, old: Config, text: str | None) -> Callable[[], None]:
    """No text deletes the file."""
    if old.text is not None and not os.access(path, os.W_OK):
        raise RulesError(f"{path} is read-only.", "Nothing was changed. Make it writable, then run the command again.")

    def rewrite() -> None:
        if hostconfig.read(path).text != old.text:
            raise RulesError(f"{path} changed meanwhile, so it was left as it is.", "Run the command again.")
        if text is None:
            path.unlink()
        else:
            changes.write(path, text.encode())

    return rewrite
