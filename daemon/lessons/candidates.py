"""Candidates from readings. They are stored, replayed and decided with the mined ones."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from daemon import versions
from daemon.engine.schema import Rule
from daemon.lessons import bodies, merging, readings, shapes, topics, wording
from daemon.lessons.readings import Reading
from daemon.lessons.recorded import LESSON
from daemon.lessons.topics import Topic
from daemon.mining import candidates
from daemon.mining.candidates import Mined
from daemon.mining.check import Check, Declaration, Weighing, id_of
from daemon.mining.instructions import find
from daemon.mining.people.drafts import ENOUGH
from daemon.rulebook import book, marks
from store.database import Store
from store.reading_events import LESSON_ORDER

READER = "reader"


def from_readings(store: Store) -> tuple[object, Callable[[], Mined]]:
    """What they depend on besides the mined sources, and how to find them."""
    version = readings.version(store)
    if version == readings.NOTHING:
        return None, lambda: _ranked(store, [], Mined())
    return (version, book.version(store), versions.of_code("lessons")), lambda: _mine(store)


def _mine(store: Store) -> Mined:
    read, lessons, shaped = readings.every(store), merging.lessons(store), shapes.stored(store)
    found = [*topics.of_readings(read, lessons), *topics.of_sentences(candidates.everything(store).left)]
    checks = [check for topic in found for check in _checks(topic, shaped.get(topic.id))]
    return _ranked(store, lessons, Mined([*checks, *_written(read)]))


def _ranked(store: Store, lessons: list[merging.Merged], mined: Mined) -> Mined:
    """The hook cannot afford to merge lessons, so their order at session start is left for it."""
    with store.transaction():
        store.set_note(LESSON_ORDER, [each.entry.id if each.entry else each.id for each in lessons])
    return mined


def for_sentences(store: Store, sentences: list[Declaration]) -> list[Check]:
    """Of instruction files that are given for one run."""
    shaped = shapes.stored(store) if sentences else {}
    return [check for topic in topics.of_sentences(sentences) for check in _checks(topic, shaped.get(topic.id))]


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
        yield _check(topic, rule.body())
    if topic.note:
        yield _check(topic, topic.note | {"title": bodies.title(topic.note["title"]), "delivery": "session_context"})


def _check(topic: Topic, body: dict[str, Any]) -> Check:
    name = LESSON if topic.kind == "lesson" else READER
    body |= {"source": name, "source_ref": f"{name}:{topic.id}", "scope_repos": topic.repos}
    weighing = Weighing(harm="wasteful", audience="repo" if topic.repos else "org", shown_by="sightings", needs=1)
    if topic.kind == "lesson":
        body["do"] = topic.text
    if sentence := topic.declaration:
        at, folder = f"@{sentence.commit}" * bool(sentence.commit), sentence.repo and find.governed(sentence.path)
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
        needed = {} if asserted else {"needs" if rule.lane == "note" else "fires_in": ENOUGH}
        yield check._replace(weighing=check.weighing.model_copy(update=needed))


def _backing(reading: Reading, rule: Rule) -> str | None:
    said = [(each.quote, f"{each.statement} {each.quote}") for each in reading.facet.standards]
    said += [(quote, quote) for quote in reading.facet.corrections]
    fits = ((max(wording.share(rule.title, text), wording.share(rule.statement, text)), quote) for quote, text in said)
    fit, quote = max(fits, default=(0, None))
    return quote if fit >= 0.5 else None
