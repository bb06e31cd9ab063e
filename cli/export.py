"""`rules export`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli import confirm, options
from cli.text import count, one_line, say

if TYPE_CHECKING:
    from cli.rulebook.names import Names
    from daemon.ingest.history import Selection


@click.command(epilog="Example: rules export --branch agent-rules")
@click.argument("wanted", metavar="[ID]...", nargs=-1)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write the files in this folder, laid out like a repository.",
)
@click.option("--branch", metavar="NAME", help="Commit them on a new branch, and leave the checkout as it is.")
@click.option(
    "--team",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write your readings and counts to this file, for a teammate's `rules report --team`.",
)
@click.option("--quotes", is_flag=True, help="Allow your own words and real commands. Secrets still stay out.")
@options.selection
@options.instructions
@options.starter
@confirm.options
@options.as_json
def export(
    wanted: tuple[str, ...],
    out: Path | None,
    branch: str | None,
    team: Path | None,
    quotes: bool,
    selection: "Selection",
    instructions: tuple[Path, ...],
    starter: bool,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Take results to a folder, a pull request or a team.

    Give ids from the report or your rulebook. With none, the report's rows are exported, with its workflows and
    skills, but not the rules that you have filed. No secret, home path or e-mail address is written.
    """
    if [out, branch, team].count(None) != 2:
        raise click.UsageError("Give one of --out DIR, --branch NAME and --team FILE.")
    if team and wanted:
        raise click.UsageError("--team takes no ids. Choose its sessions with --days, --repo and --host.")
    from cli import workspace
    from cli.exporting import export_items, export_team, export_to
    from cli.rulebook.names import Names

    if out and selection.folder and (out / ".git").exists():  # a checkout gets only its own repository's results
        selection = selection._replace(folder=str(out.resolve()))
    run = export_to.Run(dry_run, yes, as_json)
    with workspace.caught_up() as opened:
        names = Names(opened, selection, instructions, starter)
        if team:
            export_team.write(run, team, opened, names.report(), quotes=quotes)
            return
        results = export_items.gather(opened, names, wanted, quotes=quotes)
        history = names.report().history
        if not (wanted or as_json):
            _name_filed(names)
        if out is not None:
            export_to.folder(run, out, results, history)
        elif branch is not None:
            export_to.branch(run, branch, export_to.checkout(opened.store, selection), results, history)


def _name_filed(names: "Names") -> None:
    """Filing takes a rule off the report, so an export of the report would drop it without a word."""
    from daemon.rulebook import book, marks

    repo = names.report().history.repo
    own = (entry for entry in names.entries.values() if entry.in_play and entry.book == book.PERSONAL)
    if ids := [entry.id for entry in own if repo is None or marks.meet(entry.rule.scope_repos, [repo])]:
        left_out = f"Left out: {count(len(ids), 'rule')} that you have filed"
        say(f"{left_out}, which only an export by id takes: {one_line(' '.join(ids))}", fg="yellow")
