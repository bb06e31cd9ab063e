"""Wrapped and labelled lines, as wide as the terminal."""

import shutil
import sys
import textwrap

from cli.text import one_line, say

_LABEL_WIDTH = 17


def width() -> int:
    return max(min(shutil.get_terminal_size().columns, 120), 50) if sys.stdout.isatty() else 120


def wrap(text: str, lead: str = "", **style: bool | str) -> None:
    lines = textwrap.wrap(text, width(), initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False)
    say("\n".join(lines), **style)


def field(label: str, text: str, **style: bool | str) -> None:
    wrap(text, f"    {label}".ljust(_LABEL_WIDTH), **style)


def cut_field(label: str, text: str) -> None:
    say(f"    {label}".ljust(_LABEL_WIDTH) + one_line(text, width() - _LABEL_WIDTH))


def heading(text: str) -> None:
    say(f"\n{text}", bold=True, underline=True)
