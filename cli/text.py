"""Words and numbers for people. Light enough for `rules status`."""

import json
import os
import re
import sys
import time

import click

from daemon.hosts import HOSTS

# Transcripts are data: none of their text may move the cursor, retitle the window or reorder a line.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

_NARROWEST, _USUAL_WIDTH = 50, 80
_SHORTEST_CUT = 12

HOST_TITLES = HOSTS.titles


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str, limit: int = 200) -> str:
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def per_host(counts: dict[str, int | None]) -> str:
    return ", ".join(f"{HOST_TITLES[host]} {'unknown' if n is None else f'{n:,}'}" for host, n in counts.items())


def day(at: int, approximate: bool = False) -> str:
    then = time.localtime(at / 1000)
    year = "" if then.tm_year == time.localtime().tm_year else f" {then.tm_year}"
    return f"{'about ' * approximate}{then.tm_mday} {time.strftime('%b', then)}{year}"


def iso(at: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at / 1000))


def ago(at: int) -> str:
    seconds = time.time() - at / 1000
    for size, unit in ((86_400, "day"), (3600, "hour"), (60, "minute")):
        if seconds >= size:
            return f"{count(int(seconds // size), unit)} ago"
    return "just now"


def short_path(path: str) -> str:
    home = os.path.expanduser("~")
    return "~" + path[len(home) :] if path.startswith(home + "/") else path


def short_paths(text: str) -> str:
    """Of every path in a sentence."""
    return re.sub(rf"(?<![^\s(]){re.escape(os.path.expanduser('~'))}/", "~/", text)


def columns(*, err: bool = False) -> int:
    """Piped output has no right edge."""
    if not (stream := sys.stderr if err else sys.stdout).isatty():
        return sys.maxsize
    given = os.environ.get("COLUMNS", "")  # importing shutil for this would cost `rules status` a twentieth of its time
    width = int(given) if given.isdecimal() else os.get_terminal_size(stream.fileno()).columns
    return max(width or _USUAL_WIDTH, _NARROWEST)


def folded(text: str, lead: str, width: int, *, split_words: bool = False) -> str:
    """Later lines hang under the first. A `rules` command stays on one line, so that it can be copied."""
    import textwrap

    text, commands = re.subn("`rules [^`]*`", lambda command: command[0].replace(" ", "\0"), printable(text))
    wrapper = textwrap.TextWrapper(
        width, lead, " " * len(lead), break_long_words=split_words and not commands, break_on_hyphens=False
    )
    return wrapper.fill(text).replace("\0", " ")


def _fitted(text: str, label: str, width: int) -> str:
    lines = (label + text).split("\n")
    for number, line in enumerate(lines):
        if len(line) > width:
            indent = len(label) if label and not number else 0
            indent = len(line) - len(line[indent:].lstrip(" "))
            parts = re.split(r"(?<=\.) (?=Next: )", line[indent:]) if not indent else [line[indent:]]
            if indent < width // 2:
                lines[number] = "\n".join(folded(part, line[:indent], width) for part in parts)
    return "\n".join(lines)


def say(text: str = "", label: str = "", /, **style: bool | str) -> None:
    """A terminal gets long lines broken between words, under their label or indent. A pipe gets them whole."""
    verbatim(_fitted(text, label, columns()), **style)


def note(text: str) -> None:
    """On standard error, so that --json stays JSON."""
    click.echo(printable(_fitted(text, "", columns(err=True))), err=True)


def verbatim(text: str, **style: bool | str) -> None:
    """For text that may be copied. It is styled only on a terminal."""
    plain = printable(text)
    click.echo(click.style(plain, **style) if style and not os.environ.get("NO_COLOR") else plain)  # type: ignore[arg-type]


def table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> None:
    """On a narrow terminal the widest columns are cut, but never an id."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for _ in range(sum(widths) + 2 * (len(widths) - 1) - columns()):
        widest = max((n for n, title in enumerate(header) if title != "ID"), key=widths.__getitem__)
        if widths[widest] > _SHORTEST_CUT:
            widths[widest] -= 1
    for line in (header, *rows):
        cells = (one_line(cell, width).ljust(width) for cell, width in zip(line, widths, strict=True))
        verbatim("  ".join(cells).rstrip(), dim=line is header)


def print_json(value: object) -> None:
    # ASCII only, so that no control character or encoding gets in a script's way.
    click.echo(json.dumps(value, indent=2 if sys.stdout.isatty() else None))
