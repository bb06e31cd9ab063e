"""Candidates from readings. They are stored, replayed and decided with the mined ones."""

from collections.abc import Iterable, Iterator
from typing import Any

from daemon.engine.schema import Rule
from daemon.lessons import bodies, readings, shapes, topics, wording
from daemon.lessons.merging import Merged
from daemon.lessons.readings import Reading
from daemon.lessons.recorded import Instructions
from daemon.lessons.source import LESSON, READER
from daemon.lessons.topics import Topic
from daemon.mining import candidates
from daemon.mining.check import Check, Declaration, Weighing, id_of
from daemon.mining.instructions import find
from daemon.mining.people.drafts import ENOUGH
from daemon.rulebook import book, marks
from daemon.rulebook.book import Entry
from store.database import Store


def of(store: Store, lessons: list[Merged], instructions: Instructions) -> list[Check]:
    read = readings.every(store)
    found = topics.of_readings(read, lessons, instructions) + topics.of_sentences(candidates.everything(store).left)
    return [*_of_topics(store, found), *_written(read)]


def of_sentences(store: Store, sentences: list[Declaration]) -> list[Check]:
    return _of_topics(store, topics.of_sentences(sentences))


def _of_topics(store: Store, found: list[Topic]) -> list[Check]:
    shaped = shapes.stored(store)
    return [check for topic in found for check in _checks(topic, shaped.get(topic.id))]


def compiled(topic: Topic) -> Rule | None:
    """A reader is asked only for what the compiler cannot say."""
    if not (topic.wants_a_check and topic.kind in ("standard", "lesson")):
        return None
    from daemon.mining import declared  # slow to import

    rules = declared.shape(topic.text)
    return rules[0] if len(rules) == 1 else None


def _checks(topic: Topic, shaped: Rule | None) -> Iterator[Check]:
    """The check is preferred, and the note is what is left if replay speaks against it."""
    if rule := shaped or compiled(topic):
        yield _promoted(topic, rule, topic.filed_note) if topic.filed_note else _check(topic, rule.body())
    if topic.note:
        yield _check(topic, topic.note | {"title": bodies.title(topic.note["title"]), "delivery": "session_context"})


def _promoted(topic: Topic, rule: Rule, note: Entry) -> Check:
    """The person has answered the note, not its check, so that is a new candidate which would replace it."""
    same_title = marks.title(rule) == marks.title(note.rule)
    title = bodies.title(f"Check: {rule.title}") if same_title else rule.title
    body = rule.body() | {"title": title, "supersedes_rule_id": note.id}
    return _check(topic._replace(id=id_of("promoted", topic.id)), body)


def _check(topic: Topic, body: dict[str, Any]) -> Check:
    name = LESSON if topic.kind == "lesson" else READER
    body |= {
        "source": book.TO_DO if topic.is_to_do else name,
        "source_ref": f"{name}:{topic.id}",
        "scope_repos": topic.repos,
    }
    weighing = Weighing(harm="wasteful", audience="repo" if topic.repos else "org", shown_by="sightings", needs=1)
    if topic.kind == "lesson":
        body["do"] = topic.text
    if sentence := topic.declaration:
        at = f"@{sentence.commit}" if sentence.commit else ""
        folder = find.governed(sentence.path) if sentence.repo else None
        body |= {"claude_md": {"heading": sentence.heading, "text": sentence.text}, "scope_paths": folder or ()}
        body["source_ref"] = f"{sentence.path}{at}#{sentence.heading}"
        weighing = Weighing(harm="wasteful", audience="repo")
    rule = Rule.model_validate(body)
    return Check(topic.id, name, rule, weighing, topic.origin, topic.sightings, topic.declaration, topic.overruled)


def _written(read: Iterable[Reading]) -> Iterator[Check]:
    """A facet's own rule bodies. One is asserted if a quote backs it; otherwise history has to bear it out."""
    groups: dict[tuple[str, str], list[tuple[Reading, Rule]]] = {}
    for reading in read:
        for rule in reading.facet.candidates:
            groups.setdefault((reading.session.repo, marks.check(rule)), []).append((reading, rule))
    for (repo, _), group in groups.items():
        first, rule = group[0]
        seen = tuple(reading.sighting(_backing(reading, each)) for reading, each in group)
        id, asserted = id_of(READER, first.session.id, rule.title), any(each.quote for each in seen)
        topic = Topic(id, "standard", rule.statement, "asserted" if asserted else "observed", (repo,), seen)
        check = _check(topic, rule.body() | {"mode": "advise", "supersedes_rule_id": None, "claude_md": None})
        if not asserted:
            needed = {"needs": ENOUGH} if rule.lane == "note" else {"fires_in": ENOUGH}
            check = check._replace(weighing=check.weighing.model_copy(update=needed))
        yield check


def _backing(reading: Reading, rule: Rule) -> str | None:
    said = [(each.quote, f"{each.statement} {each.quote}") for each in reading.facet.standards]
    said += [(quote, quote) for quote in reading.facet.corrections]
    fits = ((max(wording.share(rule.title, text), wording.share(rule.statement, text)), quote) for quote, text in said)
    fit, quote = max(fits, default=(0, None))
    return quote if fit >= 0.5 else None
