"""The one schema of a rule. It extends the shape of MemHub's `create_rule`."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from daemon.engine.fields import MAX_ITEMS, AnyCase, Commands, OneLine, OneOrMany, Pattern, Text, Texts
from store.steps import Status

MAX_TITLE = 60
MAX_STATEMENT = 400

Lane = Literal["command", "edit", "ordering", "error", "name", "note"]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    def written(self) -> set[str]:
        """The fields that say something; a null or an empty list does not."""
        return {name for name in self.model_fields_set if getattr(self, name) != type(self).model_fields[name].default}


class CaseStep(Model):
    say: str | None = None
    run: str | None = None
    exit: Annotated[int, Field(gt=-(1 << 32), lt=1 << 32)] | None = None
    output: str | None = None
    edit: str | None = None
    added: str | None = None
    branch: str | None = None
    status: Status | None = None

    @model_validator(mode="before")
    @classmethod
    def _as_shown(cls, step: Any) -> Any:
        """A step that `rules sessions show --json` printed has more keys, or is of a kind that no rule sees."""
        if not isinstance(step, dict) or step.keys().isdisjoint(("at", "correction", "standard")):
            return step
        known = {key: value for key, value in step.items() if key in cls.model_fields}
        return known if known.keys() & {"say", "run", "edit"} else {"say": step.get("prompt", "")}

    @model_validator(mode="after")
    def _is_one_step(self) -> Self:
        if len(self.written() & {"say", "run", "edit"}) != 1:
            raise ValueError("a step has exactly one of say, run and edit")
        return self


def _as_steps(case: object) -> object:
    return [{"run": case}] if isinstance(case, str) else [case] if isinstance(case, dict) else case


Case = Annotated[list[CaseStep], Field(min_length=1, fail_fast=True), BeforeValidator(_as_steps)]


class Examples(Model):
    fires: Annotated[list[Case], Field(max_length=MAX_ITEMS)] = []
    silent: Annotated[list[Case], Field(max_length=MAX_ITEMS)] = []


_COMMAND_FIELDS = {"command", "command_rx", "command_not", "command_not_rx"}
_SHAPE_FIELDS = {"unquoted_rx", "backticks", "piped", "piped_to_rx", "feeds_rx", "body_rx", "body_not_rx", "push_to"}
# What each event may use, and what it needs at least one of.
_EVENT_FIELDS = {
    "bash": (_COMMAND_FIELDS | _SHAPE_FIELDS, {"command", "command_rx", "unquoted_rx", "body_rx"}),
    "edit": ({"path_rx", "path_not_rx", "content_rx", "content_not_rx", "code_only"}, {"path_rx", "content_rx"}),
    "output": (_COMMAND_FIELDS | {"content_rx", "content_not_rx"}, {"content_rx"}),
}


class Matcher(Model):
    event: Annotated[Literal["bash", "edit", "output"], AnyCase]
    command: Commands = ()
    command_rx: Pattern | None = None
    command_not: Commands = ()
    command_not_rx: Pattern | None = None
    unquoted_rx: Pattern | None = None
    backticks: bool | None = None
    piped: bool | None = None
    piped_to_rx: Pattern | None = None
    feeds_rx: Pattern | None = None
    body_rx: Pattern | None = None
    body_not_rx: Pattern | None = None
    push_to: Texts = ()
    path_rx: Pattern | None = None
    path_not_rx: Pattern | None = None
    content_rx: Pattern | None = None
    content_not_rx: Pattern | None = None
    code_only: bool = False
    warn_once_per: Annotated[Literal["session", "call", "turn", "file"], AnyCase] = "session"
    predicts_rx: Pattern | None = None

    @model_validator(mode="after")
    def _fits_its_event(self) -> Self:
        allowed, needed = _EVENT_FIELDS[self.event]
        if stray := self.written() - allowed - {"event", "warn_once_per", "predicts_rx"}:
            raise ValueError(f"{min(stray)} has no meaning with event {self.event!r}. Remove it, or change the event")
        if not self.written() & needed:
            raise ValueError(f"event {self.event!r} needs {' or '.join(sorted(needed))}")
        return self


Arming = Annotated[Literal["edit", "write", "session", "prompt"], AnyCase]


class Ordering(Model):
    required_command_rx: Pattern | None = None
    required_path_rx: Pattern | None = None
    gated_command_rx: Pattern
    gated_not_rx: Pattern | None = None
    armed_by_events: Annotated[tuple[Arming, ...], Field(min_length=1), OneOrMany] = ("edit", "write")
    armed_by_rx: Pattern | None = None
    path_rx: Pattern | None = None
    path_not_rx: Pattern | None = None
    min_edits: Annotated[int, Field(ge=1, le=1_000_000)] = 1
    display_name: str | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.required_command_rx) == bool(self.required_path_rx):
            raise ValueError("give exactly one of required_command_rx and required_path_rx")
        if ("prompt" in self.armed_by_events) != bool(self.armed_by_rx):
            raise ValueError("armed_by_rx and the event 'prompt' go together. Give both or neither")
        return self


class Sentence(Model):
    heading: str = ""
    text: str


def _as_sentence(value: object) -> object:
    return {"text": value} if isinstance(value, str) else value


class Rule(Model):
    title: Annotated[Text, Field(max_length=MAX_TITLE), OneLine]
    statement: Annotated[Text, Field(max_length=MAX_STATEMENT)]
    delivery: Annotated[Literal["agent_hook", "anchor_recall", "session_context"], AnyCase] = "agent_hook"
    matcher: Matcher | None = None
    ordering: Ordering | None = None
    anchors: Texts = ()
    mode: Annotated[Literal["advise", "pause", "block", "gate"], AnyCase] = "advise"

    scope_repos: Texts = ()
    scope_paths: Texts = ()
    scope_exclude_paths: Texts = ()
    scope_branches: Texts = ()
    scope_folders: Annotated[Literal["anywhere", "not_scratch", "project"], AnyCase] = "anywhere"
    unless_asked: bool = False
    unless_asked_rx: Pattern | None = None

    examples: Examples | None = None
    did: str | None = None
    what: str | None = None
    quote_rx: Pattern | None = None
    claude_md: Annotated[Sentence | None, BeforeValidator(_as_sentence)] = None
    source: str | None = None
    source_ref: str | None = None
    supersedes_rule_id: str | None = None
    min_hook_version: Annotated[str, Field(pattern=r"^v?\d{1,6}(\.\d{1,6})*$")] | None = None
    # MemHub's notes for a reader. They are kept and have no effect.
    when: str | None = None
    when_not: Texts = ()
    do: str | None = None
    why: str | None = None
    categories: Texts = ()

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, body: Any) -> Any:
        if not isinstance(body, dict):
            return body
        body = {key: value for key, value in body.items() if value is not None}
        if body.get("anchors"):
            body.setdefault("delivery", "anchor_recall")
        if "statement" not in body:
            origin = _as_sentence(body.get("claude_md"))
            parts = [body.get("what"), origin.get("text") if isinstance(origin, dict) else None]
            sentences = [part.strip().removesuffix(".") + "." for part in parts if isinstance(part, str)]
            if sentences:
                whole = " ".join(sentences)
                body["statement"] = whole if len(whole) <= MAX_STATEMENT else sentences[0]
        return body

    @model_validator(mode="after")
    def _has_one_check(self) -> Self:
        checks = self.written() & {"matcher", "ordering", "anchors"}
        if self.delivery == "agent_hook" and checks not in ({"matcher"}, {"ordering"}):
            raise ValueError("delivery 'agent_hook' needs exactly one of matcher and ordering, and no anchors")
        if self.delivery == "anchor_recall" and checks != {"anchors"}:
            raise ValueError("delivery 'anchor_recall' needs anchors, and no matcher or ordering")
        if self.delivery == "session_context" and checks:
            raise ValueError(f"delivery 'session_context' is a note. Remove {min(checks)}, or change the delivery")
        if self.mode != "advise" and self.lane not in ("command", "edit", "ordering"):
            raise ValueError("mode: only command, edit and ordering rules can pause or block. Use 'advise'")
        if self.unless_asked and not (self.matcher and self.matcher.command):
            raise ValueError("unless_asked takes its words from matcher.command. Here, use unless_asked_rx")
        return self

    @property
    def lane(self) -> Lane:
        if self.matcher:
            return "command" if self.matcher.event == "bash" else "edit" if self.matcher.event == "edit" else "error"
        return "ordering" if self.ordering else "name" if self.anchors else "note"

    def body(self) -> dict[str, Any]:
        """JSON that loads back as the same rule."""
        return {**self.model_dump(mode="json", exclude_defaults=True), "delivery": self.delivery}
