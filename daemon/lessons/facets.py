"""The schema of a reading. What readers are told to write is made from these models."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from daemon.engine.fields import AnyCase, OneOrMany, Text
from daemon.engine.schema import MAX_STATEMENT, Rule

MAX_ITEMS = 50

Category = Literal[
    "wrong_approach",
    "misunderstood_request",
    "buggy_code",
    "unverified_claim",
    "wrong_environment",
    "wrong_source",
    "autonomy_overreach",
    "environment_issue",
    "tool_failure",
]
Outcome = Literal["achieved", "mostly", "partial", "not"]
Admit = Literal["A1", "A2", "A3", "A4"]
Reject = Literal["R1", "R2", "R3", "R4", "R5", "R6", "R7"]
NEED_THE_CODE: tuple[Reject, ...] = ("R1", "R3")
Route = Literal[
    "hook", "instruction", "path_rule", "skill", "memory", "subagent", "command", "setting", "lint", "task", "person"
]
NOT_FOR_THE_AGENT: tuple[Route, ...] = ("task", "person")

Prose = Annotated[Text, Field(max_length=2000)]
Statement = Annotated[Text, Field(max_length=MAX_STATEMENT)]
Raised = BeforeValidator(lambda code: code.strip().upper() if isinstance(code, str) else code)
Few = Field(max_length=MAX_ITEMS)


class Answer(BaseModel):
    """Part of what a reader writes."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: Any) -> Any:
        """A strict schema makes a model write every key, if only as null."""
        if not isinstance(fields, dict):
            return fields
        return {key: value for key, value in fields.items() if value is not None and value != ""}


class Friction(Answer):
    category: Annotated[Category, AnyCase]
    detail: Prose
    evidence_turn: Annotated[int, Field(ge=0)] | None = None


class Standard(Answer):
    statement: Statement
    quote: Prose
    scope: Annotated[Literal["org", "repo"], AnyCase] = "repo"


class Objection(Answer):
    code: Annotated[Reject, Raised]
    note: Prose | None = None


class Lesson(Answer):
    title: Statement
    rule: Statement
    why: Prose
    applies_when: Prose
    quote: Prose | None = None
    admit: Annotated[tuple[Annotated[Admit, Raised], ...], OneOrMany] = ()
    reject: Annotated[tuple[Objection, ...], Few] = ()
    checked_code: bool = False
    route: Annotated[Route, AnyCase] = "instruction"
    target: Prose | None = None
    text: Prose | None = None


class Facet(Answer):
    session_id: Text
    stamp: Text
    host: Text | None = None
    repo: Text | None = None
    underlying_goal: Prose
    outcome: Annotated[Outcome, AnyCase]
    friction: Annotated[tuple[Friction, ...], Few] = ()
    standards: Annotated[tuple[Standard, ...], Few] = ()
    corrections: Annotated[tuple[Prose, ...], OneOrMany, Few] = ()
    worked_well: Annotated[tuple[Prose, ...], OneOrMany, Few] = ()
    lessons: Annotated[tuple[Lesson, ...], Few] = ()
    candidates: Annotated[tuple[Rule, ...], Few] = ()

    def quotes(self) -> dict[str, str]:
        """By the field that holds each."""
        found = {f"standards[{n}].quote": each.quote for n, each in enumerate(self.standards, 1)}
        found |= {f"corrections[{n}]": quote for n, quote in enumerate(self.corrections, 1)}
        return found | {f"lessons[{n}].quote": each.quote for n, each in enumerate(self.lessons, 1) if each.quote}

    def statements(self) -> dict[str, str]:
        """What it would have an agent told, lessons apart, by field."""
        found = {f"standards[{n}]": each.statement for n, each in enumerate(self.standards, 1)}
        return found | {f"candidates[{n}]": each.statement for n, each in enumerate(self.candidates, 1)}
