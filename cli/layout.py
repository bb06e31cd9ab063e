"""Wrapped and labelled lines, as wide as the terminal."""

from cli.blocks import Block, Field, Item, Line, Record, Row, Section, Tone
from cli.text import columns, folded, one_line, say, verbatim

_LABEL_WIDTH = 17
_STYLES: dict[Tone, dict[str, bool | str]] = {
    "plain": {},
    "strong": {"bold": True},
    "quiet": {"dim": True},
    "good": {"fg": "green"},
    "warning": {"fg": "yellow"},
}


def width() -> int:
    return min(columns(), 120)


def wrap(text: str, lead: str = "", **style: bool | str) -> None:
    verbatim(folded(text, lead, width(), split_words=True), **style)


def field(label: str, text: str, **style: bool | str) -> None:
    wrap(text, f"    {label} ".ljust(_LABEL_WIDTH), **style)


def cut_field(label: str, text: str) -> None:
    say(f"    {label}".ljust(_LABEL_WIDTH) + one_line(text, width() - _LABEL_WIDTH))


def heading(text: str) -> None:
    say(f"\n{text}", bold=True, underline=True)


def section(shown: Section) -> None:
    if shown.blocks:
        heading(shown.title)
    for block in shown.blocks:
        draw(block, "    ")


def draw(block: Block, indent: str = "") -> None:
    if isinstance(block, Line):
        wrap(block.text, indent, **_STYLES[block.tone])
    elif isinstance(block, Item):
        wrap(block.text, lead := f"{indent}{block.id}  " if block.id else f"{indent}- ")
        for line in block.below:
            draw(line, " " * len(lead))
    elif isinstance(block, Field):
        field(f"{block.label}:", block.text)
    elif isinstance(block, Record):
        _title(f"    {block.id}  {block.title}", block.tag)
        for each in block.fields:
            draw(each)
    else:
        _row(block)


def _title(title: str, tag: str) -> None:
    say()
    if len(title) + 2 + len(tag) <= width():
        say((title + tag.rjust(width() - len(title))).rstrip(), bold=True)
    else:
        wrap(title[4:], title[:4], bold=True)
        if tag:
            say(tag.rjust(width()), bold=True)


def _row(row: Row) -> None:
    _title(f"{row.number:>2}  {row.title}", row.tag)
    for ground in row.grounds:
        draw(ground)
    for index, line in enumerate(row.seen):
        cut_field("" if index else "Seen:", line)
    field("With it on:", row.effect)
    if _LABEL_WIDTH + len(action := f"{row.command}   ({row.mode})") <= width():
        field("→ Turn on", action, fg="green")
    else:
        verbatim("    → Turn on".ljust(_LABEL_WIDTH) + row.command, fg="green")
        wrap(f"({row.mode})", " " * _LABEL_WIDTH, fg="green")
    if row.evidence:
        field("evidence:", row.evidence, dim=True)
