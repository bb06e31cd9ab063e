"""`rules setup`: show what would be installed or removed, ask, then do it."""

import os

import click

from cli import confirm, options
from cli.text import count, print_json, say, short_path, short_paths
from daemon import paths, settings
from daemon.hook.calling import is_running
from daemon.hosts.dialect import dialects
from daemon.service import hooks, install, managers
from daemon.service.changes import Change


def _switches(command: options.Command) -> options.Command:
    for name, part in reversed(install.PARTS.items()):
        command = click.option(f"--no-{name}", is_flag=True, help=part.skipping)(command)
    return command


@click.command(epilog="Example: rules setup --dry-run")
@click.option("--remove", is_flag=True, help="Take out what was installed. Your rules and history stay.")
@_switches
@confirm.options
@options.as_json
def setup(remove: bool, dry_run: bool, yes: bool, as_json: bool, **switches: bool) -> None:
    """Start the service at login, and install the agents' hooks and skill."""
    skipped = [part for part in install.PARTS if switches[f"no_{part}"]]
    keep_days = None if remove else settings.load(paths.settings_file()).keep_days
    changes = install.plan(os.environ, remove=remove, skipped=skipped)
    for change in () if as_json else changes:
        _show(change)
    if changes and not dry_run:
        confirm.ask(f"Make {count(len(changes), 'change')}?", yes)
        for change in changes:
            change.apply()
    if as_json:
        rows = [{"summary": c.summary, "path": str(c.path), "details": c.details, "notice": c.notice} for c in changes]
        print_json({"changes": rows, "applied": not dry_run})
    elif changes and dry_run:
        say("Nothing was changed. Next: run it again without --dry-run.", bold=True)
    elif keep_days is None:
        say("Removed." if changes else "Nothing was installed.")
        if "service" not in skipped and is_running(paths.store_file()):
            say("A service that you started by hand is still running.", fg="yellow")
        if (store := paths.store_file()).exists():
            say(f"Your rules and history stay in {short_path(str(store.parent))}.")
        say("Next: `rules setup` puts it back." if changes else "Next: `rules setup` installs it.", bold=True)
    else:
        if "service" not in skipped:
            _say_how_the_service_is()
        _conclude(changes, keep_days)


def _show(change: Change) -> None:
    say(f"{change.summary}: {short_path(str(change.path))}")
    for line in change.details:
        say(short_paths(line), "  + ", fg="green")


def _say_how_the_service_is() -> None:
    if is_running(paths.store_file()):
        say("The service is running, and reads your sessions in the background.")
    elif (manager := managers.here(os.environ)) and manager.answers():
        say("The service was started, but does not answer. `rules doctor` says more.", fg="yellow")
    else:
        say("No service manager answers here. The hooks work without the service; `rules daemon` runs it.", fg="yellow")


def _conclude(changes: list[Change], keep_days: int) -> None:
    if not hooks.hosts_here(os.environ):
        folders = (short_path(str(dialect.config_file(os.environ).parent)) for dialect in dialects().values())
        say(f"No agent was found in {' or '.join(folders)}, so no hook was installed.")
        say("Next: start your agent once, then run `rules setup` again.", bold=True)
        return
    say("Installed. The hooks deliver only the rules that you turn on." if changes else "There is nothing to change.")
    say(f"A session is kept for {count(keep_days, 'day')} after its transcript is deleted (the keep_days setting).")
    for change in changes:
        if change.notice:
            say(change.notice, fg="yellow")
    say("Next: run `rules doctor` to try the hooks.", bold=True)
