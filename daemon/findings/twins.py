"""Merging candidates that are one rule found twice. The better one keeps the evidence of both."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from rapidfuzz import fuzz, utils

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Case, Examples
from daemon.findings.decisions import ORDER
from daemon.findings.proposals import Proposal
from daemon.rulebook import cases, marks

_SHARED = 0.5
_SAME_WORDS, _SAME_TOPIC = 85, 55
_ORIGINS = ("declared", "asserted", "observed", "starter")


class _Profile:
    def __init__(self, proposal: Proposal, fired: Callable[[Case], set[str]]) -> None:
        self.proposal, self.id, self.rule = proposal, proposal.check.id, proposal.check.rule
        fires, examples = proposal.evidence.fires, self.rule.examples or Examples()
        self.fires = {(fire.step, fire.detail) for fire in fires}
        self.steps = {fire.step for fire in fires}
        self.failures = {(fire.step, fire.failure) for fire in fires if fire.failure}
        self.quotes = {(seen.session, seen.at) for seen in proposal.evidence.quotes}
        self.check = marks.check(self.rule)
        # The rules that do all that this one is known to do, and nothing that it is known not to.
        catching = set.intersection(*map(fired, examples.fires)) if examples.fires else set()
        self.done_by = catching.difference(*map(fired, examples.silent)) if len(catching) > 1 else set()
        self.green = {s.run for case in examples.silent for s in case[:-1] if s.run} if self.rule.ordering else set()


def merge(proposals: list[Proposal], wrappers: tuple[str, ...], answered: Sequence[Proposal] = ()) -> list[Proposal]:
    """`answered` are declared rules that are no rows. A twin of one is skipped for the same reason."""
    alive = sorted((p for p in proposals if p.ruling.decision != "skip"), key=_preference)
    rules = RuleSet({p.check.id: p.check.rule for p in (*alive, *answered)}, wrappers)

    @cache
    def starts(command: str) -> set[str]:
        return {pattern for facts in rules.call(command).facts for pattern in facts.starts}

    merged = {p.check.id: p for p in proposals}
    winners: list[_Profile] = []
    profiles = [_Profile(p, lambda case: set(cases.fired(rules, case))) for p in (*answered, *alive)]
    for profile in profiles[len(answered) :]:
        earlier = profiles[: len(answered)] if profile.proposal.origin != "declared" else []
        if twin := next((twin for twin in earlier if _are_twins(twin, profile, starts)), None):
            merged[profile.id] = profile.proposal._replace(ruling=twin.proposal.ruling)
        elif winner := next((winner for winner in winners if _are_twins(winner, profile, starts)), None):
            merged[winner.id] = _absorb(merged[winner.id], profile.proposal)
            merged[profile.id] = profile.proposal.skipped(f"{winner.id} covers it")
        else:
            winners.append(profile)
    return list(merged.values())


def _preference(proposal: Proposal) -> tuple[object, ...]:
    # The catalogue is better worded, but only a mined ordering names the project's own command.
    worded = (proposal.rule.source == "catalogue") != (proposal.check.rule.lane == "ordering")
    kind = _ORIGINS.index(proposal.origin), proposal.rule.lane == "error", not worded
    return ORDER.index(proposal.ruling.decision), *kind, proposal.rank


def _are_twins(better: _Profile, other: _Profile, starts: Callable[[str], set[str]]) -> bool:
    ours, theirs = better.proposal.rule.scope_repos, other.proposal.rule.scope_repos
    if not marks.cover(ours, theirs or {session.repo for session in other.proposal.troubled}):
        return False
    if better.check == other.check:
        return True
    if better.proposal.origin == other.proposal.origin == "declared":  # two sentences may differ on purpose
        return better.id in other.done_by and other.id in better.done_by
    if other.rule.lane == "note":
        alike = fuzz.token_sort_ratio(better.rule.statement, other.rule.statement, processor=utils.default_process)
        same_turns = len(better.quotes & other.quotes) >= max(_SHARED * len(other.quotes), 1)
        # One turn can teach two lessons.
        return alike >= _SAME_WORDS or (same_turns and (better.rule.lane != "note" or alike >= _SAME_TOPIC))
    if (first := better.rule.ordering) and (second := other.rule.ordering):
        # Any two checks that are due before a push fire together, so go by what is required.
        if first.required_command_rx and second.required_command_rx:
            return _clears(first.required_command_rx, other, starts) or _clears(
                second.required_command_rx, better, starts
            )
    elif other.quotes and other.quotes <= better.quotes and other.steps <= better.steps:
        return True  # one incident earns one rule
    elif _overlap(better.fires, other.fires) or _overlap(better.failures, other.failures):
        return better.rule.ordering is other.rule.ordering is None
    return better.id in other.done_by or other.id in better.done_by


def _clears(required: str, profile: _Profile, starts: Callable[[str], set[str]]) -> bool:
    return any(required in starts(command) for command in profile.green)


def _overlap(ours: set[tuple[int, str]], theirs: set[tuple[int, str]]) -> bool:
    return len(ours & theirs) >= max(_SHARED * len(ours | theirs), 1)


def _absorb(winner: Proposal, twin: Proposal) -> Proposal:
    sightings = {seen.step or seen.at: seen for seen in [*twin.evidence.quotes, *twin.evidence.sightings]}
    sightings |= {seen.step or seen.at: seen for seen in winner.evidence.sightings}
    evidence = replace(winner.evidence, sightings=list(sightings.values())).within(winner.evidence.sessions)
    return winner._replace(evidence=evidence, declaration=winner.declaration or twin.declaration)
