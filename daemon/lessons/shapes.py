"""The checks that a reader shapes for topics: their schema, their trial, and the stored ones."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from daemon import userfiles
from daemon.engine.fields import Text, Texts
from daemon.engine.schema import Examples, Matcher, Ordering, Rule
from daemon.ingest import history
from daemon.lessons import answers, bodies
from daemon.lessons.facets import Answer, Statement
from daemon.lessons.topics import Topic
from daemon.rulebook import book
from store import log
from store.database import Store, as_json
from store.errors import RulesError
from store.events import event_row
from store.reading_events import Shaped


class Shape(Answer):
    id: Text
    title: Annotated[Text, Field(max_length=200)] | None = None
    statement: Statement | None = None
    matcher: Matcher | None = None
    ordering: Ordering | None = None
    anchors: Texts = ()
    unless_asked_rx: str | None = None
    examples: Examples | None = None


class Tried(NamedTuple):
    id: str
    rule: Rule | None
    """None if no check fits, or if it has problems."""
    problems: tuple[str, ...] = ()
    check: str = ""
    """As it was written, to show to its reader with the problems."""


def tried(item: object, topics: Mapping[str, Topic]) -> Tried:
    id = str(item.get("id", "?"))[:40] if isinstance(item, dict) else "?"
    check = ""
    try:
        if isinstance(fields := _without_nulls(answers.fields_of(item)), dict):
            check = json.dumps({key: fields[key] for key in ("matcher", "ordering", "anchors") if key in fields})
        shape = userfiles.validate(Shape, fields, "check")
        if shape.id not in topics:
            return Tried(id, None, ("Nothing with this id waits for a check.",))
        rule = _rule(shape, topics[shape.id])
    except RulesError as error:
        return Tried(answers.fields_of(id), None, tuple(error.problem.replace("check: ", "").splitlines()), check)
    problems = bodies.failures(rule) if rule else []
    if rule and rule.lane != "note" and not (rule.examples and rule.examples.fires and rule.examples.silent):
        problems.append("examples: give at least one that fires and one that stays silent.")
    return Tried(shape.id, None if problems else rule, tuple(problems), check)


def _rule(shape: Shape, topic: Topic) -> Rule | None:
    body = shape.model_dump(exclude={"id"}, exclude_defaults=True)
    if not (shape.matcher or shape.ordering or shape.anchors):
        if topic.kind != "friction" or not shape.statement:  # the others already have their words
            return None
        body = {"statement": shape.statement, "delivery": "session_context"}
    body.setdefault("statement", topic.text)
    return userfiles.validate(Rule, body | {"title": bodies.title(shape.title or body["statement"])}, "check")


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items() if inner not in (None, [], "")}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value


def save(store: Store, shaped: Iterable[tuple[Topic, Rule | None]]) -> None:
    with store.transaction():
        for topic, rule in shaped:
            sessions = tuple(sorted({seen.session for seen in topic.sightings}))
            query = "SELECT count(*) FROM activity WHERE session IN (SELECT value FROM json_each(?))"
            if store.value(query, as_json(sessions)) == len(sessions):  # none was erased meanwhile
                body = book.as_text(rule) if rule else ""
                log.append(store, [event_row(Shaped(topic.id, history.now(), body, sessions))])


def stored(store: Store) -> dict[str, Rule | None]:
    """By topic. None where the reader found that no check fits."""
    latest = {shaped.id: shaped.body for _, _, shaped in log.of_types(store, Shaped)}
    return {id: Rule.model_validate_json(body) if body else None for id, body in latest.items()}
