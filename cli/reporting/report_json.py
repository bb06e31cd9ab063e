"""The report for scripts."""

from collections import Counter
from typing import Any

from msgspec.structs import asdict

from cli.reporting import report_readings
from cli.text import iso
from daemon.findings.proposals import MAX_EXAMPLES, Proposal
from daemon.findings.report import Report
from daemon.mining.check import Declaration, Sighting


def of(report: Report, summary: dict[str, Any]) -> dict[str, Any]:
    history = report.history
    ids = {session.key: session.id for session in history.sessions}
    return {
        "days": history.days,
        "repo": history.repo,
        "sessions": len(history.sessions),
        "sessions_with_corrections": sum(bool(session.corrections) for session in history.sessions),
        "hosts": Counter(session.host for session in history.sessions),
        "last_session": history.latest and iso(history.latest),
        "damaged": summary["damaged"],
        "unreadable_hosts": summary["unreadable_hosts"],
        "unreadable_instructions": report.unreadable,
        "proposals": [_row(proposal, ids) for proposal in report.proposals],
        "uncompiled": [_sentence(sentence) for sentence in report.uncompiled],
        **report_readings.as_json(report),
        "skills": [request._asdict() for request in report.requests],
        "block_candidates": [{"id": p.check.id, "sessions": sessions} for p, sessions in report.block_candidates],
        "workflows": [workflow._asdict() for workflow in report.workflows],
    }


def _sentence(sentence: Declaration) -> dict[str, Any]:
    return {**asdict(sentence), "since": sentence.since and iso(sentence.since)}


def _quote(seen: Sighting, ids: dict[int, str]) -> dict[str, Any]:
    return {"session": ids.get(seen.session), "at": iso(seen.at), "quote": seen.quote}


def _row(proposal: Proposal, ids: dict[int, str]) -> dict[str, Any]:
    evidence, blame = proposal.evidence, proposal.blame
    return {
        "id": proposal.check.id,
        "decision": proposal.ruling.decision,
        "reason": proposal.ruling.reason,
        "origin": proposal.origin,
        "found_by": "catalogue" if proposal.rule.source == "catalogue" else proposal.check.name,
        "audience": proposal.check.weighing.audience,
        "suggested_mode": proposal.suggested_mode,
        "sessions": len(proposal.troubled),
        "of_sessions": len(evidence.sessions),
        "sessions_with_cost": len(evidence.bitten),
        "sessions_refusing_it": proposal.resisted,
        "fires": len(evidence.fires),
        "later": proposal.later,
        "declared": proposal.declaration and _sentence(proposal.declaration),
        "caused_by": blame and {**_sentence(blame.sentence), "corrected": blame.corrected},
        "quotes": [_quote(seen, ids) for seen in evidence.quotes[-MAX_EXAMPLES:]],
        "overruled": [_quote(seen, ids) for seen in proposal.check.overruled],
        "seen": [
            {
                "session": ids[fire.session],
                "at": iso(fire.at),
                "detail": fire.detail,
                "failure": fire.failure,
                "rejected": bool(fire.rejected),
                "undo": fire.undo,
                "quote": fire.quote,
            }
            for fire in proposal.examples
        ],
        "rule": proposal.rule.body(),
    }
