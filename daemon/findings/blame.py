"""When following an instruction is what causes a failure."""

from collections import Counter

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import CaseStep
from daemon.findings.proposals import Blame, Proposal
from daemon.mining.check import Declaration
from daemon.rulebook import cases


def assign(proposals: list[Proposal], sentences: list[Declaration], wrappers: tuple[str, ...]) -> list[Proposal]:
    """Such a sentence is offered for correcting, and never for enforcing."""
    if not sentences:
        return proposals
    proposals = [p._replace(blame=_blame(p, sentences)) if p.offered else p for p in proposals]
    repairs = {_usual(p)[1] for p in proposals if p.blame}
    if not repairs:
        return proposals
    blamed = {p.blame.sentence for p in proposals if p.blame}
    rules = RuleSet({p.check.id: p.check.rule for p in proposals if p.check.declaration in blamed}, wrappers)
    causes = {id for repair in repairs for id in cases.fired(rules, [CaseStep(run=repair)])}
    return [p.skipped("following it is what fails") if p.check.id in causes else p for p in proposals]


def _usual(proposal: Proposal) -> tuple[str, str]:
    """The most frequent failing command, and its repair."""
    pairs = Counter((seen.detail, seen.repair) for seen in proposal.evidence.sightings if seen.repair)
    return pairs.most_common(1)[0][0] if pairs else ("", "")


def _blame(proposal: Proposal, sentences: list[Declaration]) -> Blame | None:
    from daemon.mining import declared

    failed, repair = _usual(proposal)
    if not repair:
        return None
    repos, last = {session.repo for session in proposal.evidence.sighted}, proposal.evidence.sightings[-1].at
    in_force = [each for each in sentences if each.repo in (None, *repos) and (each.since or 0) <= last]
    found = declared.blamed(in_force, failed, repair)
    return Blame(*found) if found else None
