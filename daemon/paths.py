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


def settings_file() -> Path:
    return _folder("config") / "settings.toml"
