"""When following an instruction is what causes a failure."""

from collections import Counter

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import CaseStep
from daemon.findings.proposals import Blame, Proposal
from daemon.mining.check import Declaration, Prescription
from daemon.mining.instructions import corrections
from daemon.rulebook import cases

_TRIED = 10


def assign(proposals: list[Proposal], given: list[Prescription], wrappers: tuple[str, ...]) -> list[Proposal]:
    """Such a sentence is offered for correcting, and never for enforcing."""
    if not given:
        return proposals
    proposals = [p._replace(blame=_blame(p, given)) if p.offered else p for p in proposals]
    repairs = {repair for p in proposals if p.blame for (_, repair), _ in _usual(p)[:1]}
    if not repairs:
        return proposals
    blamed = [p.blame.sentence for p in proposals if p.blame]
    rules = RuleSet({p.check.id: p.check.rule for p in proposals if _quotes(p.check.declaration, blamed)}, wrappers)
    causes = {id for repair in repairs for id in cases.fired(rules, [CaseStep(run=repair)])}
    return [p.skipped("following it is what fails") if p.check.id in causes else p for p in proposals]


def _quotes(declared: Declaration | None, sentences: list[Declaration]) -> bool:
    return declared is not None and any(
        (declared.repo, declared.path) == (each.repo, each.path) and each.text in declared.text for each in sentences
    )


def _usual(proposal: Proposal) -> list[tuple[tuple[str, str], int]]:
    """The most frequent failing commands, each with its repair and how often the two were seen."""
    return Counter((seen.detail, seen.repair) for seen in proposal.evidence.sightings if seen.repair).most_common(
        _TRIED
    )


def _blame(proposal: Proposal, given: list[Prescription]) -> Blame | None:
    """The sentence behind the usual failure, or behind half of them where the agent varied the command."""
    if not (usual := _usual(proposal)):
        return None
    repos, last = {session.repo for session in proposal.evidence.sighted}, proposal.evidence.sightings[-1].at
    in_force = [each for each in given if each.sentence.repo in (None, *repos) and (each.sentence.since or 0) <= last]
    found = [(Blame(*blame), times) for pair, times in usual if (blame := corrections.of(in_force, *pair))]
    explained = sum(times for blame, times in found if blame.sentence == found[0][0].sentence)
    is_usual = found and found[0][1] == usual[0][1] > 1
    return found[0][0] if is_usual or 2 * explained >= sum(times for _, times in usual) else None
