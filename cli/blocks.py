"""What a report says, apart from how it is drawn. The terminal and the page both draw these."""

from typing import Literal, NamedTuple

Tone = Literal["plain", "strong", "quiet", "good", "warning"]


class Line(NamedTuple):
    """A paragraph. Text in `backticks` is code."""

    text: str
    tone: Tone = "plain"


class Item(NamedTuple):
    text: str
    id: str = ""
    """Of the rule or lesson that it is about. With none, it gets a bullet."""
    below: tuple[Line, ...] = ()


class Field(NamedTuple):
    label: str
    text: str


class Row(NamedTuple):
    """One proposed rule."""

    number: int
    id: str
    title: str
    tag: str
    grounds: list[Field]
    seen: list[str]
    effect: str
    command: str
    mode: str
    evidence: str


class Record(NamedTuple):
    """How one rule that is on has done."""

    id: str
    title: str
    tag: str
    tone: Tone
    fields: list[Field]


Block = Line | Item | Field | Row | Record


class Section(NamedTuple):
    """One with no blocks is left out."""

    title: str
    blocks: list[Block]
