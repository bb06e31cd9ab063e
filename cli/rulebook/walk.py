"""Walking through the report's rows on a terminal. Each answer is saved at once, so leaving loses none."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import click
import tomli_w

from cli import confirm, workspace
from cli.reporting import report_rows, report_text
from cli.rulebook import rule_text
from cli.rulebook.names import Names
from cli.text import count, one_line, say
from daemon.findings.proposals import Proposal
from daemon.rulebook import files, switching
from daemon.rulebook.drafts import Draft
from daemon.rulebook.filing import Desk, Filing
from store.database import Store
from store.errors import RulesError

_ANSWERS = ("yes", "no", "edit", "later", "quit")


def waiting(names: Names) -> tuple[list[Proposal], list[Proposal]]:
    """The rows that have had no answer: those worth turning on, and those declared but not broken."""
    return report_text.in_order(names.report().offered), names.report().decided("declared_unbroken")


def _answer(typed: str) -> str:
    if found := [answer for answer in _ANSWERS if answer.startswith(typed.strip().lower() or "later")]:
        return found[0]
    raise click.BadParameter("answer y, n, e, l or q.")


class Walk:
    def __init__(self, store: Store, desk: Callable[[list[Draft]], Desk], names: Names) -> None:
        self._store, self._desk, self._names = store, desk, names
        self._filed: list[Filing] = []

    def run(self, rows: list[Proposal], unbroken: list[Proposal]) -> list[Filing]:
        if not (rows or unbroken):
            history = self._names.report().history
            nothing = f"No rule is waiting for an answer {workspace.scope(history)}."
            say(nothing if history.sessions else workspace.why_empty(history))
            return []
        confirm.need_terminal()
        drafts = [self._names.draft_of(proposal) for proposal in rows]
        desk = self._desk(drafts)
        if rows:
            say(
                f"{count(len(rows), 'rule')} to look at. Yes files one, and turns nothing on. No dismisses it for good."
            )
        for place, proposal in enumerate(rows):
            report_rows.show(place + 1, proposal, flags=self._names.flags)
            if not self._settle(desk, place, drafts[place]):
                return self._filed
        if unbroken:
            self._in_bulk(unbroken)
        return self._filed

    def _settle(self, desk: Desk, place: int, offered: Draft) -> bool:
        """False if the person quits."""
        text = tomli_w.dumps(offered.rule.body(), multiline_strings=True)
        filing: Filing | None = desk.plan([place])[0]
        while True:
            if filing:
                rule_text.show_filing(filing, heading=False)
            answer = click.prompt("File it? (y)es, (n)o, (e)dit, (l)ater, (q)uit", "later", value_proc=_answer)
            if answer == "edit":
                try:
                    text = click.edit(text, extension=".toml", require_save=False) or ""
                    desk, place = self._desk([_edited(offered, text)]), 0
                    filing = desk.plan()[0]
                    say(f"{one_line(filing.entry.rule.title)}: {one_line(filing.entry.rule.statement, 400)}", bold=True)
                except (RulesError, click.ClickException) as error:
                    say(error.problem if isinstance(error, RulesError) else error.message, fg="red")
                    filing = None
            elif answer == "yes" and (filing is None or filing.outcome == "failed"):
                say("It cannot be filed as it is. Answer e to edit it: your changes are kept.", fg="red")
            else:
                break
        if answer == "yes":
            self._file(desk, [place])
        elif answer == "no":
            switching.retire(self._store, [], [offered])
            say("Dismissed. It will not be offered again.")
        return bool(answer != "quit")

    def _file(self, desk: Desk, places: list[int] | None = None) -> None:
        for filing in desk.file(places):
            if filing.outcome == "filed":
                self._filed.append(filing)
                say(f"Filed {rule_text.named(filing.entry)}.", fg="green")
                if places is None:
                    rule_text.show_conflicts(filing)
            else:
                rule_text.show_filing(filing)

    def _in_bulk(self, unbroken: list[Proposal]) -> None:
        say(f"\nYour instruction files declare {count(len(unbroken), 'more rule')}, rarely or never broken:", bold=True)
        for proposal in unbroken:
            say(f"    {proposal.check.id}  {one_line(proposal.rule.title)}")
        if click.confirm("File these too?", default=False):
            self._file(self._desk([self._names.draft_of(proposal) for proposal in unbroken]))


def _edited(offered: Draft, text: str) -> Draft:
    with tempfile.TemporaryDirectory(prefix="rules-") as folder:
        path = Path(folder, "rule.toml")
        path.write_text(text, encoding="utf-8")
        try:
            rules = files.load(path)
        except RulesError as error:
            raise RulesError(error.problem.replace(str(path), "Your edit"), error.remedy) from error
    if len(rules) != 1:
        raise RulesError("Your edit must hold exactly one rule.", "Put more rules in a file, and propose that.")
    return offered._replace(rule=rules[0])
