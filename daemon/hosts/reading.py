"""What lessons need from a host: its client as a reader, and what it keeps about its own sessions."""

import importlib.util
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from daemon.hosts import HOSTS


class Question(NamedTuple):
    instructions: str
    material: str
    """Text from sessions. It goes on standard input, where other users of the machine cannot see it."""
    schema: dict[str, Any]


class Launch(NamedTuple):
    command: list[str]
    variables: dict[str, str]
    """Added to the person's environment."""


class Reader(Protocol):
    def launch(self, question: Question, folder: Path, root: Path, environment: Mapping[str, str]) -> Launch:
        """With no tools, hooks or transcript. It may write in `folder`, which is private and then deleted."""

    def answer(self, printed: str) -> object:
        """JSON as text or already decoded. Raises ValueError with the client's complaint."""

    def also_sends(self, root: Path) -> str:
        """What the client adds by itself, as a sentence for the person, or nothing."""

    def friction(self, root: Path) -> dict[str, int]:
        """By session id, how much friction the host's own summaries found."""

    def memories(self, root: Path, folders: Iterable[str]) -> list[Path]:
        """The memory files that it keeps for a project in these folders."""


def readers() -> dict[str, Reader]:
    """A host can read if its folder has a module of that name."""
    modules = {host: f"daemon.hosts.{host}.reader" for host in HOSTS}
    return {host: importlib.import_module(name) for host, name in modules.items() if importlib.util.find_spec(name)}
