"""`rules report`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli import options
from cli.reporting import dates
from cli.text import print_json, say
from store.format import SUMMARY

if TYPE_CHECKING:
    from daemon.ingest.history import Selection

_WHY_NOTHING = ("damaged", "unreadable_hosts", "left_out")


@click.command(epilog="Example: rules report --all --repo shop")
@options.selection
@click.option("--full", is_flag=True, help="Every row and section, and what was skipped and why.")
@click.option("--demo", is_flag=True, help="Use a made-up history, away from your store.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Write the full report to this file, as one page.",
)
@click.option(
    "--baseline-date",
    "baseline",
    metavar="DATE",
    callback=dates.past_date,
    help="Compare friction before and after this day. [default: the first activation]",
)
@click.option(
    "--team",
    type=click.Path(readable=False, path_type=Path),
    metavar="FILE...",
    multiple=True,
    help="Add teammates' sessions, from their `rules export --team`.",
)
@click.argument("more", type=click.Path(readable=False, path_type=Path), metavar="", nargs=-1)
@options.instructions
@options.starter
@options.as_json
def report(
    selection: "Selection",
    full: bool,
    demo: bool,
    html: Path | None,
    baseline: int | None,
    team: tuple[Path, ...],
    more: tuple[Path, ...],
    instructions: tuple[Path, ...],
    starter: bool,
    as_json: bool,
) -> None:
    """Read your sessions, and show the rules worth turning on."""
    if html and str(html).startswith("-"):
        raise click.UsageError(f"--html needs a file name, not {str(html)!r}. Try --html report.html.")
    if more and not team:
        raise click.UsageError(f"Got unexpected extra argument ({more[0]}). To choose a repository, use --repo.")
    from cli import workspace
    from cli.reporting import report_json, report_results, report_team
    from daemon.findings import results

    chosen = selection._replace(folder=None) if demo else selection
    with workspace.made_up() if demo else workspace.caught_up() as opened, opened.store.snapshot():
        found = workspace.report(opened, chosen, instructions, starter)
        so_far = results.of(opened.store, chosen, baseline)
        if team:
            so_far = report_team.added(so_far, (*team, *more), opened, found, chosen.hosts)
        summary = opened.store.note(SUMMARY)
    flags = options.repeated(selection, instructions, starter)
    if html:
        from cli.reporting import report_html

        report_html.write(html, report_html.render(found, so_far, summary, flags, demo=demo))
    if as_json:
        results_json = {**report_results.as_json(so_far), "team": report_team.as_json(so_far.team)}
        print_json({**report_json.of(found, summary), **results_json, "demo": demo})
    elif html:
        say(f"Wrote {html}. It may quote your sessions, so read it before you share it.")
        say(f"Next: open {html.absolute().as_uri()} in a browser.", bold=True)
    elif found.history.stored or team or instructions or starter or any(map(summary.get, _WHY_NOTHING)):
        from cli.reporting import report_text

        report_text.show(found, so_far, summary, flags, full=full, demo=demo)
    else:
        say(f"{workspace.nothing_found()} Here is the demo instead.\n", fg="yellow")
        click.get_current_context().invoke(report, demo=True, full=full)
