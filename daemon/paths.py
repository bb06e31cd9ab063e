"""Where our own files live. Worked out here, since importing a library for it would slow `rules status` by a third."""

import os
import sys
from pathlib import Path

READER_FOLDER = "rulesd-reader-"
"""Starts the name of the folder that a reader runs in. A session there is our own: never stored, and never hooked."""


def _folder(variable: str, default: str) -> Path:
    if home := os.environ.get("RULES_HOME"):
        return Path(home).expanduser()
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/rules"
    return xdg(variable, default) / "rules"


def xdg(variable: str, default: str) -> Path:
    given = os.environ.get(variable, "")
    return Path(given) if os.path.isabs(given) else Path.home() / default


def store_file() -> Path:
    return _folder("XDG_DATA_HOME", ".local/share") / "rules.db"


def hook_folder() -> Path:
    """The hook's client, as `rules setup` installs it."""
    return store_file().absolute().with_name("hook")


def service_file() -> Path:
    """The running service locks it, and says in it how it is."""
    return store_file().with_name("service.json")


def log_file() -> Path:
    return store_file().with_name("service.log")


def settings_file() -> Path:
    return _folder("XDG_CONFIG_HOME", ".config") / "settings.toml"


def beside_the_client(folder: Path) -> tuple[Path, Path]:
    """The store, and a link to the settings. A hook cannot rely on the environment that its host gives it."""
    return folder.parent / "rules.db", folder / "settings.toml"
