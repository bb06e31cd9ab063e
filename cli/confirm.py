"""Asking before a change: on a terminal, or else with --yes."""

import sys

import click

from cli.options import Command
from cli.text import printable
from store.errors import UsageError


def options(command: Command) -> Command:
    """Adds `dry_run` and `yes`."""
    command = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")(command)
    return click.option("--dry-run", is_flag=True, help="Only show what would change.")(command)


def need_terminal(undone: str = "changed") -> None:
    if not sys.stdin.isatty():
        raise UsageError(f"Nothing was {undone}, since there is no terminal to ask on.", "Add --yes, or --dry-run.")


def ask(question: str, yes: bool) -> None:
    """Returns only if the answer is yes."""
    if not yes:
        need_terminal()
        click.confirm(printable(question), abort=True, err=True)
