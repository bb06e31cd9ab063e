"""Where our own files live."""

import os
from pathlib import Path


def _folder(kind: str) -> Path:
    if home := os.environ.get("RULES_HOME"):
        return Path(home).expanduser()
    import platformdirs

    return Path(getattr(platformdirs, f"user_{kind}_dir")("rules"))


def store_file() -> Path:
    return _folder("data") / "rules.db"


def hook_folder() -> Path:
    """The hook's client, as `rules setup` installs it."""
    return _folder("data").absolute() / "hook"


def settings_file() -> Path:
    return _folder("config") / "settings.toml"


def beside_the_client(folder: Path) -> tuple[Path, Path]:
    """The store, and a link to the settings. A hook cannot rely on the environment that its host gives it."""
    return folder.parent / "rules.db", folder / "settings.toml"
