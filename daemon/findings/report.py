"""The report's rows, from the stored fires of the selected sessions."""

from collections import defaultdict
from typing import NamedTuple

from daemon.engine.schema import Rule
from daemon.findings import decisions, fires
from daemon.findings.decisions import Evidence, Ruling
from daemon.findings.fires import FireRow
from daemon.ingest.history import History, SessionRow
from daemon.mining import catalogue
from daemon.mining.check import Check
from store.database import Store

MAX_NOTES = 5
MAX_EXAMPLES = 3
_ORDER = ("turn_on", "note", "skip")


class Proposal(NamedTuple):
    check: Check
    rule: Rule
    """As it would be filed."""
    ruling: Ruling
    evidence: Evidence
    origin: str = "observed"

    @property
    def suggested_mode(self) -> str:
        # Advice reaches the model only after the call has run.
        can_pause = self.rule.lane in ("command", "edit", "ordering")
        return "pause" if can_pause and self.check.weighing.harm != "wasteful" else "advise"

    @property
    def later(self) -> tuple[int, int]:
        """Of the sessions after the first sighting, how many it fired in, and how many there were."""
        fired = self.evidence.fired
        return len(fired) - 1, len(self.evidence.sessions) - self.evidence.sessions.index(fired[0]) - 1

    @property
    def examples(self) -> list[FireRow]:
        """The costliest and newest, from different sessions where there are several."""
        ranked = sorted(self.evidence.fires, key=lambda f: (bool(f.quote), f.bit, f.at), reverse=True)
        distinct = list({fire.detail: fire for fire in reversed(ranked)}.values())
        distinct.sort(key=ranked.index)
        first_of_session = {fire.session: fire for fire in reversed(distinct)}
        distinct.sort(key=lambda fire: first_of_session[fire.session] is not fire)
        return distinct[:MAX_EXAMPLES]


class Report(NamedTuple):
    history: History
    proposals: list[Proposal]
    """Every decision, the most valuable first."""

    @property
    def offered(self) -> list[Proposal]:
        return [proposal for proposal in self.proposals if proposal.ruling.decision != "skip"]


def build(store: Store, history: History) -> Report:
    sessions = history.sessions[::-1]
    by_rule: dict[str, list[FireRow]] = defaultdict(list)
    for fire in fires.in_sessions(store, (session.key for session in sessions)):
        by_rule[fire.rule].append(fire)
    proposals = [
        _propose(catalogue.check(id), Evidence(sessions, found, fires.kept_in(store, id)))
        for id, found in by_rule.items()
    ]
    proposals.sort(key=lambda p: (_ORDER.index(p.ruling.decision), -decisions.weight(p.check, p.evidence), p.check.id))
    notes = [index for index, proposal in enumerate(proposals) if proposal.ruling.decision == "note"]
    for index in notes[MAX_NOTES:]:
        proposals[index] = proposals[index]._replace(ruling=Ruling("skip", "there are enough notes"))
    return Report(history, proposals)


def _propose(check: Check, evidence: Evidence) -> Proposal:
    rule, evidence = check.rule, _within(evidence, evidence.sessions)
    ruling = decisions.decide(check, evidence)
    if check.weighing.audience == "repo":  # what is wrong in one project is the custom of another
        parts = {session.repo: None for session in evidence.fired}
        rulings = {repo: decisions.decide(check, _in_repos(evidence, [repo])) for repo in parts}
        ruling = min(rulings.values(), key=lambda ruling: _ORDER.index(ruling.decision))
        repos = sorted(repo for repo, own in rulings.items() if own.decision == ruling.decision)
        rule, evidence = rule.model_copy(update={"scope_repos": tuple(repos)}), _in_repos(evidence, repos)
    if ruling.decision == "note":
        kept = rule.model_dump(include={"title", "statement", "scope_repos", "did", "source", "source_ref"})
        rule = Rule(delivery="session_context", **kept)
    return Proposal(check, rule, ruling, evidence)


def _in_repos(evidence: Evidence, repos: list[str]) -> Evidence:
    return _within(evidence, [session for session in evidence.sessions if session.repo in repos])


def _within(evidence: Evidence, sessions: list[SessionRow]) -> Evidence:
    keys = {session.key for session in sessions}
    return Evidence(sessions, [fire for fire in evidence.fires if fire.session in keys], evidence.kept & keys)
