"""The parts that `rules setup` installs. Each works out its changes and makes none."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from daemon.service import autostart, hooks, skill
from daemon.service.changes import Change


class Part(NamedTuple):
    install: Callable[[Mapping[str, str]], list[Change]]
    remove: Callable[[Mapping[str, str]], list[Change]]
    skipping: str
    """The help for its `--no-NAME` option."""


PARTS = {
    "service": Part(autostart.install, autostart.remove, "Leave the service, which starts at login, as it is."),
    "hooks": Part(hooks.install, hooks.remove, "Leave the agents' hooks as they are."),
    "skill": Part(skill.install, skill.remove, "Leave the agents' skills as they are."),
}


def plan(environment: Mapping[str, str], *, remove: bool, skipped: Collection[str]) -> list[Change]:
    """Raises before anything is changed if one part cannot be done."""
    parts = [part for name, part in PARTS.items() if name not in skipped]
    works = [part.remove for part in reversed(parts)] if remove else [part.install for part in parts]
    return [change for work in works for change in work(environment)]
