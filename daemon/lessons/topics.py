"""What a rule could be made of: standards, lessons and recurring friction in readings, and uncompiled sentences."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from daemon.ingest import history
from daemon.lessons import friction, routing, wording
from daemon.lessons.facets import Standard
from daemon.lessons.merging import Merged
from daemon.lessons.readings import Reading
from daemon.lessons.recorded import Instructions
from daemon.mining.check import Declaration, Origin, Sighting, id_of
from daemon.mining.people.drafts import ENOUGH
from daemon.rulebook.book import Entry


class Topic(NamedTuple):
    id: str
    kind: Literal["standard", "lesson", "friction", "sentence"]
    text: str
    origin: Origin
    repos: tuple[str, ...]
    """None means all."""
    sightings: tuple[Sighting, ...] = ()
    note: dict[str, Any] | None = None
    """The words of the note that it is offered as while it has no check."""
    wants_a_check: bool = True
    declaration: Declaration | None = None
    overruled: tuple[Sighting, ...] = ()
    filed_note: Entry | None = None
    is_to_do: bool = False
    sendable: tuple[Sighting, ...] = ()
    """The sightings in the sessions that the person chose to send a reader."""


def of_sentences(sentences: Iterable[Declaration]) -> list[Topic]:
    """A sentence keeps its id, and so its check, when its file is copied or moved."""
    found: dict[str, Topic] = {}
    for each in (each for each in sentences if not each.enforced_by):
        id, repos = id_of("sentence", each.repo or "", each.text), (each.repo,) if each.repo else ()
        found.setdefault(id, Topic(id, "sentence", each.text, "declared", repos, declaration=each))
    return list(found.values())


def of_readings(read: list[Reading], lessons: list[Merged], instructions: Instructions | None = None) -> list[Topic]:
    """With `instructions`, a standard that they have come to say is no note."""
    offered = [each for each in lessons if each.state in ("new", "proposed", "accepted")]
    for_the_agent = [each for each in offered if not each.is_to_do]
    return [*_standards(read, for_the_agent, instructions), *map(_lesson, offered), *_frictions(read)]


def _lesson(merged: Merged) -> Topic:
    lesson, repos = merged.lesson, merged.repos
    note = {"title": lesson.title, "statement": routing.statement(lesson), "do": lesson.rule}
    return Topic(
        merged.id,
        "lesson",
        lesson.rule,
        "asserted" if "A1" in merged.admitted_by else "observed",
        tuple(repos) if len(repos) == 1 else (),
        merged.sightings,
        note,
        wants_a_check=merged.promoted or lesson.route in ("hook", "lint", "path_rule"),
        filed_note=merged.entry if merged.entry and merged.entry.rule.lane == "note" else None,
        is_to_do=merged.is_to_do,
    )


class _Stated(NamedTuple):
    reading: Reading
    standard: Standard

    @property
    def sighting(self) -> Sighting:
        return self.reading.sighting(self.standard.quote)

    def meets(self, other: "_Stated") -> bool:
        anywhere = "org" in (self.standard.scope, other.standard.scope)
        near = anywhere or self.reading.session.repo == other.reading.session.repo
        return near and wording.likeness(self.standard.statement, other.standard.statement) >= wording.ALIKE


def _standards(read: list[Reading], lessons: list[Merged], instructions: Instructions | None) -> Iterator[Topic]:
    """When statements conflict, the latest wins."""
    taught = [(seen.sighting.step, seen.lesson.rule) for each in lessons for seen in each.seen]
    stated = [_Stated(reading, standard) for reading in read for standard in reading.facet.standards]
    groups: list[tuple[list[_Stated], list[_Stated]]] = []
    for each in sorted(stated, key=lambda each: (-each.sighting.at, -each.reading.seq)):
        text = each.standard.statement
        if any(step == each.sighting.step and wording.same(text, rule) for step, rule in taught):
            continue
        if group := next((group for group in groups if group[0][0].meets(each)), None):
            agreeing, overruled = group
            (overruled if wording.opposed(agreeing[0].standard.statement, text) else agreeing).append(each)
        else:
            groups.append(([each], []))
    for agreeing, overruled in groups:
        # The first to be read gives the id and the words, so that a later reading changes neither.
        first = min(agreeing, key=lambda each: each.reading.seq)
        text, everywhere = first.standard.statement, any(each.standard.scope == "org" for each in agreeing)
        repos = {each.reading.session.repo for each in agreeing}
        written = text in first.reading.recorded or (instructions and instructions.saying(text, repos))
        yield Topic(
            id_of("standard", first.reading.session.id, wording.plain(text)),
            "standard",
            text,
            "asserted",
            () if everywhere else (first.reading.session.repo,),
            tuple(dict.fromkeys(each.sighting for each in reversed(agreeing))),
            None if written else {"title": text, "statement": text},
            overruled=tuple(each.sighting for each in reversed(overruled)),
        )


def _frictions(read: list[Reading]) -> Iterator[Topic]:
    for cluster in friction.clusters(read):
        if history.independent(cluster.sessions) >= ENOUGH:
            first = cluster.remarks[0]
            id = id_of("friction", first.reading.session.id, first.text)
            seen = tuple(remark.reading.sighting(None, remark.text) for remark in cluster.remarks)
            yield Topic(id, "friction", first.text, "observed", (first.reading.session.repo,), seen)
