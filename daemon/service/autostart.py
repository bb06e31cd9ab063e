"""The part of `rules setup` that has the service start at login."""

import os
import time
from collections.abc import Mapping
from functools import partial

from daemon import paths
from daemon.hook.calling import is_running
from daemon.hosts import HOSTS
from daemon.service import changes, managers, program
from daemon.service.changes import Change

# A service gets none of the shell's variables. Keys and tokens are never written down.
_FOLDERS = ("RULES_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
_SECONDS_TO_ANSWER = 5


def variables(environment: Mapping[str, str]) -> dict[str, str]:
    folders = dict.fromkeys(filter(os.path.isabs, environment.get("PATH", "").split(os.pathsep)))
    names = (*_FOLDERS, *(name for host in HOSTS.values() for name in host.VARIABLES))
    given = {name: os.path.abspath(os.path.expanduser(environment[name])) for name in names if environment.get(name)}
    return {"PATH": os.pathsep.join(folders) or os.defpath, **given}


def install(environment: Mapping[str, str]) -> list[Change]:
    if not (manager := managers.here(environment)):
        return []
    command, recorded = [*program.command(environment), "daemon"], variables(environment)
    written = changes.own_file(
        f"Describe the service to {manager.name}", manager.file, manager.render(command, recorded)
    )
    details = f"run {' '.join(command)}", f"with your {', '.join(recorded)}"
    found = [change._replace(details=details) for change in written]
    if manager.link:
        found += changes.own_link("Start it at login", manager.link, manager.file)
    if (found or not is_running(paths.store_file())) and manager.answers():
        found.append(Change("Start the service now", manager.file, partial(_start, manager)))
    return found


def _start(manager: managers.Manager) -> None:
    manager.restart()
    deadline = time.monotonic() + _SECONDS_TO_ANSWER
    while not is_running(paths.store_file()) and time.monotonic() < deadline:
        time.sleep(0.05)


def remove(environment: Mapping[str, str]) -> list[Change]:
    if not (manager := managers.here(environment)):
        return []
    files = {"Stop starting it at login": manager.link, "Delete the service's description": manager.file}
    found = [
        Change(summary, path, partial(path.unlink, missing_ok=True))
        for summary, path in files.items()
        if path and os.path.lexists(path)
    ]
    return [Change("Stop the service", manager.file, manager.stop), *found] if found and manager.answers() else found
