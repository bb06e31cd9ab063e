"""The report's figures for a team."""

from pathlib import Path
from typing import Any

from cli.blocks import Block, Field, Item, Line, Section
from cli.reporting.report_results import KINDS
from cli.text import count, one_line
from cli.workspace import Workspace
from daemon.findings import trends
from daemon.findings.report import Report
from daemon.findings.results import Results
from daemon.findings.team.tally import Fired, Share, Team
from daemon.ingest import history

_ON_THE_FIRST_SCREEN = 3


def added(
    results: Results, files: tuple[Path, ...], opened: Workspace, report: Report, hosts: tuple[str, ...]
) -> Results:
    from daemon.findings.team import bundle, packing, tally

    own = packing.of(opened.store, report, opened.sync.settings.wrappers, quotes=True)  # it is only shown to its owner
    team = tally.of(own, *bundle.load_all(files), report.history, hosts, history.everything(opened.store))
    theirs = {kind: series for kind, series in team.series().items() if kind in KINDS}
    return results._replace(team=team, friction=trends.joined(results.friction, theirs))


def headline(results: Results) -> list[Line]:
    lines = [Line(f"Skipped: {problem}", "warning") for problem in (results.team.problems if results.team else ())]
    if results.shared_rules:
        waiting = count(results.shared_rules, "rule from .rules/ waits", "rules from .rules/ wait")
        lines.append(Line(f"{waiting} for your answer: see `rules list`.", "warning"))
    return lines


def sections(team: Team | None, *, full: bool) -> list[Section]:
    if not team:
        return []
    most = None if full else _ON_THE_FIRST_SCREEN
    return [
        Section("The team", _figures(team)),
        Section(
            "What went wrong across the team", [_friction(each, len(team.read)) for each in team.friction()[:most]]
        ),
        Section("Standards stated across the team", [Item(_share(each)) for each in team.standards()[:most]]),
        Section("Rules across the team", [_rule(each) for each in team.rules()[:most]]),
    ]


def _figures(team: Team) -> list[Block]:
    yours, own = sum(member.ours for member in team.members), team.trouble(only_ours=True)
    text = f"{count(len(team.members), 'session')}: {yours:,} of yours, and {len(team.members) - yours:,} more"
    blocks: list[Block] = [Line(f"{text} from {count(team.bundles, 'bundle')}.")]
    others = {"already counted": team.repeated, "before the window": len(team.earlier), "not selected": team.elsewhere}
    if any(others.values()):
        blocks.append(Line(f"Others: {', '.join(f'{n:,} {why}' for why, n in others.items() if n)}.", "quiet"))
    for kind, (total, sessions) in team.trouble().items():
        if kind in KINDS:
            alone = f" Yours alone: {own[kind].total / own[kind].sessions:.2f}." if kind in own else ""
            blocks.append(Field(KINDS[kind], f"{total / sessions:.2f} a session, over {sessions:,}.{alone}"))
    if outcomes := team.outcomes():
        words = (f"{n:,} {'not achieved' if each == 'not' else each}" for each, n in outcomes.most_common())
        blocks.append(Field("Outcomes", f"Of {count(len(team.read), 'session')} read: {', '.join(words)}."))
    return blocks


def _share(share: Share) -> str:
    return f"{one_line(share.name, 400)} ({count(share.sessions, 'session')}, {share.yours:,} yours)"


def _friction(share: Share, read: int) -> Item:
    text = f"{share.name.replace('_', ' ').capitalize()}: {share.sessions:,} of {read:,} read, {share.yours:,} yours"
    return Item(text, below=tuple(Line(one_line(example), "quiet") for example in share.examples))


def _rule(rule: Fired) -> Item:
    text = f"{one_line(rule.title)}: {rule.sessions:,} of {count(rule.of_sessions, 'session')}, {rule.yours:,} yours."
    return Item(text + (f" Agents were told {count(rule.told, 'time')}." if rule.told else ""))


def as_json(team: Team | None) -> dict[str, Any] | None:
    if not team:
        return None
    return {
        "sessions": len(team.members),
        "yours": sum(member.ours for member in team.members),
        "bundles": team.bundles,
        "repeated": team.repeated,
        "skipped": team.problems,
        "trouble": {kind: each._asdict() for kind, each in team.trouble().items()},
        "read": len(team.read),
        "outcomes": team.outcomes(),
        "friction": {each.name: each._asdict() for each in team.friction()},
        "standards": [each._asdict() for each in team.standards()],
        "rules": [each._asdict() for each in team.rules()],
    }
