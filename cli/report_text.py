"""The report for people."""

import shlex
import shutil
import sys
import textwrap
from collections import Counter
from typing import Any

from cli import damage, workspace
from cli.options import DEFAULT_DAYS
from cli.text import HOST_TITLES, count, day, one_line, say
from daemon.findings.report import Proposal, Report
from daemon.ingest.history import History

FIRST_SCREEN = 7
_LABEL_WIDTH = 17
_AUDIENCES = ("org", "repo", "machine")

LANES = {
    "command": "fires at the command",
    "edit": "fires at the edit",
    "ordering": "fires when a step is missed",
    "error": "fires on the error",
    "name": "fires when a name comes up",
    "note": "a note at session start",
}
_EFFECTS = {
    "pause": "The call is held once, and the agent is told:",
    "advise": "The agent is told, once a session:",
    "note": "Each session starts with:",
}


def _width() -> int:
    return max(min(shutil.get_terminal_size().columns, 120), 50) if sys.stdout.isatty() else 120


def _wrap(text: str, lead: str = "", **style: bool | str) -> None:
    lines = textwrap.wrap(
        text, _width(), initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
    )
    say("\n".join(lines), **style)


def _field(label: str, text: str, **style: bool | str) -> None:
    _wrap(text, f"    {label}".ljust(_LABEL_WIDTH), **style)


def show(report: Report, summary: dict[str, Any], *, full: bool, demo: bool) -> None:
    if demo:
        say("Demo: these sessions are made up, and your store is untouched.", fg="yellow")
    if not report.history.sessions:
        for sentence in damage.sentences(summary):
            _wrap(sentence, fg="yellow")
        _wrap(workspace.why_empty(report.history), bold=True)
        return
    _summary(report, summary)
    offered = report.offered
    shown = offered if full else offered[:FIRST_SCREEN]
    for number, proposal in enumerate(
        sorted(shown, key=lambda p: _AUDIENCES.index(p.check.weighing.audience)), start=1
    ):
        _row(number, proposal, examples=3 if full else 2)
    if full:
        _skipped(report)
    say()
    if demo:
        next_step = "run `rules report` once you have some Claude Code or Codex sessions."
    elif len(shown) < len(offered):
        next_step = f"add --full to see {count(len(offered) - len(shown), 'more rule')} and what was skipped."
    elif offered:
        flags = _same_selection(report.history)
        next_step = f"run `rules test {offered[0].check.id}{flags}` to see where that rule would have fired."
    else:
        next_step = "add --all to look further back." if report.history.days else "come back after more sessions."
    _wrap(f"Next: {next_step}", bold=True)


def _same_selection(history: History) -> str:
    window = " --all" if history.days is None else "" if history.days == DEFAULT_DAYS else f" --days {history.days}"
    return window + (f" --repo {shlex.quote(history.repo)}" if history.repo else " --all-repos")


def _summary(report: Report, summary: dict[str, Any]) -> None:
    sessions, offered = report.history.sessions, report.offered
    hosts = ", ".join(f"{n:,} {HOST_TITLES[host]}" for host, n in Counter(row.host for row in sessions).most_common())
    dates = " to ".join(dict.fromkeys((day(min(row.started for row in sessions)), day(sessions[0].ended))))
    _wrap(f"{count(len(sessions), 'session')} {workspace.scope(report.history)}: {dates} ({hosts})", bold=True)
    if offered:
        fires = [fire for proposal in offered for fire in proposal.evidence.fires]
        calls, costly = {fire.step for fire in fires}, {fire.step for fire in fires if fire.bit}
        caught = f"{count(len(calls), 'call')} in {count(len({fire.session for fire in fires}), 'session')}"
        _wrap(
            f"{count(len(offered), 'rule is', 'rules are')} worth turning on, and would have caught {caught}. "
            f"Of those, {len(costly):,} went wrong or drew your objection."
        )
    else:
        say("Nothing here is worth a rule.")
    if skipped := len(report.proposals) - len(offered):
        _wrap(f"Skipped: {count(skipped, 'other check')} fired, but too rarely, harmlessly or too long ago.", dim=True)
    for sentence in damage.sentences(summary):
        _wrap(f"{sentence} `rules status` has the details.", fg="yellow")


def _row(number: int, proposal: Proposal, examples: int) -> None:
    rule, evidence, audience = proposal.rule, proposal.evidence, proposal.check.weighing.audience
    reach = {"org": "any repo", "repo": f"repo {', '.join(rule.scope_repos)}", "machine": "this machine only"}[audience]
    title, tag = f"{number:>2}  {rule.title}", f"{LANES[rule.lane]} · {reach}"
    say()
    say(f"{title}  {tag:>{max(_width() - len(title) - 2, 0)}}", bold=True)
    fired, habit = evidence.fired, f" It did it right in {len(evidence.kept):,}." if evidence.kept else ""
    share = f"{len(fired):,} of {count(len(evidence.sessions), 'session')}"
    _field("Why:", f"The agent {rule.did} in {share}, last on {day(evidence.fires[-1].at)}.{habit}")
    _field("Cost:", _cost(proposal))
    for index, fire in enumerate(proposal.examples[:examples]):
        label = "    Seen:" if index == 0 else ""
        say(label.ljust(_LABEL_WIDTH) + one_line(f"{day(fire.at)}: {fire.detail}", _width() - _LABEL_WIDTH))
    is_note = proposal.ruling.decision == "note"
    _field("With it on:", f'{_EFFECTS["note" if is_note else proposal.suggested_mode]} "{rule.statement}"')
    mode = f"a note, since {proposal.ruling.reason}" if is_note else f"suggested mode: {proposal.suggested_mode}"
    _field("→ Turn on", f"{proposal.check.id} ({mode})", fg="green")
    hosts = " ".join(f"{host}={n}" for host, n in sorted(Counter(session.host for session in fired).items()))
    later = "{}/{}".format(*proposal.later)
    _field(
        "evidence:",
        f"sessions={len(fired)}/{len(evidence.sessions)} {hosts} fires={len(evidence.fires)} later={later}",
        dim=True,
    )


def _cost(proposal: Proposal) -> str:
    fires, parts = proposal.evidence.fires, []
    if quoted := [fire for fire in fires if fire.quote]:
        sessions = count(len({fire.session for fire in quoted}), "session")
        parts.append(
            f'In {sessions} you had to say so: "{one_line(quoted[-1].quote, 160)}" ({day(quoted[-1].quoted_at)}).'
        )
    if rejected := sum(fire.rejected for fire in fires):
        parts.append(f"You refused it {_times(rejected)}.")
    if failed := [fire for fire in fires if fire.failure]:
        if proposal.check.rule.lane == "error":
            parts.append(f"{count(len(failed), 'call')} failed this way.")
        elif proposal.check.weighing.retry_of_rx:
            parts.append(f"{_times(len(failed)).capitalize()}, that was to get past a hook that had just failed.")
        else:
            parts.append(
                f"{len(failed):,} of {count(len(fires), 'call')} went wrong: `{one_line(failed[-1].failure, 90)}`."
            )
    if undone := [fire for fire in fires if fire.undo]:
        parts.append(f"The agent had to go back {_times(len(undone))}: `{one_line(undone[-1].undo, 70)}`.")
    return " ".join(parts) or f"None seen, but {proposal.ruling.reason}."


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def _skipped(report: Report) -> None:
    skipped = [proposal for proposal in report.proposals if proposal.ruling.decision == "skip"]
    if skipped:
        say("\nSkipped", bold=True)
    for proposal in skipped:
        sessions = count(len(proposal.evidence.fired), "session")
        _wrap(f"{proposal.rule.title}: {sessions}, but {proposal.ruling.reason}.", f"    {proposal.check.id}  ")
