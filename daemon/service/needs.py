"""The other programs that the service starts. It has only the PATH that `rules setup` recorded."""

import os
import shlex
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from daemon import settings
from daemon.hosts import HOSTS
from store.errors import RulesError


def missing(environment: Mapping[str, str], settings_file: Path) -> RulesError | None:
    wanted = ["git"]
    with suppress(RulesError, ValueError):  # reported where they are used
        reader = (settings.load(settings_file).reader or "").strip()
        wanted += [reader.lower()] if reader.lower() in HOSTS.titles else shlex.split(reader)[:1]
    absent = [name for name in wanted if not shutil.which(os.path.expanduser(name), path=environment.get("PATH"))]
    if not absent:
        return None
    return RulesError(
        f"{' and '.join(absent)} {'are' if absent[1:] else 'is'} not on the service's PATH. Sessions are still read.",
        "Install what is missing, or run `rules setup` again from a shell that finds it.",
    )
