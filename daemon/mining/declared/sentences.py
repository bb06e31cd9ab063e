"""A passage as the grammar sees it: its clauses, in the frame that stands around it."""

import re
from typing import NamedTuple

from daemon.mining.declared import clauses, lazy, samples, sequences
from daemon.mining.declared.frames import Frame
from daemon.mining.declared.outline import Passage, Section
from daemon.mining.declared.terms import Lexicon
from daemon.mining.declared.translate import to_english

MAX_SENTENCE = 600
_POINTS_ON = lazy.compile(r"(?i)\brun (?:all of )?(?:these|the following)\b")
_MAX_COMMANDS = 8


class Clause(NamedTuple):
    opening: str
    """Such as "before committing"."""
    words: str

    @property
    def is_ban(self) -> bool:
        return self.words.startswith("never ")

    @property
    def whole(self) -> str:
        return f"{self.opening} {self.words}".strip()


class Sentence(NamedTuple):
    passage: Passage
    text: str
    frame: Frame
    clauses: list[Clause]
    labels: list[str]
    """Its own labels, lead-ins and headings, masked, the nearest first."""


class Parser:
    """For the passages of one file."""

    def __init__(self) -> None:
        self.lexicon = Lexicon()
        self._labels: dict[str, list[str]] = {}
        self._frames: dict[tuple[str, ...], Frame] = {(): Frame()}

    def parse(self, section: Section, passage: Passage) -> Sentence:
        is_heading = passage is section.passages[0]
        above = [*section.headings[: -1 if is_heading else None], *passage.leads]
        labels = [label for text in above for label in self._labelled(text)]
        frame = self._frame(tuple(labels))
        read, shown = samples.row(passage) if passage.cells else passage.text, passage.text
        if (shell := samples.commands(passage)) and (is_heading or read.endswith(":") or _POINTS_ON.search(read)):
            read, shown = self._with_commands(read, frame, shell) or (read, shown)
        *own, body = self._labelled(read)
        said: list[Clause] = []
        framed = passage.listed or bool(passage.cells)
        for label in own:
            if (inner := frame.under(label)).says_more_than(frame):
                frame, framed = inner, True
            else:
                said += _clauses(label, frame if framed and "§" in label else Frame())
                framed = framed and "§" not in label
        said += _clauses(body, frame if framed else Frame())
        return Sentence(passage, self._standing_alone(shown, passage, above), frame, said, [*labels, *own][::-1])

    def _standing_alone(self, text: str, passage: Passage, above: list[str]) -> str:
        """With the lead-in or heading that says when it holds, or that turns it into a ban."""
        if passage.cells:
            return "; ".join(f"{column}: {cell}" if column else cell for column, cell in passage.cells if cell)
        labels: tuple[str, ...] = ()
        intro = ""
        for lead in above:
            outer, labels = self._frame(labels), (*labels, *self._labelled(lead))
            inner = self._frame(labels)
            if inner.opening != outer.opening or (inner.ban and passage.listed and lead is above[-1]):
                intro = lead
        if sequences.moments(self._labelled(passage.text)[-1]) and sequences.moments(self._labelled(intro)[-1]):
            return text
        return f"{intro.rstrip(':. ')}: {text}" if intro and len(intro) < 120 else text

    def _labelled(self, text: str) -> list[str]:
        if text not in self._labels:
            self._labels[text] = clauses.labelled(to_english(self.lexicon.mask(text[:MAX_SENTENCE])))
        return self._labels[text]

    def _frame(self, labels: tuple[str, ...]) -> Frame:
        for depth in range(1, len(labels) + 1):
            if labels[:depth] not in self._frames:
                self._frames[labels[:depth]] = self._frames[labels[: depth - 1]].under(labels[depth - 1])
        return self._frames[labels]

    def _with_commands(self, text: str, frame: Frame, shell: list[str]) -> tuple[str, str] | None:
        """A sentence that a block of commands completes: as the grammar reads it, and as it is shown."""
        last, named = self._labelled(text)[-1], ", ".join(f"`{line}`" for line in shell[:_MAX_COMMANDS])
        inner, start = frame.under(last), text.rstrip(":.")
        shown = f"{start}: {named}"
        if inner.ban or inner.opening != frame.opening:
            return shown, shown
        if sequences.moments(last):
            return f"{start} with {named}", shown
        if sequences.moments(inner.opening) and not (inner.conditional or re.search(r"\b(?:or|can|may|to)\b", last)):
            return f"Run {named}", shown
        return None


def _clauses(text: str, frame: Frame) -> list[Clause]:
    """An opening phrase governs the rest of the sentence."""
    said, opening = [], ""
    for at, part in enumerate(clauses.split(text)):
        own, rest = clauses.opening(part)
        # "To add a package, use X; never edit Y": a purpose is about its own clause only.
        opening = own or ("" if opening.startswith("to ") else opening)
        for plain in clauses.plain(rest if at else frame.applied(rest)):
            inner, words = clauses.opening(plain)
            said.append(Clause(f"{opening} {inner}".strip(), words))
    return said
