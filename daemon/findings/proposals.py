"""One row of the report: a candidate, its evidence, and the decision on it."""

from collections import Counter
from typing import NamedTuple

from daemon.engine.schema import Rule
from daemon.findings import decisions
from daemon.findings.decisions import ORDER, Ruling
from daemon.findings.evidence import Evidence
from daemon.findings.fires import FireRow
from daemon.ingest.history import DAY, SessionRow
from daemon.mining.check import Check, Declaration, Origin

MAX_EXAMPLES = 3
_KEPT_IN_A_NOTE = {"title", "statement", "scope_repos", "did", "claude_md", "source", "source_ref"}


class Blame(NamedTuple):
    """Following this sentence is what causes the failure."""

    sentence: Declaration
    corrected: str


class Proposal(NamedTuple):
    check: Check
    rule: Rule
    """As it would be filed."""
    ruling: Ruling
    evidence: Evidence
    declaration: Declaration | None = None
    """The sentence that declares it, or its twin."""
    blame: Blame | None = None

    @property
    def origin(self) -> Origin:
        return self.check.origin

    @property
    def offered(self) -> bool:
        return self.ruling.decision in ("turn_on", "note")

    @property
    def rank(self) -> tuple[int, bool, float, str]:
        weight = decisions.weight(self.check, self.evidence)
        return ORDER.index(self.ruling.decision), not self.blame, -weight, self.check.id

    @property
    def suggested_mode(self) -> str:
        # Advice reaches the model only after the call has run.
        can_pause = self.rule.lane in ("command", "edit", "ordering") and not self.resisted
        forbidden = self.rule.lane == "command" and self.origin in ("declared", "asserted")
        return "pause" if forbidden or (can_pause and self.check.weighing.harm != "wasteful") else "advise"

    @property
    def resisted(self) -> int:
        """In how many sessions the person refused what it requires, if that outweighs their asking for it."""
        sessions = len(self.evidence.resisted)
        return sessions if sessions >= max(decisions.ENOUGH_SESSIONS, 2 * len(self.evidence.objected)) else 0

    @property
    def repair(self) -> str:
        """The usual one that its own miner saw. What followed an error may be chance, unless the rule names it."""
        own = set(self.check.sightings)
        repairs = Counter(seen.repair for seen in self.evidence.sightings if seen.repair and seen in own)
        usual = min(repairs, key=lambda repair: (-repairs[repair], len(repair)), default="")
        return usual if self.check.rule.lane != "error" or usual in self.rule.statement else ""

    @property
    def troubled(self) -> list[SessionRow]:
        return self.evidence.sighted if self.check.rule.lane == "note" else self.evidence.fired

    @property
    def later(self) -> tuple[int, int]:
        """Of the sessions after those that were enough to find it, how many it fired in, and how many there were."""
        by_sightings = self.check.weighing.shown_by == "sightings" and self.origin != "declared"
        enough = self.evidence.sighted[: self.check.weighing.needs] if by_sightings else self.troubled[:1]
        after = self.evidence.sessions[self.evidence.sessions.index(enough[-1]) + 1 :] if enough else []
        return len(set(after).intersection(self.troubled)), len(after)

    @property
    def examples(self) -> list[FireRow]:
        """The costliest and newest, from different sessions where there are several."""
        sighted = {seen.session for seen in self.evidence.sightings}
        ranked = sorted(self.evidence.fires, key=lambda f: (bool(f.quote), f.bit, f.session in sighted, f.at))
        distinct = {fire.detail: place for place, fire in enumerate(ranked)}.values()
        best_of_session = {ranked[place].session: place for place in sorted(distinct)}.values()
        chosen = sorted(distinct, key=lambda place: (place in best_of_session, place), reverse=True)
        return [ranked[place] for place in chosen[:MAX_EXAMPLES]]

    def skipped(self, reason: str) -> "Proposal":
        return self._replace(ruling=Ruling("skip", reason))


def of(check: Check, evidence: Evidence) -> Proposal:
    """`evidence` is of every selected session."""
    rule, evidence = check.rule, evidence.in_repos(check.rule.scope_repos)
    if check.declaration and check.declaration.since:
        evidence = evidence.since(check.declaration.since // DAY * DAY)
    ruling = decisions.decide(check, evidence)
    if rule.source == "catalogue" and check.origin == "observed" and check.weighing.audience == "repo":
        # What is wrong in one project is the custom of another.
        rulings = {
            repo: decisions.decide(check, evidence.in_repos([repo])) for repo in {s.repo for s in evidence.fired}
        }
        ruling = min(sorted(rulings.values()), key=lambda ruling: ORDER.index(ruling.decision), default=ruling)
        repos = sorted(repo for repo, own in rulings.items() if own.decision == ruling.decision)
        rule, evidence = rule.model_copy(update={"scope_repos": tuple(repos)}), evidence.in_repos(repos)
    if ruling.decision == "note" and rule.lane != "note":
        rule = Rule(delivery="session_context", **rule.model_dump(include=_KEPT_IN_A_NOTE))
    return Proposal(check, rule, ruling, evidence, check.declaration)
