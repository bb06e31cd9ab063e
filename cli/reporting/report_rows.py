"""One proposed rule, for people."""

from collections import Counter

from cli import layout
from cli.blocks import Field, Row
from cli.text import count, day, one_line, short_path
from daemon.findings.fires import FireRow
from daemon.findings.proposals import Proposal
from daemon.ingest.history import SessionRow
from daemon.mining.check import Declaration, Sighting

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


def show(number: int, proposal: Proposal, examples: int = 2, flags: str = "") -> None:
    layout.draw(row(number, proposal, examples, flags))


def row(number: int, proposal: Proposal, examples: int = 2, flags: str = "") -> Row:
    """`flags` are those that `rules propose` needs to find the row."""
    rule, is_note = proposal.rule, proposal.ruling.decision == "note"
    return Row(
        number,
        proposal.check.id,
        one_line(rule.title),
        f"{LANES[rule.lane]} · {_reach(proposal)}",
        [ground for ground in (Field("Why", _why(proposal)), Field("Cost", _cost(proposal))) if ground.text],
        _seen(proposal)[:examples],
        f'{_EFFECTS["note" if is_note else proposal.suggested_mode]} "{rule.statement}"',
        f"rules propose {proposal.check.id}{flags}",
        f"a note, since {proposal.ruling.reason}" if is_note else f"suggested mode: {proposal.suggested_mode}",
        _evidence(proposal) if proposal.troubled else "",
    )


def _reach(proposal: Proposal) -> str:
    if repos := proposal.rule.scope_repos:
        return f"repo {', '.join(repos)}"
    return "this machine only" if proposal.check.weighing.audience == "machine" else "any repo"


def place(sentence: Declaration) -> str:
    is_quoted = sentence.text.startswith(f"{sentence.heading}: ")
    heading = f', "{one_line(sentence.heading, 60)}"' if sentence.heading and not is_quoted else ""
    return f"{short_path(sentence.path)}{heading}"


def quoted(seen: Sighting, sessions: list[SessionRow]) -> str:
    return f'"{one_line(seen.quote, 200)}" ({_day(seen, sessions)})'


def _day(seen: Sighting | FireRow, sessions: list[SessionRow]) -> str:
    return day(seen.at, any(row.approximate for row in sessions if row.key == seen.session))


def broken(proposal: Proposal) -> str:
    """How often a declared rule was broken, and over which part of history."""
    evidence, sentence = proposal.evidence, proposal.check.declaration
    share = f"{len(evidence.fired):,} of {count(len(evidence.sessions), 'session')}"
    if sentence and sentence.since:
        return f"Broken in {share} since it was written on {day(sentence.since)}."
    return f"Broken in {share}, counting all of them, as git has no date for it."


def _why(proposal: Proposal) -> str:
    evidence, parts = proposal.evidence, []
    if sentence := proposal.declaration:
        parts.append(f'{place(sentence)}: "{one_line(sentence.text, 220)}"')
    if proposal.origin == "asserted" and evidence.quotes:
        parts.append(f"You said: {quoted(evidence.quotes[-1], evidence.sessions)}.")
        parts += [f"That replaces {quoted(earlier, evidence.sessions)}." for earlier in proposal.check.overruled[-1:]]
    if proposal.origin == "declared":
        parts.append(broken(proposal))
    elif proposal.troubled and (proposal.check.rule.lane != "note" or proposal.origin != "asserted"):
        share = f"{len(proposal.troubled):,} of {count(len(evidence.sessions), 'session')}"
        last = evidence.fires[-1] if evidence.fires else evidence.sightings[-1]
        did = f"The agent {proposal.rule.did}" if proposal.rule.did else "It came up"
        parts.append(f"{did} in {share}, last on {_day(last, evidence.sessions)}.")
    if evidence.kept and evidence.fired:
        parts.append(f"It was done right in {len(evidence.kept):,}.")
    return " ".join(parts) or f"A starter rule: {proposal.ruling.reason}."


def _cost(proposal: Proposal) -> str:
    evidence, parts = proposal.evidence, []
    fires = evidence.fires
    if quotes := evidence.quotes[: -1 if proposal.origin == "asserted" else None]:
        sessions = count(len({seen.session for seen in quotes}), "session")
        parts.append(f"In {sessions} you had to say so: {quoted(quotes[-1], evidence.sessions)}.")
    if rejected := sum(fire.rejected for fire in fires):
        parts.append(f"You refused it {_times(rejected)}.")
    if proposal.resisted:
        sessions = count(proposal.resisted, "session")
        parts.append(f"There is a conflict: you refused that command in {sessions}. If it is unwanted, drop the rule.")
    if failed := [fire for fire in fires if fire.failure]:
        if proposal.check.rule.lane == "error":
            parts.append(f"{count(len(failed), 'call')} failed this way.")
        elif proposal.check.weighing.retry_of_rx:
            parts.append(f"{_times(len(failed)).capitalize()}, that was to get past a hook that had just failed.")
        else:
            share = f"{len(failed):,} of {count(len(fires), 'call')}" if len(fires) > 1 else "The call"
            parts.append(f"{share} went wrong: `{one_line(failed[-1].failure, 90)}`.")
    if undone := [fire for fire in fires if fire.undo]:
        parts.append(f"The agent had to go back {_times(len(undone))}: `{one_line(undone[-1].undo, 70)}`.")
    if failed and proposal.repair:
        parts.append(f"What then worked: `{one_line(proposal.repair, 90)}`.")
    if parts or proposal.origin != "observed" or evidence.sightings:
        return " ".join(parts)
    return f"None seen, but {proposal.ruling.reason}."


def _seen(proposal: Proposal) -> list[str]:
    sessions = proposal.evidence.sessions
    if proposal.examples:
        return [f"{_day(fire, sessions)}: {fire.detail}" for fire in proposal.examples]
    shown_above = 2 if proposal.origin == "asserted" else 1
    return [f'{_day(seen, sessions)}: "{seen.quote}"' for seen in proposal.evidence.quotes[-shown_above - 1 :: -1]]


def _evidence(proposal: Proposal) -> str:
    troubled, evidence = proposal.troubled, proposal.evidence
    hosts = " ".join(f"{host}={n}" for host, n in sorted(Counter(session.host for session in troubled).items()))
    later = "{}/{}".format(*proposal.later)
    return f"sessions={len(troubled)}/{len(evidence.sessions)} {hosts} fires={len(evidence.fires)} later={later}"


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")
