"""Options that several commands share."""

import functools
import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.text import HOST_TITLES

if TYPE_CHECKING:
    from daemon.ingest.history import Selection

Command = Callable[..., Any]

DEFAULT_DAYS = 30


class Number(click.ParamType[int]):
    """A whole number in a range, without the formula that click.IntRange adds to the help."""

    name = "number"

    def __init__(self, least: int, most: int = 100_000) -> None:
        self.least, self.most = least, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        with suppress(ValueError):
            if self.least <= int(value) <= self.most:
                return int(value)
        raise click.BadParameter(f"{value!r} is not a whole number from {self.least} to {self.most:,}.", ctx, param)


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
instructions = click.option(
    "--instructions",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="Also take rules from this file, like a CLAUDE.md, for this run only.",
)
starter = click.option("--starter", is_flag=True, help="Add built-in rules fitted to this repository.")


def selection(command: Command, default_days: int = DEFAULT_DAYS) -> Command:
    """Adds the options that choose sessions, and passes them on as one `selection`."""

    @click.option("--days", type=Number(1), metavar="N", help=f"The last N days. [default: {default_days}]")
    @click.option("--all", "all_days", is_flag=True, help="All of history.")
    @click.option(
        "--host",
        "hosts",
        type=click.Choice(list(HOST_TITLES), case_sensitive=False),
        multiple=True,
        help="Only this agent.",
    )
    @click.option("--repo", metavar="NAME|PATH", help="Only this repository. [default: the one you are in]")
    @click.option("--all-repos", is_flag=True, help="Every repository, even inside one.")
    @functools.wraps(command)
    def selecting(
        days: int | None, all_days: bool, hosts: tuple[str, ...], repo: str | None, all_repos: bool, **others: Any
    ) -> Any:
        from daemon.ingest.history import Selection

        if days and all_days:
            raise click.UsageError("--days and --all contradict each other. Give one of them.")
        if repo and all_repos:
            raise click.UsageError("--repo and --all-repos contradict each other. Give one of them.")
        folder = None if all_repos or repo else os.getcwd()
        return command(selection=Selection(None if all_days else days or default_days, hosts, repo, folder), **others)

    return selecting


def repeated(chosen: "Selection", files: tuple[Path, ...] = (), with_starter: bool = False) -> str:
    """The options that make another command, run in the same folder, see the same."""
    words = ["--all"] if chosen.days is None else ["--days", str(chosen.days)] * (chosen.days != DEFAULT_DAYS)
    words += [word for host in chosen.hosts for word in ("--host", host)]
    words += ["--repo", chosen.repo] if chosen.repo else ["--all-repos"] * (chosen.folder is None)
    words += [word for file in files for word in ("--instructions", str(file))] + ["--starter"] * with_starter
    return "".join(f" {shlex.quote(word)}" for word in words)
