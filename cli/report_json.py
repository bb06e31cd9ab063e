"""The report for scripts."""

from collections import Counter
from typing import Any

from cli.text import iso
from daemon.findings.report import Proposal, Report


def of(report: Report, summary: dict[str, Any]) -> dict[str, Any]:
    history = report.history
    return {
        "days": history.days,
        "repo": history.repo,
        "sessions": len(history.sessions),
        "hosts": Counter(session.host for session in history.sessions),
        "last_session": history.latest and iso(history.latest),
        "damaged": summary["damaged"],
        "unreadable_hosts": summary["unreadable_hosts"],
        "proposals": [_row(proposal) for proposal in report.proposals],
    }


def _row(proposal: Proposal) -> dict[str, Any]:
    evidence = proposal.evidence
    ids = {session.key: session.id for session in evidence.sessions}
    return {
        "id": proposal.check.id,
        "decision": proposal.ruling.decision,
        "reason": proposal.ruling.reason,
        "origin": proposal.origin,
        "audience": proposal.check.weighing.audience,
        "suggested_mode": proposal.suggested_mode,
        "sessions": len(evidence.fired),
        "of_sessions": len(evidence.sessions),
        "sessions_with_cost": len(evidence.bitten),
        "fires": len(evidence.fires),
        "later": proposal.later,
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
