"""The report as data, from what mining and replay have stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from daemon.engine.schema import MAX_TITLE
from daemon.findings import blame, coverage, fires, habits, proposals, twins
from daemon.findings.evidence import Evidence
from daemon.findings.fires import Fires
from daemon.findings.probes import Probe
from daemon.findings.proposals import Proposal
from daemon.findings.timeline import Timeline
from daemon.ingest.history import History, SessionRow
from daemon.lessons import readings
from daemon.lessons.readings import Reading
from daemon.lessons.source import READER, for_sentences
from daemon.mining import candidates
from daemon.mining.candidates import Mined
from daemon.mining.check import Check, Declaration, Weighing
from daemon.rulebook import book, standing
from daemon.rulebook.book import Entry
from store.database import Store

MAX_NOTES = 5
MAX_RULES = 20  # for one repository; the rest come up as these are answered
_OFTEN = 0.3
_ANSWERED = {"proposed": "it is already proposed", "active": "it is already on"}


class InUse(NamedTuple):
    entry: Entry
    evidence: Evidence


@dataclass
class Report:
    history: History
    proposals: list[Proposal]
    """Every decision, the most valuable first."""
    uncompiled: list[Declaration]
    unreadable: list[str]
    active: list[InUse]
    _mined: Mined
    _read: list[Reading]

    @property
    def offered(self) -> list[Proposal]:
        return [proposal for proposal in self.proposals if proposal.offered]

    def decided(self, decision: str) -> list[Proposal]:
        return [proposal for proposal in self.proposals if proposal.ruling.decision == decision]

    @property
    def skipped(self) -> list[Proposal]:
        """Less those that are on, which have a section of their own."""
        return [proposal for proposal in self.decided("skip") if proposal.ruling.reason != _ANSWERED["active"]]

    @cached_property
    def _selected(self) -> dict[int, SessionRow]:
        return {session.key: session for session in self.history.sessions}

    @cached_property
    def coverage(self) -> coverage.Coverage:
        standing = [p for p in self.proposals if p.offered or p.ruling.reason in _ANSWERED.values()]
        rules = [(p.check.id, p.rule, p.evidence) for p in standing]
        return coverage.of(self._read, [*rules, *((entry.id, entry.rule, seen) for entry, seen in self.active)])

    @property
    def workflows(self) -> list[habits.Workflow]:
        return habits.workflows(self._mined.habits, self._selected)

    @property
    def requests(self) -> list[habits.Request]:
        return habits.requests(self._mined.habits, self._selected)

    @property
    def block_candidates(self) -> list[tuple[Proposal, int]]:
        """Commands often followed by an undo or by the person's objection, and in how many sessions."""
        found = []
        for proposal in (p for p in self.offered if p.rule.lane == "command"):
            evidence = proposal.evidence
            regretted = {fire.session for fire in evidence.fires if fire.undo} | {s.key for s in evidence.objected}
            regretted &= {session.key for session in evidence.fired}
            if len(regretted) >= max(_OFTEN * len(evidence.fired), 2) and proposal.suggested_mode == "pause":
                found.append((proposal, len(regretted)))
        return found


def build(store: Store, history: History, extra: Mined | None = None, wrappers: tuple[str, ...] = ()) -> Report:
    """`extra` is for this run only."""
    extra = extra + Mined(for_sentences(store, extra.left)) if extra else Mined()
    mined = candidates.everything(store) + extra
    probes = [Probe.of(check.rule, check.weighing) for check in extra.checks if check.rule.lane != "note"]
    found = fires.in_sessions(store, history.sessions, probes, wrappers)
    sessions = Timeline(reversed(history.sessions))
    repos = {None, history.repo, *(session.repo for session in sessions)}
    shaped = {(each.repo, each.text) for check in mined.checks if check.name == READER and (each := check.declaration)}
    uncompiled = [each for each in mined.left if each.repo in repos and (each.repo, each.text) not in shaped]
    entries = book.entries(store).values()
    answered = list(_without_their_files(entries, mined.checks, sessions, found))
    rows = twins.merge(list(_weigh(mined.checks, sessions, found, repos)), wrappers, answered)
    rows = blame.assign(rows, mined.prescribed, wrappers)
    answers = standing.load(store)
    rows = _few([_unless_answered(proposal, answers) for proposal in rows])
    active = [
        InUse(entry, evidence)
        for entry in entries
        if entry.state == "active"
        and (evidence := _evidence(Probe.of(entry.rule), sessions, found).in_repos(entry.rule.scope_repos)).sessions
    ]
    unreadable = [problem for repo, problem in mined.unreadable if repo in repos]
    return Report(history, _titled(rows), uncompiled, unreadable, active, mined, readings.latest(store, sessions))


def _evidence(probe: Probe, sessions: Timeline, found: Fires, check: Check | None = None) -> Evidence:
    key = probe.key
    return Evidence(
        sessions, found.rows[key], found.kept[key], found.resisted[key], list(check.sightings) if check else []
    )


def _weigh(checks: list[Check], sessions: Timeline, found: Fires, repos: set[str | None]) -> Iterator[Proposal]:
    """For each candidate, the first of its shapes that earns the best decision."""
    shapes: dict[str, list[Proposal]] = defaultdict(list)
    for check in (check for check in checks if not book.is_to_do(check.rule)):  # the sweep lists those
        evidence = _evidence(Probe.of(check.rule, check.weighing), sessions, found, check)
        if check.declaration:
            relevant = check.declaration.repo in repos
        elif check.sightings:
            relevant = any(seen.session in sessions.places for seen in check.sightings)
        else:
            relevant = bool(evidence.fires) or check.origin == "starter"
        if relevant and not any(shape.ruling.decision == "turn_on" for shape in shapes[check.id]):
            shapes[check.id].append(proposals.of(check, evidence))
    return (min(each, key=lambda proposal: proposal.rank[0]) for each in shapes.values() if each)


def _without_their_files(
    entries: Iterable[Entry], checks: list[Check], sessions: Timeline, found: Fires
) -> Iterator[Proposal]:
    """Declared rules that were answered and are no candidates now, such as those of an earlier `--instructions`."""
    present = {check.id for check in checks}
    for entry in entries:
        if (
            entry.origin == "declared"
            and entry.state != "superseded"
            and not (entry.erased or entry.candidate in present)
        ):
            check = Check(entry.id, "declared", entry.rule, Weighing(harm="wasteful", audience="repo"), "declared")
            row = proposals.of(check, _evidence(Probe.of(entry.rule), sessions, found))
            yield row.skipped(_ANSWERED.get(entry.state, "you have answered it"))


def _unless_answered(proposal: Proposal, answers: standing.Standing) -> Proposal:
    if proposal.ruling.decision != "skip" and (entry := answers.of(proposal.check.id, proposal.rule)):
        return proposal.skipped(_ANSWERED.get(entry.state, "you have answered it"))
    if proposal.offered and (entry := answers.in_books_of({row.repo for row in proposal.troubled}, proposal.rule)):
        return proposal.skipped(_ANSWERED[entry.state])
    return proposal


def _few(rows: list[Proposal]) -> list[Proposal]:
    notes, kept = 0, []
    rules = Counter[str]()
    for proposal in sorted(rows, key=lambda proposal: proposal.rank):
        if proposal.ruling.decision == "note" and (notes := notes + 1) > MAX_NOTES:
            proposal = proposal.skipped("there are enough notes")
        elif proposal.ruling.decision == "turn_on" and (repos := {row.repo for row in proposal.troubled}):
            if all(rules[repo] >= MAX_RULES for repo in repos):
                proposal = proposal.skipped(f"{MAX_RULES} better rules come first")
            rules.update(repos)
        kept.append(proposal)
    return sorted(kept, key=lambda proposal: proposal.rank)


def _titled(rows: list[Proposal]) -> list[Proposal]:
    """Scripts tell rows apart by their titles."""
    seen: set[str] = set()
    for place, proposal in enumerate(rows):  # best first, so a suffix falls on a skipped twin
        if (title := proposal.rule.title) in seen:
            suffix = f" ({proposal.check.id})"
            title = title[: MAX_TITLE - len(suffix)] + suffix
            rows[place] = proposal._replace(rule=proposal.rule.model_copy(update={"title": title}))
        seen.add(title)
    return rows
