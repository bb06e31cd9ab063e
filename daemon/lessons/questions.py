"""What a reader is asked: a prompt from the package, a schema from the models, and bounded material."""

from collections.abc import Iterable
from importlib.resources import files
from itertools import takewhile
from typing import Any

from pydantic import BaseModel

from daemon.hosts.reading import Question
from daemon.ingest import folders
from daemon.ingest.history import SessionRow
from daemon.ingest.secrets import redact
from daemon.lessons import digests, wording
from daemon.lessons.facets import Facet
from daemon.lessons.merging import Merged
from daemon.lessons.shapes import Shape
from daemon.lessons.topics import Topic
from daemon.lessons.wording import cut
from daemon.mining.check import Declaration
from daemon.mining.documents import Document
from store import sessions
from store.database import Store

MAX_SHAPING_BYTES = 12_000
_KNOWN_TITLES = 12
# What the prompts do not explain. A reader may still write any of it.
_UNASKED = {
    *("host", "repo", "candidates", "branch", "status", "min_edits", "display_name", "armed_by_rx", "warn_once_per"),
    *("predicts_rx", "unquoted_rx", "backticks", "piped", "piped_to_rx", "feeds_rx", "push_to"),
}


def prompt(name: str) -> str:
    return (files("daemon.lessons") / "prompts" / f"{name}.md").read_text(encoding="utf-8")


def schema(key: str, model: type[BaseModel]) -> dict[str, Any]:
    """Of an object with a list of these under the key, in the strict subset that every host takes."""
    item = model.model_json_schema()
    return _strict({"type": "object", "properties": {key: {"type": "array", "items": item}}}, item.get("$defs", {}))


def _strict(node: dict[str, Any], known: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in node:
        return _strict(known[node["$ref"].rpartition("/")[2]], known)
    if "anyOf" in node:
        choices = [_strict(choice, known) for choice in node["anyOf"]]
        plain = all(choice.keys() == {"type"} for choice in choices)
        return {"type": [choice["type"] for choice in choices]} if plain else {"anyOf": choices}
    strict: dict[str, Any] = {key: node[key] for key in ("type", "enum") if key in node}
    if "items" in node:
        strict["items"] = _strict(node["items"], known)
    if "properties" in node:
        fields = {name: _strict(each, known) for name, each in node["properties"].items() if name not in _UNASKED}
        strict |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    return strict


def reading(store: Store, rows: list[SessionRow], lessons: list[Merged]) -> Question:
    parts = [*(digests.of(row, sessions.load(store, row.key)) for row in rows), known_lessons(rows, lessons)]
    return Question(prompt("reading"), "\n\n".join(filter(None, parts)), schema("facets", Facet))


def known_lessons(rows: list[SessionRow], lessons: list[Merged]) -> str:
    """Only of these sessions' repositories, since the person chose to send no others."""
    repos = {row.repo for row in rows}
    titles = [cut(each.lesson.title, 60) for each in lessons if each.state != "rejected" and repos & set(each.repos)]
    return f"## Known lessons: {' | '.join(titles[:_KNOWN_TITLES])}" if titles else ""


def items(store: Store, topics: Iterable[Topic], documents: list[Document]) -> dict[str, str]:
    """By id, as many of the topics as one call has room for."""
    found, room = {}, MAX_SHAPING_BYTES
    for topic in topics:
        context = _setting(topic.declaration, documents) if topic.declaration else _evidence(store, topic)
        text = redact("\n  ".join([f"- id={topic.id} {topic.kind}: {cut(topic.text, 400)}", *context]))
        if (room := room - len(text.encode()) - 1) < 0:
            break
        found[topic.id] = text
    return found


def shaping(listed: Iterable[str]) -> Question:
    return Question(prompt("shaping"), "\n".join(listed), schema("checks", Shape))


def _setting(sentence: Declaration, documents: list[Document]) -> list[str]:
    """Its heading and folder, and the list or code that it introduces."""
    document = next((each for each in documents if (each.repo, each.path) == (sentence.repo, sentence.path)), None)
    folder = f" (for {document.folder}/)" if document and document.folder else ""
    lines = [f"under: {cut(sentence.heading, 60)}{folder}"] * bool(sentence.heading or folder)
    if document and sentence.text.endswith(":"):
        ending, written = wording.plain(sentence.text)[-25:], document.text.splitlines()
        at = next((at for at, line in enumerate(written) if wording.plain(line).endswith(ending)), len(written))
        following = takewhile(lambda line: not line.startswith("##"), written[at + 1 : at + 14])
        if text := " ".join(" ".join(line for line in following if "```" not in line).split()):
            lines.append(f"then: {text[:240]}")
    return lines


def _evidence(store: Store, topic: Topic) -> list[str]:
    if not (quoted := [seen for seen in topic.sendable if seen.quote]):
        return [f"also: {cut(seen.detail, 160)}" for seen in topic.sendable if seen.detail != topic.text][:2]
    seen, session = quoted[-1], sessions.load(store, quoted[-1].session)
    at = next((at for at, entry in enumerate(session.entries) if entry.key == seen.step), 0)
    top = folders.project_top(session.cwd, session.worktree)
    offence = digests.likest(session.entries, at, top, f"{topic.text} {seen.quote}")
    return list(filter(None, (f"person: {cut(seen.quote, 140)}", offence)))
