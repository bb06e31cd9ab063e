"""What an id on the command line stands for: a filed rule, a candidate or a built-in check."""

from functools import cached_property
from pathlib import Path

from cli import options, workspace
from cli.workspace import Workspace
from daemon.engine.schema import Rule
from daemon.findings.proposals import Proposal
from daemon.findings.report import Report
from daemon.ingest import history
from daemon.ingest.history import Selection
from daemon.mining import lookup
from daemon.mining.check import Check
from daemon.rulebook import book, citations, drafts, files, marks, standing
from daemon.rulebook.drafts import Draft, Quote

_MAX_QUOTES = 3


class Names:
    def __init__(
        self, opened: Workspace, selection: Selection, instructions: tuple[Path, ...] = (), starter: bool = False
    ) -> None:
        self._opened, self._selection, self._extras = opened, selection, (instructions, starter)
        self.flags = options.repeated(selection, instructions, starter)
        """What another command needs to know the same ids."""
        self._reports: dict[Selection, Report] = {}
        self.entries = book.entries(opened.store)

    def report(self, selection: Selection | None = None) -> Report:
        selection = selection or self._selection
        if selection not in self._reports:
            extras = self._extras if selection == self._selection else ((), False)
            self._reports[selection] = workspace.report(self._opened, selection, *extras)
        return self._reports[selection]

    @cached_property
    def checks(self) -> dict[str, Check]:
        given = {p.check.id: p.check for p in self.report().proposals} if any(self._extras) else {}
        return lookup.checks(self._opened.store) | given

    @cached_property
    def standing(self) -> standing.Standing:
        return standing.load(self._opened.store)

    @cached_property
    def _rows(self) -> dict[int, history.SessionRow]:
        return {row.key: row for row in history.everything(self._opened.store)}

    def id(self, name: str, *, or_file: bool = False) -> str:
        return lookup.one(name, {**self.entries, **self.checks}, or_file=or_file)

    def proposal(self, id: str) -> Proposal | None:
        """The id may be from a report that looked further than this command was told to."""
        skipped = None
        for selection in (self._selection, self._selection._replace(days=None), Selection(days=None)):
            found = next((p for p in self.report(selection).proposals if p.check.id == id), None)
            if found and found.ruling.decision != "skip":
                return found
            skipped = skipped or found
        return skipped

    def rule(self, id: str) -> Rule:
        """With all its examples."""
        if id in self.entries:
            return citations.with_examples(self.entries[id], citations.everything(self._opened.store))
        check = self.checks[id]
        if check.rule.source == "catalogue" or not (proposal := self.proposal(id)):
            return check.rule
        return proposal.rule

    def draft(self, id: str) -> Draft:
        proposal = self.proposal(id)
        return self.draft_of(proposal) if proposal else self._mined(self.checks[id], self.checks[id].rule)

    def draft_of(self, proposal: Proposal) -> Draft:
        draft = self._mined(proposal.check, self._widened(proposal.check.id, proposal.rule))
        complaints = self._quotes([(fire.quote, fire.quoted_at, fire.session) for fire in proposal.evidence.fires])
        return draft._replace(
            origin=proposal.origin,
            suggested_mode="pause" if proposal.suggested_mode == "pause" else "advise",
            quotes=(draft.quotes + complaints)[:_MAX_QUOTES],
        )

    def drafts_in(self, path: Path) -> list[Draft]:
        """A mined rule that was saved to a file still holds the text of its sessions."""
        mined = {marks.of(check.rule): check for check in self.checks.values() if check.sightings}
        found = []
        for rule in files.load_some(path):
            draft = drafts.written(rule)
            if check := mined.get(marks.of(rule)):
                draft = self._mined(check, rule)._replace(suggested_mode=draft.suggested_mode)
            found.append(draft)
        return found

    def _mined(self, check: Check, rule: Rule) -> Draft:
        quotes = self._quotes([(seen.quote, seen.at, seen.session) for seen in check.sightings])
        sessions = dict.fromkeys(seen.session for seen in check.sightings if seen.session in self._rows)
        sources = tuple(citations.source(self._rows[session]) for session in sessions)
        return Draft(rule, check.origin, check.id, quotes=quotes, drawn_from=sources)

    def _quotes(self, said: list[tuple[str, int, int]]) -> tuple[Quote, ...]:
        """The newest, each once."""
        latest = {text: (at, session) for text, at, session in sorted(said) if text and session in self._rows}
        quotes = [Quote(text, at, citations.source(self._rows[session])) for text, (at, session) in latest.items()]
        return tuple(sorted(quotes, key=lambda quote: -quote.at)[:_MAX_QUOTES])

    def _widened(self, id: str, rule: Rule) -> Rule:
        """A candidate that is filed from another repository's report adds that repository, and loses none."""
        earlier = [entry.rule for entry in self.entries.values() if entry.candidate == id and entry.in_play]
        if not rule.scope_repos or not all(each.scope_repos for each in earlier):
            return rule
        repos = {repo for each in (rule, *earlier) for repo in each.scope_repos}
        return rule.model_copy(update={"scope_repos": tuple(sorted(repos))})
