"""The sections of the full report that follow the proposed rules. An empty one is left out."""

from collections import Counter, defaultdict

from cli import report_rows
from cli.layout import heading, wrap
from cli.text import count, day, one_line, say, short_path
from daemon.findings.decisions import RECENT_SESSIONS
from daemon.findings.report import InUse, Report
from daemon.mining.check import Declaration

_ITEM = "    - "
_BELOW = " " * len(_ITEM)


def standards(report: Report) -> None:
    asserted = [proposal for proposal in report.proposals if proposal.origin == "asserted" and proposal.evidence.quotes]
    if asserted:
        heading("Standards that you asserted")
    for proposal in asserted:
        fate = report_rows.LANES[proposal.rule.lane] if proposal.offered else f"not offered: {proposal.ruling.reason}"
        wrap(f"{report_rows.quoted(proposal.evidence.quotes[-1])}: {fate}.", f"    {proposal.check.id}  ")
        for earlier in proposal.check.overruled:
            wrap(f"This conflicts with {report_rows.quoted(earlier)}. The latest wins.", " " * 14, fg="yellow")


def unbroken(report: Report, flags: str) -> None:
    if not (rows := report.decided("declared_unbroken")):
        return
    heading("Declared but not broken")
    for proposal in rows:
        sentence, sessions = proposal.check.declaration, len(proposal.evidence.fired)
        notes = [short_path(sentence.path)] if sentence else []
        notes += [f"broken in {count(sessions, 'session')}"] * bool(sessions)
        notes += [f"{sentence.enforced_by} already checks it"] if sentence and sentence.enforced_by else []
        wrap(f"{proposal.rule.title} ({'; '.join(notes)})", f"    {proposal.check.id}  ")
    wrap(f"`rules propose{flags}` asks about these once, together.", "    ", dim=True)


def declared(report: Report) -> None:
    checks = Counter(p.check.declaration.path for p in report.proposals if p.check.declaration)
    left: dict[str, list[Declaration]] = defaultdict(list)
    for sentence in report.uncompiled:
        left[sentence.path].append(sentence)
    if checks or left:
        heading("What the instruction files declare")
    for path in dict.fromkeys([*checks, *left]):
        rest = f", and {count(len(left[path]), 'directive')} that could not be compiled:" if left[path] else "."
        wrap(f"{short_path(path)}: {count(checks[path], 'check')}{rest}", "    ")
        for sentence in left[path]:
            why = f"{sentence.enforced_by} already checks it" if sentence.enforced_by else sentence.why_not
            wrap(f'"{one_line(sentence.text, 160)}" ({why})', "  " + _ITEM)


def already_on(report: Report) -> None:
    if report.active:
        heading("Rules already on")
    for in_use in report.active:
        entry = in_use.entry
        wrap(f"{entry.rule.title} ({entry.mode}). {_record(in_use)}", f"    {entry.id}  ")


def _record(in_use: InUse) -> str:
    entry, start = in_use.entry, in_use.entry.active_since or 0
    since = in_use.evidence.since(start)
    if entry.rule.lane == "note" or not since.sessions:
        return f"On since {day(start)}."
    share = f"It fired in {len(since.fired):,} of {count(len(since.sessions), 'session')} since {day(start)}."
    idle = not since.fired and not since.kept and len(since.sessions) >= RECENT_SESSIONS
    return f"{share} Consider `rules retire {entry.id}`." if idle else share


def skills(report: Report) -> None:
    if requests := report.requests:
        heading("Skills")
    for request in requests:
        invoked = f"The skill {request.skill} was invoked in {request.invoked:,}"
        verdict = {
            "propose": "No skill does this: it is worth one.",
            "retyped": f"{invoked}, so it is mostly retyped by hand.",
            "covered": f"{invoked}, so it is covered.",
        }[request.verdict]
        wrap(f'"{one_line(request.text)}" in {count(request.sessions, "session")} of {request.repo}. {verdict}', _ITEM)
        for other in request.others:
            wrap(f'"{one_line(other)}"', _BELOW, dim=True)


def block_candidates(report: Report) -> None:
    if candidates := report.block_candidates:
        heading("Worth blocking")
    for proposal, regretted in candidates:
        share = f"{regretted:,} of the {count(len(proposal.evidence.fired), 'session')} in which it fired"
        wrap(f"{proposal.rule.title}: undone, refused or questioned in {share}.", f"    {proposal.check.id}  ")


def workflows(report: Report) -> None:
    if chains := report.workflows:
        heading("Repeated workflows")
    for chain in chains:
        wrap(f"`{one_line(chain.chain)}` in {count(chain.sessions, 'session')} of {chain.repo}", _ITEM)


def skipped(report: Report) -> None:
    if rows := report.decided("skip"):
        heading("Skipped")
    for proposal in rows:
        sessions = count(len(proposal.troubled), "session")
        wrap(f"{proposal.rule.title}: {sessions}, but {proposal.ruling.reason}.", f"    {proposal.check.id}  ")


def blamed(report: Report) -> None:
    for proposal in report.offered:
        if proposal.blame:
            sentence, corrected = proposal.blame
            sessions = count(len(proposal.evidence.bitten), "session")
            say()
            wrap(f"Your instructions cause a failure, in {sessions}: {proposal.rule.title}.", bold=True, fg="yellow")
            wrap(f'{report_rows.place(sentence)}: "{one_line(sentence.text, 300)}"', "    It says:      ")
            wrap(f'"{one_line(corrected, 500)}"', "    Change it to: ")
