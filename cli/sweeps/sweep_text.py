"""What a sweep came to, for people and for scripts."""

from functools import cached_property
from pathlib import Path
from typing import Any

from cli import layout, options, workspace
from cli.blocks import Item, Line, Section
from cli.reporting import report_rows
from cli.reporting.report_text import FIRST_SCREEN
from cli.sweeps import lesson_text
from cli.sweeps.unread import kilobytes
from cli.text import count, day, one_line, per_host, say
from daemon.findings.proposals import Proposal
from daemon.findings.report import Report
from daemon.ingest.history import Selection
from daemon.lessons import merging, queue, record, sweep
from daemon.lessons.merging import Merged
from daemon.lessons.source import LESSON, READER
from store.database import Store
from store.reading_events import Swept

_IDS_IN_A_HINT = 7


class Result:
    def __init__(
        self,
        store: Store,
        report: Report,
        swept: Swept,
        problems: list[str],
        calls: int,
        sent: int,
        hosts: tuple[str, ...],
    ) -> None:
        self.report, self.swept, self.problems, self.calls, self.sent = report, swept, problems, calls, sent
        sessions = report.history.sessions
        waiting = queue.unread(store, sessions)
        self.backlog = queue.backlog(store, waiting, hosts)
        self.given_up = len(sweep.given_up(store, [each.session for each in waiting]))
        self.last = record.last(store)
        selected = set(sessions)
        self.lessons = [
            each
            for each in merging.lessons(store)
            if not selected.isdisjoint(each.sessions) or _is_still_to_do(each, report.history.repo)
        ]

    @cached_property
    def rules(self) -> list[Proposal]:
        """A lesson that is only a note is listed with the lessons."""
        return [p for p in self.report.offered if p.check.name != LESSON or p.rule.lane != "note"]

    @property
    def unbroken(self) -> list[Proposal]:
        return [p for p in self.report.decided("declared_unbroken") if p.check.name == READER]

    @cached_property
    def new(self) -> list[Merged]:
        """One that a rule in the report already says is no news."""
        told = {p.check.id for p in self.rules} | {p.check.id for p in self.report.proposals if _is_covered(p)}
        return [each for each in self.among("new") if each.id not in told]

    def among(self, *states: str) -> list[Merged]:
        return [each for each in self.lessons if each.state in states]


def _is_still_to_do(lesson: Merged, repo: str | None) -> bool:
    """One that the person took on outlasts the sweep's window."""
    return lesson.is_to_do and lesson.state in ("proposed", "accepted") and repo in (None, *lesson.repos)


def _is_covered(proposal: Proposal) -> bool:
    return proposal.ruling.decision == "skip" and proposal.ruling.reason.endswith(" covers it")


def as_json(result: Result, rejected: bool) -> dict[str, Any]:
    shown = [each for each in result.lessons if rejected or each.state not in ("rejected", "dropped")]
    rules = [
        {
            "id": p.check.id,
            "decision": p.ruling.decision,
            "origin": p.origin,
            "found_by": p.check.name,
            "sessions": len(p.troubled),
            "suggested_mode": p.suggested_mode,
            "rule": p.rule.body(),
        }
        for p in [*result.rules, *result.unbroken]
    ]
    return {
        "sessions": len(result.report.history.sessions),
        "read": result.swept.sessions,
        "calls": result.calls,
        "bytes": result.sent,
        "problems": result.problems,
        "backlog": result.backlog,
        "record": result.swept.changes,
        "proposals": rules,
        "lessons": list(map(lesson_text.as_json, shown)),
    }


def show(result: Result, selection: Selection, files: tuple[Path, ...], flags: str, rejected: bool) -> None:
    history = result.report.history
    if history.sessions:
        layout.wrap(f"{count(len(history.sessions), 'session')} {workspace.scope(history)}.{_read(result)}", bold=True)
        layout.wrap(f"Unread: {per_host(result.backlog)}.{_record(result, rejected)}")
    else:
        layout.wrap(workspace.why_empty(history) + _read(result), bold=True)
    for problem in result.problems:
        layout.wrap(problem, fg="yellow")
    if result.given_up:
        tries = f"{count(result.given_up, 'session')} failed {sweep.MAX_TRIES} times"
        layout.wrap(f"{tries}, and will be sent again only with --again.", fg="yellow")
    for section in _sections(result, rejected):
        layout.section(section)
    if history.sessions or result.rules or result.unbroken:
        say()
        layout.wrap(
            f"Next: {_next_step(result, options.repeated(selection, files) if files else '', flags)}", bold=True
        )


def _read(result: Result) -> str:
    sent = f"{count(result.calls, 'call')}, {kilobytes(result.sent)}"
    return f" Read {result.swept.sessions:,} now ({sent})." * bool(result.calls)


def _record(result: Result, rejected: bool) -> str:
    fresh = any(result.swept.changes.values())
    if not (swept := result.swept if fresh else result.last):
        return ""
    changes = [f"{len(ids)} {change}" for change, ids in swept.changes.items() if ids]
    changes += [f"{count(swept.failures, 'problem')} with the reader"] * bool(swept.failures and not result.problems)
    hint = " (--rejected says why)" * (not rejected and bool(result.among("rejected", "dropped")))
    when = "" if fresh else f" on {day(swept.at)}"
    return f" Lessons{when}: {', '.join(changes)}{hint}." if changes else ""


def _sections(result: Result, rejected: bool) -> list[Section]:
    to_do = [each for each in result.among("new", "proposed", "accepted") if each.is_to_do]
    memories = [each for each in result.new if each.lesson.route == "memory"]
    for_the_agent = [each for each in result.new if not each.is_to_do and each.lesson.route != "memory"]
    read = [proposal for proposal in result.rules if proposal.check.name in (READER, LESSON)]
    mined = [proposal for proposal in result.rules if proposal.check.name not in (READER, LESSON)]
    more = len(mined[FIRST_SCREEN:])
    rest = f"And {more:,} more, which `rules report --full` shows."
    return [
        Section("Accepted, and it happened again", [lesson_text.recurring(m) for m in result.lessons if m.recurred]),
        Section("Rules from the readings", list(map(_rule, read))),
        Section("Lessons", list(map(lesson_text.item, for_the_agent))),
        Section("Memories (yours alone, not the team's)", list(map(lesson_text.item, memories))),
        Section("For you to do", list(map(lesson_text.item, to_do))),
        Section("Instructions that now have a check, and are rarely broken", [_brief(p) for p in result.unbroken]),
        Section("Rules found with no reader", [*map(_rule, mined[:FIRST_SCREEN]), *[Line(rest, "quiet")] * bool(more)]),
        Section("Watching for a second sighting", [lesson_text.brief(each) for each in result.among("watching")]),
        Section(
            "Rejected or dropped", [lesson_text.refused(m) for m in result.among("rejected", "dropped") if rejected]
        ),
    ]


def _brief(proposal: Proposal) -> Item:
    sessions = f", {count(len(proposal.troubled), 'session')}" * bool(proposal.troubled)
    return Item(
        f"{one_line(proposal.rule.title)} ({report_rows.LANES[proposal.rule.lane]}{sessions})", proposal.check.id
    )


def _rule(proposal: Proposal) -> Item:
    rule, below = proposal.rule, []
    if rule.statement.replace("`", "").rstrip(".") != rule.title.replace("`", ""):
        below.append(Line(one_line(rule.statement, 400)))
    if quotes := proposal.evidence.quotes:
        below.append(Line(f"You said: {report_rows.quoted(quotes[-1], proposal.evidence.sessions)}", "quiet"))
    elif proposal.declaration:
        below.append(Line(f"Written in {report_rows.place(proposal.declaration)}", "quiet"))
    if proposal.examples:
        below.append(Line(f"Seen: `{one_line(proposal.examples[0].detail, 90)}`", "quiet"))
    return _brief(proposal)._replace(below=tuple(below))


def _next_step(result: Result, propose_flags: str, flags: str) -> str:
    lessons = [each.id for each in result.new if not each.is_to_do]
    ids, steps = [*(p.check.id for p in result.rules), *lessons], []
    if ids or result.unbroken:
        named = " ".join(ids) if 0 < len(ids) <= _IDS_IN_A_HINT else "ID..."
        steps.append(f"`rules propose {named}{propose_flags}` files what you want, and turns nothing on.")
    if any(each.is_to_do for each in result.among("new", "proposed", "accepted")):
        steps.append("`rules retire ID` takes something off your own list.")
    if result.problems:
        steps.append("The same command tries again, once the problem above is gone.")
    elif sum(filter(None, result.backlog.values())) > result.given_up:
        how = "Another sweep" if result.calls else f"`rules sweep --reader claude{flags}` (or codex, or any command)"
        steps.append(f"{how} has a model read the unread sessions.")
    return " ".join(steps) or "nothing here is worth a rule, so come back after more sessions."
