"""`rules propose`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli import confirm, options
from cli.text import count, print_json, say

if TYPE_CHECKING:
    from cli.rulebook.names import Names
    from daemon.ingest.history import Selection
    from daemon.rulebook.drafts import Draft
    from daemon.rulebook.filing import Filing

_IDS_IN_A_HINT = 7
_NOTHING_YET = "Nothing was filed. Next: `rules report --all` looks through all your history."


@click.command(epilog="Example: rules propose 7f3a my-rule.toml")
@click.argument("wanted", metavar="[ID|FILE]...", nargs=-1)
@click.option(
    "--rulebook",
    type=click.Choice(["personal", "repo"], case_sensitive=False),
    default="personal",
    help="Your own book, or this repository's .rules/ folder, which teammates get once you commit it.",
)
@click.option("--quotes", is_flag=True, help="With --rulebook repo, allow your own words and real commands.")
@options.selection
@options.instructions
@options.starter
@confirm.options
@options.as_json
def propose(
    wanted: tuple[str, ...],
    rulebook: str,
    quotes: bool,
    selection: "Selection",
    instructions: tuple[Path, ...],
    starter: bool,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Check rules, and file them as proposed. None is turned on.

    Give ids from the report, or JSON or TOML files. With neither, walk through the report's rows and answer yes, no,
    edit or later; --yes then files each row, except the declared rules that were never broken.
    """
    from cli import workspace
    from cli.rulebook import repo_book, rule_text, walk
    from cli.rulebook.names import Names
    from daemon.findings import hits, summary
    from daemon.hook import calling
    from daemon.rulebook.filing import Desk

    with workspace.caught_up() as opened:
        names, wrappers = Names(opened, selection, instructions, starter), opened.sync.settings.wrappers
        shared = repo_book.RepoBook(opened, names, selection, quotes) if rulebook == "repo" else None
        new_desk = shared.desk if shared else partial(Desk, opened.store, wrappers, replay=hits.of)
        rows, unbroken = ([], []) if wanted else walk.waiting(names)
        if shared:
            rows, unbroken = shared.fit(rows), shared.fit(unbroken)
        try:
            if not (wanted or dry_run or yes or as_json):
                filings = walk.Walk(opened.store, new_desk, names).run(rows, unbroken)
            else:
                chosen = [draft for name in wanted for draft in _drafts(names, name)]
                desk = new_desk([*chosen, *map(names.draft_of, rows)])
                filings = desk.plan()
                for filing in () if as_json else filings:
                    rule_text.show_filing(filing)
                if (new := sum(filing.outcome == "filed" for filing in filings)) and not dry_run:
                    confirm.ask(f"File {count(new, 'rule')} as proposed?", yes)
                    filings = desk.file()
        finally:
            summary.recount(opened.store)
            calling.say_changed(opened.store.path)
    if as_json:
        print_json({"dry_run": dry_run, "rules": [rule_text.filing_as_json(filing) for filing in filings]})
    else:
        say(_last_line(filings, dry_run) if names.entries or filings or rows else _NOTHING_YET, bold=True)
    if any(filing.outcome == "failed" for filing in filings):
        click.get_current_context().exit(1)


def _drafts(names: "Names", name: str) -> "list[Draft]":
    from daemon.mining import lookup
    from daemon.rulebook.drafts import Draft

    if lookup.is_file(name):
        return names.drafts_in(Path(name))
    id = names.id(name, or_file=True)
    draft = names.draft(id) if id in names.checks else None
    if draft and id not in names.entries:
        return [draft]
    # The id is both a filed rule's and its candidate's. Only a candidate that has changed since is filed again.
    answer = names.standing.of(id, draft.rule) if draft else names.entries[id]
    return [Draft(answer.rule)] if answer else [draft] if draft else []


def _last_line(filings: "list[Filing]", dry_run: bool) -> str:
    new = [filing.entry for filing in filings if filing.outcome == "filed"]
    if any(filing.outcome == "failed" for filing in filings):
        done = f"{'This would file' if dry_run else 'Filed'} {count(len(new), 'rule')}."
        return f"{done} Next: fix the rule or the example that failed, and propose it again."
    if not new:
        return "Nothing was filed. Next: `rules list` shows your rulebook."
    if dry_run:
        return f"This would file {count(len(new), 'rule')}. Next: run it again without --dry-run."
    commands = []
    for mode in dict.fromkeys(entry.suggested_mode for entry in new):
        ids = " ".join(entry.id for entry in new if entry.suggested_mode == mode)
        commands.append(f"`rules activate {ids}{'' if mode == 'advise' else f' --mode {mode}'}`")
    next_step = " and ".join(commands) if len(new) <= _IDS_IN_A_HINT else "`rules list`, then `rules activate ID`"
    if new[0].book == "repo":
        next_step = f"commit .rules/ to share it, and for yourself {next_step}"
    return f"Filed {count(len(new), 'rule')} as proposed, and turned nothing on. Next: {next_step}."
