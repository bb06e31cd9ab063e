"""Clustering what readers noted about different sessions."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from daemon.ingest.history import SessionRow
from daemon.lessons import wording
from daemon.lessons.readings import Reading

_ALIKE = 0.3


class Remark(NamedTuple):
    reading: Reading
    text: str
    turn: int | None = None


class Cluster(NamedTuple):
    category: str
    remarks: list[Remark]
    """In the order of their readings."""

    @property
    def sessions(self) -> list[SessionRow]:
        return list(dict.fromkeys(remark.reading.session for remark in self.remarks))


def clusters(read: Iterable[Reading]) -> list[Cluster]:
    """Of friction, each within one category and repository. The most widespread come first."""
    return _clustered((f.category, Remark(r, f.detail, f.evidence_turn)) for r in read for f in r.facet.friction)


def successes(read: Iterable[Reading]) -> list[Cluster]:
    return _clustered(("", Remark(reading, text)) for reading in read for text in reading.facet.worked_well)


def _clustered(remarks: Iterable[tuple[str, Remark]]) -> list[Cluster]:
    groups: dict[tuple[str, str], list[Cluster]] = defaultdict(list)
    for category, remark in remarks:
        known = groups[category, remark.reading.session.repo]
        # Only the first remark attracts, or a chain of slight likenesses would join everything.
        if kin := next((each for each in known if wording.likeness(each.remarks[0].text, remark.text) >= _ALIKE), None):
            kin.remarks.append(remark)
        else:
            known.append(Cluster(category, [remark]))
    found = [cluster for known in groups.values() for cluster in known]
    return sorted(found, key=lambda each: (-len(each.sessions), -each.sessions[-1].ended, each.remarks[0].text))
