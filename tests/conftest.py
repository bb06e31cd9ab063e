import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Home

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a home of its own, and none can reach the real one."""
    for name in list(os.environ):
        if name.startswith(("CLAUDE", "CODEX", "DBUS_", "XDG_", "GIT_", "RULES_", "NO_COLOR")):
            monkeypatch.delenv(name)
    scratch = Home(tmp_path / "home")
    for name, value in scratch.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    return scratch
