"""Filing in a repository's book: each rule is made fit to share, and written to `.rules/`."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from cli.exporting import export_items, export_to
from cli.rulebook.names import Names
from cli.text import note, one_line
from cli.workspace import Workspace
from daemon.findings import hits
from daemon.findings.exports import items, private, rulefiles, trees
from daemon.findings.exports.bodies import PrivateError
from daemon.findings.exports.items import Item
from daemon.findings.exports.trees import Folder, UnwritableError, Write
from daemon.findings.proposals import Proposal
from daemon.ingest.history import Selection
from daemon.rulebook import marks, repobook, repofiles
from daemon.rulebook.book import is_to_do
from daemon.rulebook.drafts import Draft
from daemon.rulebook.filing import Desk, Filing
from store.errors import RulesError


class RepoBook:
    def __init__(self, opened: Workspace, names: Names, selection: Selection, quotes: bool) -> None:
        self.opened, self._names, self._quotes = opened, names, quotes
        top = export_to.checkout(opened.store, selection).top
        self.tree, self.repo = Folder(Path(top)), repobook.name_of(opened.store, opened.sync.settings, top)

    def desk(self, pending: list[Draft]) -> Desk:
        return _RepoDesk(self, pending)

    def fit(self, rows: list[Proposal]) -> list[Proposal]:
        """The rows that belong in this book. The others are named."""
        reasons = [self._why_not(self._names.draft_of(row)) for row in rows]
        for row, why in zip(rows, reasons, strict=True):
            if why:
                note(f'Left out: {row.check.id} "{one_line(row.rule.title)}", since {why}.')
        return [row for row, why in zip(rows, reasons, strict=True) if not why]

    def _why_not(self, draft: Draft) -> str:
        try:
            return "it is about you or this machine" if self.item(draft).place == "memory" else ""
        except PrivateError as error:
            return str(error)

    def item(self, draft: Draft) -> Item:
        names, rule, quotes = self._names, draft.rule, self._quotes
        if is_to_do(rule):
            raise PrivateError("it is for you to do, and no rule for an agent")
        if not marks.meet(rule.scope_repos, [self.repo]):
            raise PrivateError(f"it is for {', '.join(rule.scope_repos)}, and this is {self.repo}")
        if filed := next((entry for entry in names.entries.values() if entry.rule is rule), None):
            return export_items.of_id(self.opened, names, filed.id, quotes=quotes)
        rule = rule.model_copy(update={"mode": draft.suggested_mode})
        if draft.candidate and (row := names.proposal(draft.candidate)):
            return items.of_row(self.opened.store, row, quotes=quotes, instead=rule)
        said = [quote.text for quote in draft.quotes]
        return items.of(marks.content(rule)[:8], rule, draft.origin, said, "", quotes=quotes)


class _RepoDesk(Desk):
    """It writes the files, and they are then filed like any that arrive."""

    def __init__(self, book: RepoBook, pending: list[Draft]) -> None:
        self._book, self._writes, shared = book, list[Write](), []
        for draft in pending:
            try:
                item = book.item(draft)
                path = rulefiles.path_of(item, book.tree, taken=[write.path for write in self._writes])
                self._writes.append(trees.planned(book.tree, path, "", partial(rulefiles.content, item)))
            except (PrivateError, UnwritableError) as error:
                problem = (
                    f'"{one_line(private.line(draft.rule.title))}" cannot go in {repofiles.FOLDER}/, since {error}.'
                )
                raise RulesError(problem, "Nothing was filed. Change that, or use your personal book.") from error
            shared.append(repofiles.as_filed(item.rule, book.repo, path))
        super().__init__(book.opened.store, book.opened.sync.settings.wrappers, shared, hits.of)

    def plan(self, places: Iterable[int] | None = None) -> list[Filing]:
        chosen = list(range(len(self._writes)) if places is None else places)
        changes = (self._writes[place].new != self._writes[place].old for place in chosen)
        return [
            replace(filing, outcome="filed") if filing.outcome == "unchanged" and changed else filing
            for filing, changed in zip(super().plan(chosen), changes, strict=True)
        ]

    def file(self, places: Iterable[int] | None = None) -> list[Filing]:
        chosen, opened = list(range(len(self._writes)) if places is None else places), self._book.opened
        filings = self.plan(chosen)
        for place, filing in zip(chosen, filings, strict=True):
            if filing.outcome == "filed":
                export_to.write(self._book.tree, self._writes[place])
        with opened.store.lock():
            repobook.refresh(opened.store, opened.sync.settings, str(self._book.tree.top))
        return filings
