"""The sections of the full report, other than the proposed rules."""

from collections import Counter, defaultdict

from cli.blocks import Block, Field, Item, Line, Section
from cli.reporting import report_rows
from cli.text import count, one_line, short_path
from daemon.findings.report import Report
from daemon.mining.check import Declaration


def standards(report: Report) -> Section:
    items: list[Block] = []
    for proposal in (p for p in report.proposals if p.origin == "asserted" and p.evidence.quotes):
        fate = report_rows.LANES[proposal.rule.lane] if proposal.offered else f"not offered: {proposal.ruling.reason}"
        said, sessions = proposal.evidence.quotes[-1], proposal.evidence.sessions
        conflicts = tuple(
            Line(f"This conflicts with {report_rows.quoted(earlier, sessions)}. The latest wins.", "warning")
            for earlier in proposal.check.overruled
        )
        items.append(Item(f"{report_rows.quoted(said, sessions)}: {fate}.", proposal.check.id, conflicts))
    return Section("Standards that you asserted", items)


def unbroken(report: Report, flags: str) -> Section:
    items: list[Block] = []
    for proposal in report.decided("declared_unbroken"):
        sentence, sessions = proposal.check.declaration, len(proposal.evidence.fired)
        notes = [short_path(sentence.path)] if sentence else []
        notes += [f"broken in {count(sessions, 'session')}"] * bool(sessions)
        notes += [f"{sentence.enforced_by} already checks it"] if sentence and sentence.enforced_by else []
        items.append(Item(f"{proposal.rule.title} ({'; '.join(notes)})", proposal.check.id))
    if items:
        items.append(Line(f"`rules propose{flags}` asks about these once, together.", "quiet"))
    return Section("Declared but not broken", items)


def declared(report: Report) -> Section:
    checks = Counter(p.check.declaration.path for p in report.proposals if p.check.declaration)
    left: dict[str, list[Declaration]] = defaultdict(list)
    for sentence in report.uncompiled:
        left[sentence.path].append(sentence)
    items: list[Block] = []
    for path in dict.fromkeys([*checks, *left]):
        rest = f", and {count(len(left[path]), 'directive')} that could not be compiled:" if left[path] else "."
        items.append(Line(f"{short_path(path)}: {count(checks[path], 'check')}{rest}"))
        by_reason: dict[str, list[str]] = defaultdict(list)
        for sentence in left[path]:
            why = f"{sentence.enforced_by} already checks it" if sentence.enforced_by else sentence.why_not
            by_reason[why].append(f'"{one_line(sentence.text, 160)}"')
        for why, texts in sorted(by_reason.items(), key=lambda each: len(each[1])):
            items.append(Item(why, below=tuple(map(Line, texts))) if texts[1:] else Item(f"{texts[0]} ({why})"))
    return Section("What the instruction files declare", items)


def skills(report: Report) -> Section:
    items: list[Block] = []
    for request in report.requests:
        invoked = f"The skill {request.skill} was invoked in {request.invoked:,}"
        verdict = {
            "propose": "No skill does this: it is worth one.",
            "retyped": f"{invoked}, so it is mostly retyped by hand.",
            "covered": f"{invoked}, so it is covered.",
        }[request.verdict]
        text = f'"{one_line(request.text)}" in {count(request.sessions, "session")} of {request.repo}. {verdict}'
        items.append(Item(text, below=tuple(Line(f'"{one_line(other)}"', "quiet") for other in request.others)))
    return Section("Skills", items)


def block_candidates(report: Report) -> Section:
    items: list[Block] = []
    for proposal, regretted in report.block_candidates:
        share = f"{regretted:,} of the {len(proposal.evidence.fired):,} sessions in which it fired"
        text = f"{proposal.rule.title}: undone, refused or questioned in {share}."
        examples = tuple(Line(f"`{one_line(fire.detail, 100)}`", "quiet") for fire in proposal.examples)
        items.append(Item(text, proposal.check.id, examples))
    return Section("Worth blocking", items)


def workflows(report: Report) -> Section:
    items: list[Block] = []
    for repo, chain, sessions, others in report.workflows:
        text = f"`{one_line(chain)}` in {count(sessions, 'session')} of {repo}"
        items.append(Item(text, below=tuple(Line(f"`{one_line(other)}`", "quiet") for other in others)))
    return Section("Repeated workflows", items)


def skipped(report: Report) -> Section:
    return Section(
        "Skipped",
        [
            Item(f"{p.rule.title}: {count(len(p.troubled), 'session')}, but {p.ruling.reason}.", p.check.id)
            for p in report.skipped
        ],
    )


def blamed(report: Report) -> list[Section]:
    found = []
    for proposal in report.offered:
        if proposal.blame:
            sentence, corrected = proposal.blame
            sessions = count(len(proposal.evidence.bitten), "session")
            says = Field("It says", f'{report_rows.place(sentence)}: "{one_line(sentence.text, 300)}"')
            title = f"Your instructions cause a failure, in {sessions}: {proposal.rule.title}."
            found.append(Section(title, [says, Field("Change it to", f'"{one_line(corrected, 500)}"')]))
    return found
