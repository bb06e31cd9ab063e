"""The sections of the report that need readings, for people and for scripts."""

from typing import Any

from cli.blocks import Block, Item, Line, Section
from cli.text import count, day, one_line
from daemon.findings.report import Report
from daemon.lessons.friction import Cluster

_EXAMPLES = 3
_MOST = 7
_OUTCOMES = {"achieved": "achieved", "mostly": "mostly achieved", "partial": "partly achieved", "not": "not achieved"}


def sections(report: Report) -> list[Section]:
    found = report.coverage
    if not found.outcomes:
        return []
    outcomes = ", ".join(f"{n:,} {_OUTCOMES[outcome]}" for outcome, n in found.outcomes.items())
    read = Line(f"A reader's view of {count(sum(found.outcomes.values()), 'session')}: {outcomes}.", "quiet")
    share = Line(f"The rules offered, proposed or on address {found.covered:,} of the {count(found.known, 'point')}")
    left = share._replace(text=f"{share.text} of friction that readers found.{' Left over:' * bool(found.left)}")
    return [
        Section("What worked", [read, *map(_item, found.worked[:_MOST])] if found.worked else []),
        Section("What went wrong", [read, *_by_category(found.wrong)] if found.wrong else []),
        Section("Coverage of the known friction", [left, *_some(found.left)] if found.wrong else []),
    ]


def _by_category(clusters: list[Cluster]) -> list[Block]:
    categories: dict[str, list[Cluster]] = {}
    for cluster in clusters:
        categories.setdefault(cluster.category, []).append(cluster)
    sessions = {name: len({s for each in found for s in each.sessions}) for name, found in categories.items()}
    return [
        Item(
            f"{name.replace('_', ' ').capitalize()}, in {count(sessions[name], 'session')}",
            below=tuple(Line(_item(cluster).text, "quiet") for cluster in categories[name][:_EXAMPLES]),
        )
        for name in sorted(categories, key=lambda name: -sessions[name])
    ]


def _some(clusters: list[Cluster]) -> list[Block]:
    rest = sum(len(cluster.remarks) for cluster in clusters[_MOST:])
    return [*map(_item, clusters[:_MOST]), *[Line(f"And {rest:,} more, which --json lists.", "quiet")] * bool(rest)]


def _item(cluster: Cluster) -> Item:
    sessions, last = cluster.sessions, cluster.remarks[-1]
    where = f"{count(len(sessions), 'session')}, last " * (len(sessions) > 1)
    turn = f", turn {last.turn}" * bool(last.turn)
    when = day(sessions[-1].ended, sessions[-1].approximate)
    return Item(f"{one_line(last.text)} ({where}{when}: {sessions[-1].id[:8]}{turn})")


def as_json(report: Report) -> dict[str, Any]:
    found = report.coverage
    return {
        "outcomes": found.outcomes,
        "worked_well": list(map(_cluster, found.worked)),
        "went_wrong": list(map(_cluster, found.wrong)),
        "coverage": {
            "known": found.known,
            "covered": found.covered,
            "by_rule": found.covered_by,
            "left_over": list(map(_cluster, found.left)),
        },
    }


def _cluster(cluster: Cluster) -> dict[str, Any]:
    seen = [{"session": each.reading.session.id, "turn": each.turn, "text": each.text} for each in cluster.remarks]
    return {"category": cluster.category or None, "sessions": len(cluster.sessions), "seen": seen}
