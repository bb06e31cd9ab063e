"""The installed command: the path of it that outlives upgrades, and noticing one."""

import os
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path

from daemon import versions

TOP = Path(__file__).parents[2]

_NAME = "rules"
_SECONDS_TO_START = 20


def command(environment: Mapping[str, str]) -> list[str]:
    """Installers link a stable name to a folder that an upgrade replaces, so a link is preferred and never followed."""
    started = os.path.abspath(sys.argv[0])
    own = started if os.path.basename(started) == _NAME else os.path.join(sysconfig.get_path("scripts"), _NAME)
    if not os.path.exists(own):
        return [sys.executable, str(TOP / "rulesd.py")]
    on_path = (os.path.join(folder, _NAME) for folder in environment.get("PATH", "").split(os.pathsep))
    real = os.path.realpath(own)
    same = (path for path in (own, *on_path) if os.path.isabs(path) and os.path.realpath(path) == real)
    return [next((path for path in same if path != real), own)]


class Upgrades:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.command = command(environment)
        self._environment = environment
        self._running = self._seen = self._stamp()

    def _stamp(self) -> tuple[str, str]:
        return versions.stamp(self.command[-1]), versions.of_installation()

    def is_ready(self) -> bool:
        """The code on disk has changed, has stopped changing since the last look, and starts."""
        before, self._seen = self._seen, self._stamp()
        return self._seen != self._running and self._seen == before and self.starts()

    def starts(self) -> bool:
        try:
            trial = [*self.command, "daemon", "--help"]
            subprocess.run(trial, env=self._environment, capture_output=True, timeout=_SECONDS_TO_START, check=True)
        except (OSError, subprocess.SubprocessError):
            return False
        return True
