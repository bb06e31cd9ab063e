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

HOST_TITLES = HOSTS.titles


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str, limit: int = 200) -> str:
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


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


def say(text: str = "", **style: bool | str) -> None:
    """A line, styled only on a terminal."""
    plain = printable(text)
    click.echo(click.style(plain, **style) if style and not os.environ.get("NO_COLOR") else plain)  # type: ignore[arg-type]


def table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for line in (header, *rows):
        say("  ".join(map(str.ljust, line, widths)).rstrip(), dim=line is header)


def print_json(value: object) -> None:
    # ASCII only, so that no control character or encoding gets in a script's way.
    click.echo(json.dumps(value, indent=2 if sys.stdout.isatty() else None))
