"""What the hook needs from a host: reading its payloads, wording its answers, and its place in its settings."""

import importlib
import importlib.util
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from daemon.hosts import HOSTS
from store.steps import Result, Step

Json = dict[str, Any]


class Heard(NamedTuple):
    """One payload, in the steps that the host's parser would make of it."""

    moment: Literal["start", "resume", "compact", "prompt", "before", "after"]
    session_id: str
    cwd: str
    call: str = ""
    steps: tuple[Step, ...] = ()
    result: Result | None = None
    twice: bool = False
    """The host runs another host's entries as well as its own, so this may arrive once through each."""


class Problem(NamedTuple):
    what: str
    remedy: str


class Dialect(Protocol):
    NAME: str
    APPROVAL: str
    """What the person must do before the host runs a new hook, if anything."""
    SENDS_OUTPUT: bool
    """Whether the payload after a command holds all the output that `hear` reports."""
    USES_LOGIN_SHELL: bool
    """Whether the person's own shell runs its entries. That may be fish, which cannot group commands with braces."""

    def claims(self, payload: Json) -> bool:
        """Whether it is this host's for certain. A host can run another's entries, with its own payloads."""

    def hear(self, payload: Json) -> Heard | None: ...

    def answer(self, payload: Json, text: str, *, refuse: bool) -> Json:
        """Text for the model. It never grants a permission."""

    def config_file(self, environment: Mapping[str, str]) -> Path: ...

    def entries(self, command: str) -> Json:
        """What to add to that file. Tables are merged and lists are appended to."""

    def trial(self, session_id: str, cwd: str, command: str) -> Json:
        """The payload that the host would send before running the command."""

    def obstacle(self, environment: Mapping[str, str], command: str) -> Problem | None:
        """Why the host may not run our installed entries."""


@cache
def dialects() -> dict[str, Dialect]:
    """A host has hooks if its folder has a module of that name."""
    modules = {host: f"daemon.hosts.{host}.hooks" for host in HOSTS}
    return {host: importlib.import_module(name) for host, name in modules.items() if importlib.util.find_spec(name)}
