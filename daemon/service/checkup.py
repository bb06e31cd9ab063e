"""What `rules doctor` checks about the service."""

import os
import time
from collections.abc import Iterator, Mapping

from daemon import paths, settings
from daemon.hook.calling import is_running
from daemon.service import health, managers, notify
from daemon.service.finding import SETUP, Finding
from store.format import SWEEP, peek_note


def service(environment: Mapping[str, str]) -> Iterator[Finding]:
    manager = managers.here(environment)
    installed = manager if manager and manager.file.exists() else None
    if installed and not os.access(program := installed.installed_program(), os.X_OK):
        yield Finding("service", f"{installed.file} names a program that is not there: {program or 'none'}", SETUP)
    if is_running(paths.store_file()):
        state = health.read(paths.service_file())
        login = f"{installed.name} starts it at login" if installed else "`rules setup` would start it at login"
        yield Finding("service", f"running as process {state.get('pid', '?')}; {login}")
        yield from (Finding("service", *problem) for problem in health.problems(state))
    elif pid := health.holder(paths.service_file()):
        remedy = f"End it with `kill -9 {pid}`; nothing is lost. Then run `rules setup` or `rules daemon`."
        yield Finding("service", f"process {pid} does not answer", remedy)
    elif installed and installed.answers():
        remedy = f"Run `{installed.restart_command}`. If it stops again, `rules daemon` shows why."
        yield Finding("service", "installed, but not running", remedy)
    elif manager and manager.answers():
        yield Finding("service", "not installed; commands and hooks work without it, and `rules setup` starts it")
    else:
        yield Finding("service", "stopped, and no service manager answers here; `rules daemon` runs it by hand")


def notification(environment: Mapping[str, str]) -> Iterator[Finding]:
    """Only the service sends any, so without it there is nothing to try."""
    if not is_running(paths.store_file()):
        return
    if not settings.load(paths.settings_file()).notifications:
        yield Finding("notification", "switched off in the settings")
    elif not notify.has_desktop(environment):
        yield Finding("notification", "there is no desktop session here; findings show in `rules status`")
    else:
        notify.send("rules", "This is the test notification from rules doctor.", environment)
        yield Finding("notification", "a test notification was sent; if none showed, allow them in your desktop")
    sweep = peek_note(paths.store_file(), SWEEP) or {}
    if (until := sweep.get("snoozed_until", 0) / 1000) > time.time():
        yield Finding("notification", f"snoozed until {time.strftime('%Y-%m-%d', time.localtime(until))}")
