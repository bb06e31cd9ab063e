"""The report for people: the summary and the first screen, or everything."""

import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Any

from cli import damage, layout, workspace
from cli.blocks import Line, Section
from cli.layout import wrap
from cli.reporting import report_readings, report_results, report_rows, report_scoreboard, report_sections, report_team
from cli.text import HOST_TITLES, count, day, say
from daemon.findings.proposals import Proposal
from daemon.findings.report import Report
from daemon.findings.results import Results

FIRST_SCREEN = 7


def show(report: Report, results: Results, summary: dict[str, Any], flags: str, *, full: bool, demo: bool) -> None:
    """`flags` repeat this report's selection on another command."""
    for line in opening(report, results, summary, demo=demo, full=full):
        layout.draw(line)
    wanted = results.asked or results.team or (full and results.effects)
    if not (report.history.sessions or report.proposals or report.uncompiled or wanted):
        return
    for section in report_sections.blamed(report):
        layout.section(section)
    if full or not (report.history.sessions or report.offered):
        for section in everything(report, results, flags):
            layout.section(section)
    else:
        for number, proposal in enumerate(in_order(report.offered)[:FIRST_SCREEN], start=1):
            report_rows.show(number, proposal, flags=_needed(proposal, flags))
        for section in report_team.sections(results.team, full=False):
            layout.section(section)
        if results.asked:
            layout.section(report_results.friction(results))
    say()
    wrap(f"Next: {next_step(report, flags, full=full, demo=demo)}", bold=True)


def opening(report: Report, results: Results, summary: dict[str, Any], *, demo: bool, full: bool) -> list[Line]:
    lines = [Line("Demo: these sessions are made up, and your store is untouched.", "warning")] * demo
    lines += _summary(report) if report.history.sessions else [Line(workspace.why_empty(report.history), "strong")]
    lines += report_results.headline(results, full=full) + report_team.headline(results)
    lines += [Line(f"{sentence} `rules status` has the details.", "warning") for sentence in damage.sentences(summary)]
    return lines + [Line(problem, "warning") for problem in report.unreadable]


def in_order(offered: list[Proposal]) -> list[Proposal]:
    """The first screen's rows as it numbers them, then the rest by rank."""
    return [*sorted(offered[:FIRST_SCREEN], key=_reach), *offered[FIRST_SCREEN:]]


def _reach(proposal: Proposal) -> tuple[bool, int]:
    machine = proposal.check.weighing.audience == "machine"
    return not proposal.blame, 2 if machine else bool(proposal.rule.scope_repos)


def _needed(proposal: Proposal, flags: str) -> str:
    """The selection decides a row's repositories and shape, so it is always repeated."""
    sentence = proposal.check.declaration
    given = sentence is not None and sentence.repo is None and "--instructions" in flags
    if given or proposal.origin == "starter":
        return flags
    return flags.partition(" --instructions ")[0].removesuffix(" --starter")


def everything(report: Report, results: Results, flags: str) -> list[Section]:
    """What `--full` and the page both show."""
    return [
        report_sections.standards(report),
        *_proposed(report, flags),
        report_sections.unbroken(report, flags),
        *report_readings.sections(report),
        report_sections.declared(report),
        report_results.already_on(results),
        *report_team.sections(results.team, full=True),
        report_results.friction(results),
        report_scoreboard.section(results.lessons),
        report_sections.skills(report),
        report_sections.block_candidates(report),
        report_sections.workflows(report),
        report_sections.skipped(report),
    ]


def _proposed(report: Report, flags: str) -> Iterator[Section]:
    numbers = itertools.count(1)
    for lane, words in report_rows.LANES.items():
        rows = sorted((proposal for proposal in report.offered if proposal.rule.lane == lane), key=_reach)
        yield Section(f"Proposed: {words}", [report_rows.row(next(numbers), p, 3, _needed(p, flags)) for p in rows])


def next_step(report: Report, flags: str, *, full: bool, demo: bool) -> str:
    if demo:
        return "run `rules report` once you have some sessions of your own."
    more = 0 if full else len(report.offered[FIRST_SCREEN:])
    if report.offered or report.decided("declared_unbroken"):
        rest = f"{count(more, 'more rule')} and the details" if more else "the details"
        shown_whole = full or not (report.history.sessions or report.offered)
        return f"answer each with `rules propose{flags}`" + ("." if shown_whole else f", or add --full to see {rest}.")
    if any(proposal.ruling.reason == "it is already proposed" for proposal in report.proposals):
        return "`rules list` shows the rules that wait to be turned on."
    return "add --all to look further back." if report.history.days else "come back after more sessions."


def _summary(report: Report) -> list[Line]:
    sessions, offered = report.history.sessions, report.offered
    hosts = ", ".join(f"{n:,} {HOST_TITLES[host]}" for host, n in Counter(row.host for row in sessions).most_common())
    first, last = min(sessions, key=lambda row: row.started), sessions[0]
    dates = " to ".join(dict.fromkeys((day(first.started, first.approximate), day(last.ended, last.approximate))))
    lines = [Line(f"{count(len(sessions), 'session')} {workspace.scope(report.history)}: {dates} ({hosts})", "strong")]
    parts = [_caught(offered) if offered else "Nothing here is worth a rule."]
    if corrected := sum(bool(session.corrections) for session in sessions):
        parts.append(f"You corrected the agent in {count(corrected, 'session')}.")
    lines.append(Line(" ".join(parts)))
    counts = {
        "declared but not broken": len(report.decided("declared_unbroken")),
        "skipped as rare, harmless, outdated or covered": len(report.skipped),
    }
    if any(counts.values()):
        others = ", ".join(f"{n:,} {words}" for words, n in counts.items() if n)
        lines.append(Line(f"Other rules: {others}.", "quiet"))
    return lines


def _caught(offered: list[Proposal]) -> str:
    fires = [fire for p in offered if p.ruling.decision == "turn_on" for fire in p.evidence.fires]
    written = sum(bool(proposal.declaration) for proposal in offered)
    text = f"{count(len(offered), 'rule is', 'rules are')} worth turning on"
    if written:
        text += f": {written:,} already written down and still broken, {len(offered) - written:,} never written down"
    if not fires:
        return f"{text}."
    calls, costly = {fire.step for fire in fires}, {fire.step for fire in fires if fire.bit}
    caught = f"{count(len(calls), 'call')} in {count(len({fire.session for fire in fires}), 'session')}"
    subject = "It" if len(offered) == 1 else "They"
    return (
        f"{text}. {subject} would have caught {caught}; {len(costly):,} of the calls went wrong or drew your objection."
    )
