"""The JSON Lines transcripts. They hold no ids, no results and no folder, and are rewritten on every turn."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

import msgspec

from daemon.hosts import files, lines
from daemon.hosts.cursor import places, tools, words
from daemon.hosts.loose import field, inner
from daemon.hosts.protocol import Reading, Search, Source
from store.events import Thread, slug_of
from store.steps import Edit, Interrupt, Reply, Run, Step, Tool

RICHNESS = 1

_ENCODE = msgspec.json.Encoder(order="sorted").encode  # a rewrite can reorder keys


def find(search: Search) -> Iterator[Source]:
    for source in _files(search, ".jsonl"):
        parts = source.name.removesuffix(".jsonl").split("/")
        chat = f"{parts[0]}/{parts[-1]}" if "subagents" in parts[1:-1] else parts[-1]
        yield source._replace(name=f"transcript/{chat}")


def count_old(search: Search) -> int:
    """Transcripts in the `.txt` format, which we do not read."""
    return sum(1 for _ in _files(search, ".txt"))


def _files(search: Search, suffix: str) -> Iterator[Source]:
    # A project's other folders can be large, and hold no conversations.
    for project in files.folders(places.projects(search.environment), search.unreadable):
        yield from files.walk(project / places.TRANSCRIPTS, (suffix,), search.unreadable, only=search.only)


def read(source: Source, position: bytes | None) -> Reading:
    reading = lines.read(source, position, TranscriptParser)
    steps = words.without_templates(reading.steps)
    if start := next((at for at, step in steps if step.id not in reading.approximate), 0):
        # Turns before the first time tag are nearer to it than to the file's last change.
        steps = [(start if at == source.modified else at, step) for at, step in steps]
    if reading.thread:
        project = Path(source.path.rpartition(f"/{places.TRANSCRIPTS}/")[0])
        reading.thread.cwd, reading.thread.slug = _folder(project, steps), slug_of(project.name)
    return reading._replace(steps=steps)


def _folder(project: Path, steps: list[tuple[int, Step]]) -> str:
    """The one known path that has the project's slug. The CLI notes a folder when the person trusts it."""
    trusted = field(places.details(project / ".workspace-trusted"), "workspacePath")
    databases = places.ide_databases({"HOME": str(project.parents[2])})
    opened = {folder for database in databases for folder in places.workspaces(database).values()}
    slug = slug_of(project.name)
    for known in ({trusted} - {""}, places.with_parents(_path(step) for _, step in steps), opened):
        if matches := [path for path in known if slug_of(path) == slug]:
            return matches[0] if len(matches) == 1 else ""
    return ""


def _path(step: Step) -> str:
    if type(step) is Run:
        return step.cwd
    return step.path if type(step) is Edit else step.detail if type(step) is Tool else ""


class TranscriptParser(lines.Parser):
    decoder: ClassVar[msgspec.json.Decoder[Any]] = msgspec.json.Decoder(dict[str, Any])
    record_types: ClassVar[frozenset[str]] = frozenset()
    rewritten: ClassVar[bool] = True

    turn: str = ""
    asked: str = ""
    """The last prompt's hash."""
    answered: bool = False
    """The turn seems to have ended: it is marked so, or the agent's latest record was words alone."""
    wrapped: bool = False
    seen: dict[str, int] = msgspec.field(default_factory=dict)
    """How often each prompt has occurred."""
    seen_in_turn: dict[str, int] = msgspec.field(default_factory=dict)

    @property
    def subagent(self) -> bool:
        return self.name.count("/") > 1

    def thread(self) -> Thread:
        _, session, *children = self.name.split("/")
        return Thread("cursor", session, (children or [session])[0], subagent=self.subagent, richness=RICHNESS)

    def feed(self, record: dict[str, Any]) -> Sequence[Step]:
        content = inner(record, "message", "content")
        if record.get("role") == "user":
            return self._prompt(words.text_of(content))
        if record.get("role") == "assistant":
            self.answered = all(field(block, "type") != "tool_use" for block in words.blocks(content))
            return [step for block in words.blocks(content) for step in self._block(block)]
        self.answered = self.answered or record.get("status") == "success"
        aborted = record.get("type") == "turn_ended" and "abort" in tools.first(record, "error", "status").lower()
        return [Interrupt(lines.mark(self.name, self.turn, "abort"))] if aborted and not self.subagent else []

    def _prompt(self, text: str) -> list[Step]:
        self.wrapped = self.wrapped or words.is_wrapped(text)
        typed = words.query(text, bare=not self.wrapped)
        # A prompt is sent again when the context is renewed, or the turn is retried.
        if typed is None or (lines.mark(typed) == self.asked and not self.answered):
            return []
        timestamp = words.timestamp(text)
        self.timestamp, self.approximate = timestamp or self.timestamp, not timestamp
        self.asked, self.answered, self.seen_in_turn = lines.mark(typed), False, {}
        self.turn = lines.mark(self.name, _occurrence(self.seen, typed))
        return [] if self.subagent else words.prompt(self.turn, typed)

    def _block(self, block: object) -> list[Step]:
        if field(block, "type") == "text" and not self.subagent:
            return [Reply(self._id(said), said)] if (said := words.reply(field(block, "text"))) else []
        if isinstance(block, dict) and block.get("type") == "tool_use":
            name, given = field(block, "name"), block.get("input")
            called = tools.calls(self._id((name, _ENCODE(given))), name, given, "", self.subagent)
            return called + tools.results(called, "unknown")
        return []

    def _id(self, content: object) -> str:
        return lines.mark(self.name, self.turn, _occurrence(self.seen_in_turn, content))


def _occurrence(seen: dict[str, int], content: object) -> tuple[str, int]:
    key = lines.mark(content)
    seen[key] = seen.get(key, 0) + 1
    return key, seen[key]
