"""The `rules` command, and the one place where errors are printed."""

import importlib
import os
import sys
from typing import Any

import click

from cli.text import note
from daemon import __version__
from store.errors import RulesError

GROUPS = {
    "Find rules": ("report", "sweep", "test"),
    "Your rulebook": ("propose", "list", "show", "activate", "retire", "export"),
    "Your history": ("status", "sync", "sessions"),
    "This machine": ("setup", "doctor", "daemon"),
}
# What other tools call them.
_OTHER_NAMES = {
    "help": "--help",
    "version": "--version",
    "init": "setup",
    "install": "setup",
    "uninstall": "setup --remove",
    "enable": "activate",
    "disable": "retire",
    "remove": "retire",
    "add": "propose",
    "ls": "list",
}


class Commands(click.Group):
    """Each command is the function of its name in the module of its name, imported on demand."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in GROUPS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(importlib.import_module(f"cli.{cmd_name}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            if ours := _OTHER_NAMES.get(args[0]):
                ctx.fail(f"No such command {args[0]!r}. Did you mean `rules {ours}`?")
            raise click.NoSuchCommand(args[0], possibilities=self.list_commands(ctx), ctx=ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in GROUPS.items():
            rows = []
            for name in names:
                if command := self.get_command(ctx, name):
                    example = (command.epilog or "").removeprefix("Example: ")
                    rows += [(name, command.get_short_help_str(70)), ("", f"$ {example}")]
            with formatter.section(title):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RulesError as error:
            failure = error
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            failure = RulesError(
                f"{where}{error.strerror}.", "Check the path, its permissions and the free disk space."
            )
        note(f"Error: {failure}")
        raise click.exceptions.Exit(failure.exit_code)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="rules %(version)s")
def rules() -> None:
    """Find the few rules worth giving your coding agent, each proved on your own sessions.

    Start with `rules report`, which only reads. Nothing leaves this machine unless you give `rules sweep` a model.
    """
    os.umask(0o077)
    if hasattr(sys.stdout, "reconfigure"):  # a terminal that is not UTF-8 must not end the command
        sys.stdout.reconfigure(errors="replace")
