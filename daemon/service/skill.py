"""Installing the skill by which the agent in a chat becomes the reader."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from string import Template
from typing import get_args

from daemon.hosts import HOSTS
from daemon.service import changes
from daemon.service.changes import Change
from store.errors import RulesError

_NAME = "rules-sweep"
_OURS = b"Installed by `rules setup`"


def text() -> str:
    """It holds the prompt that any other reader gets, so the two cannot drift."""
    from daemon.lessons import facets, questions

    choices = {"outcomes": facets.Outcome, "categories": facets.Category}
    listed = {name: ", ".join(get_args(choice)) for name, choice in choices.items()}
    return Template(questions.prompt("skill")).substitute(listed, reading=questions.prompt("reading"))


def _files(environment: Mapping[str, str]) -> list[Path]:
    roots = (host.root(environment) for host in HOSTS.values())
    return [root / "skills" / _NAME / "SKILL.md" for root in roots if root.is_dir()]


def _is_ours(file: Path) -> bool:
    return file.is_file() and _OURS in file.read_bytes()


def install(environment: Mapping[str, str]) -> list[Change]:
    files = _files(environment)
    for file in files:
        if file.exists() and not _is_ours(file):
            raise RulesError(f"{file} is a skill of your own.", "Rename its folder, or add --no-skill.")
    return [change for file in files for change in changes.own_file("Add the skill", file, text().encode())]


def remove(environment: Mapping[str, str]) -> list[Change]:
    return [Change("Delete the skill", file, partial(_delete, file)) for file in _files(environment) if _is_ours(file)]


def _delete(file: Path) -> None:
    file.unlink(missing_ok=True)
    with suppress(OSError):  # a folder that holds anything else stays
        file.parent.rmdir()
        file.parent.parent.rmdir()
