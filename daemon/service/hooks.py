"""Installing the hook: its client in our data folder, and an entry for each event in each host's settings."""

import difflib
import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from daemon import paths
from daemon.hook import client
from daemon.hosts.dialect import Dialect, Json, dialects
from daemon.service import changes, hostconfig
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
    return f"{shlex.join(bare_command(host))} 2>/dev/null || echo '{{}}'"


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
    path = dialect.config_file(environment)
    old = hostconfig.read(path)
    wanted = hostconfig.with_ours(path, old.settings, dialect.entries(command(dialect.NAME)), is_ours)
    if wanted == old.settings:
        return []
    change = _rewrite("Add the hooks", path, old, hostconfig.render(wanted, old.text))

    def apply() -> None:
        change.apply()
        if hostconfig.without_ours(old.settings, is_ours) == old.settings:
            changes.write(_original(dialect), json.dumps(_restorable(old)).encode())

    return [change._replace(apply=apply, notice=dialect.APPROVAL)]


def remove(environment: Mapping[str, str]) -> list[Change]:
    found = []
    for dialect in hosts_here(environment):
        path = dialect.config_file(environment)
        old = hostconfig.read(path)
        if (left := hostconfig.without_ours(old.settings, is_ours)) != old.settings:
            found.append(_rewrite("Remove the hooks", path, old, _as_it_was(dialect, path, old, left)))
    if (folder := paths.hook_folder()).exists():
        found.append(Change("Delete the hook's client", folder, partial(shutil.rmtree, folder)))
    return found


def _original(dialect: Dialect) -> Path:
    return paths.hook_folder() / f"{dialect.NAME}.before.json"


def _restorable(config: Config) -> Json:
    """The file's layout, with no value in it, since settings can hold keys and tokens."""
    return {"layout": None if config.text is None else hostconfig.layout(config.text), "settings": _hollow(config)}


def _hollow(config: Config) -> Json:
    """Its own empty hook tables, which removing ours must not take along."""
    hooks = config.settings.get("hooks")
    return {"hooks": {event: [] for event, groups in hooks.items() if groups == []}} if isinstance(hooks, dict) else {}


def _as_it_was(dialect: Dialect, path: Path, now: Config, left: Json) -> str | None:
    """None if we made the file and nothing else has been added to it."""
    before: Json = {"layout": [], "settings": {}}
    with suppress(OSError, ValueError):
        before = json.loads(_original(dialect).read_bytes())
    if before["layout"] is None and not path.is_symlink() and left.items() <= dialect.entries("").items():
        return None
    if empty := before["settings"]:
        hooks = {**empty["hooks"], **left.get("hooks", {})}
        hooks = {event: hooks[event] for event in now.settings["hooks"] if event in hooks}
        left = {key: hooks if key == "hooks" else left[key] for key in now.settings if key in (*left, "hooks")}
    return hostconfig.laid_out(left, before["layout"] or []) or hostconfig.render(left, now.text)


def _rewrite(summary: str, path: Path, old: Config, text: str | None) -> Change:
    if old.text is not None and not os.access(path, os.W_OK):
        raise RulesError(f"{path} is read-only.", "Nothing was changed. Make it writable, then run the command again.")

    def apply() -> None:
        if hostconfig.read(path).text != old.text:
            raise RulesError(f"{path} changed meanwhile, so it was left as it is.", "Run the command again.")
        path.unlink() if text is None else changes.write(path, text.encode())

    lines = difflib.unified_diff((old.text or "").splitlines(), (text or "").splitlines(), n=0, lineterm="")
    return Change(summary, path, apply, "\n".join(line for line in list(lines)[2:] if not line.startswith("@@")))
