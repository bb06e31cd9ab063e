"""The report's sections that need readings: what worked, what went wrong, and how much of that the rules cover."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from daemon.engine.schema import Rule
from daemon.findings.evidence import Evidence
from daemon.lessons import friction, wording
from daemon.lessons.friction import Cluster, Remark
from daemon.lessons.readings import Reading

_ABOUT = 0.3


class Coverage(NamedTuple):
    outcomes: dict[str, int]
    """Of the sessions with a facet."""
    worked: list[Cluster]
    wrong: list[Cluster]
    left: list[Cluster]
    """The friction that no rule is about."""
    covered_by: dict[str, int]
    """How much friction each rule is about, by its id."""

    @property
    def known(self) -> int:
        return sum(len(cluster.remarks) for cluster in self.wrong)

    @property
    def covered(self) -> int:
        return sum(self.covered_by.values())


def of(read: list[Reading], rules: Iterable[tuple[str, Rule, Evidence]]) -> Coverage:
    """`rules` are those offered, proposed or on."""
    rules, wrong = list(rules), friction.clusters(read)
    left, covered_by = [], Counter[str]()
    for cluster in wrong:
        ids = [next((id for id, rule, seen in rules if _is_about(r, rule, seen)), None) for r in cluster.remarks]
        covered_by.update(filter(None, ids))
        if remarks := [remark for remark, id in zip(cluster.remarks, ids, strict=True) if not id]:
            left.append(cluster._replace(remarks=remarks))
    left.sort(key=lambda cluster: -len(cluster.sessions))
    outcomes = Counter(str(reading.facet.outcome) for reading in read)
    return Coverage(dict(outcomes.most_common()), friction.successes(read), wrong, left, dict(covered_by))


def _is_about(remark: Remark, rule: Rule, evidence: Evidence) -> bool:
    """It rests on the very turn that shows the friction, or it came up in that session and says the same."""
    session, turn = remark.reading.session, remark.reading.turns.get(remark.turn or 0)
    if turn and any((seen.session, seen.at) == (session.key, turn.at) for seen in evidence.quotes):
        return True
    came_up = session in evidence.fired or session in evidence.sighted
    return came_up and wording.share(remark.text, f"{rule.title} {rule.statement} {rule.did or ''}") >= _ABOUT
