"""One rule or lesson to export, with evidence that is only counts and dates unless quotes were asked for."""

import os
import time
from collections.abc import Iterable
from typing import Literal, NamedTuple

from daemon.engine.schema import Rule
from daemon.findings.exports import bodies, private
from daemon.findings.proposals import Proposal
from daemon.lessons.source import FILED_LESSONS, LESSON, READER
from daemon.mining.check import Check
from daemon.rulebook import citations, marks
from daemon.rulebook.book import Entry, is_to_do
from daemon.rulebook.drafts import WRITTEN
from store import sessions
from store.database import Store
from store.steps import Run, Say

Place = Literal["project", "path", "memory", "skill", "elsewhere"]

_MAY_QUOTE = (*FILED_LESSONS, READER, "retyped")


class Item(NamedTuple):
    id: str
    rule: Rule
    """Fit to share, in the mode that is suggested for it."""
    evidence: str
    place: Place = "project"
    """A memory is for what holds only for this person or machine."""
    written_down: bool = False
    """An instruction file already says it."""
    text: str = ""
    """What a reader wrote for its place, if more than the statement."""
    paths: str = ""
    """The glob of a path-scoped rule."""
    when: str = ""
    name: str = ""
    """Of its own file or skill. The plan gives it one that no other item has."""


class LeftOut(NamedTuple):
    what: str
    why: str
    """Reads on from "since"."""


def of(id: str, rule: Rule, origin: str, said: Iterable[str], evidence: str, *, quotes: bool) -> Item:
    """`said` is what the person typed about it. Raises PrivateError."""
    path = marks.declared_in(rule)
    personal = path.startswith("~") or ".local." in path.lower()
    shared = bodies.shareable(rule, None if quotes or is_authored(rule, origin) else said)
    place: Place = "elsewhere" if is_to_do(rule) else "memory" if personal else "project"
    return Item(id, shared, private.line(evidence), place, bool(path))


def is_authored(rule: Rule, origin: str) -> bool:
    """Its wording and own examples were written as a rule, and not drawn from sessions."""
    return origin in (WRITTEN, "declared", "starter") or rule.source == "catalogue"


def of_row(store: Store, proposal: Proposal, *, quotes: bool, instead: Rule | None = None) -> Item:
    """`instead` is the row's rule as the person edited it."""
    rule = instead or proposal.rule.model_copy(update={"mode": proposal.suggested_mode})
    item = of(
        proposal.check.id, rule, proposal.origin, said_in(store, proposal), evidence_of(proposal, quotes), quotes=quotes
    )
    declared = proposal.declaration and not proposal.declaration.path.startswith("~") and not proposal.blame
    return item._replace(
        place="memory" if proposal.check.weighing.audience == "machine" else item.place,
        written_down=item.written_down or bool(declared),
    )


def said_in(store: Store, proposal: Proposal) -> list[str]:
    return [*sources_of(store, proposal.check), *(seen.quote for seen in proposal.evidence.quotes)]


def said_for(store: Store, entry: Entry, check: Check | None) -> list[str]:
    """Of a filed rule. `check` is its candidate, if that is still found."""
    said = [cited.text for cited in citations.of(store, entry.id) if cited.kind == "quote"]
    said += sources_of(store, check) if check else []
    if not said and (entry.origin == "asserted" or entry.rule.source in _MAY_QUOTE):
        return [entry.rule.statement]  # its sessions are gone, so nothing shows that it is not a quote
    return said


def sources_of(store: Store, check: Check) -> list[str]:
    """A miner words a rule from its quotes. A reader may have copied anything in the sessions that it read."""
    read = {seen.session for seen in check.sightings} if check.name in (LESSON, READER) else ()
    return [*(seen.quote for seen in check.sightings), *(text for session in read for text in typed_in(store, session))]


def typed_in(store: Store, session: int) -> list[str]:
    """The person's turns and the agent's commands."""
    steps = [entry.step for entry in sessions.load(store, session).entries]
    return [step.text if isinstance(step, Say) else step.command for step in steps if isinstance(step, Say | Run)]


def evidence_of(proposal: Proposal, quotes: bool) -> str:
    evidence, parts = proposal.evidence, []
    if proposal.origin == "asserted":
        parts.append("A developer stated this as a standard.")
    if proposal.troubled:
        verb = "Broken" if proposal.origin == "declared" else "Came up"
        parts.append(share(verb, len(proposal.troubled), len(evidence.sessions), proposal.troubled[-1].ended))
    if proposal.origin != "asserted" and evidence.objected:
        parts.append(f"A developer objected in {len(evidence.objected):,} of them.")
    if failed := sum(bool(fire.failure) for fire in evidence.fires):
        parts.append(f"Calls that failed: {failed:,}.")
    if undone := sum(bool(fire.undo) for fire in evidence.fires):
        parts.append(f"Calls that were undone: {undone:,}.")
    if (blame := proposal.blame) and not blame.sentence.path.startswith("~"):
        file = os.path.basename(path) if os.path.isabs(path := blame.sentence.path) else path
        parts.append(f"A sentence of {file} causes it, and should read: {blame.corrected}")
    if quotes:
        parts += [f'Said: "{seen.quote[:200]}"' for seen in evidence.quotes[-1:]]
        parts += [f"Seen: {fire.detail[:200]}" for fire in proposal.examples[:1]]
    return " ".join(parts) or "Not broken in the sessions that were read."


def share(verb: str, some: int, total: int, last: int) -> str:
    day = time.strftime("%Y-%m-%d", time.localtime(last / 1000))
    return f"{verb} in {some:,} of {total:,} session{'s' * (total != 1)}, last on {day}."
