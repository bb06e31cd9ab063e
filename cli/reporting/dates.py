"""A date as people write it."""

import re
from contextlib import suppress
from datetime import datetime

import click

_SPELLINGS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_EARLIEST_YEAR = 2000


def past_date(_: click.Context, __: click.Parameter, text: str | None) -> int | None:
    """In milliseconds. A day starts at local midnight."""
    if text is None:
        return None
    if not (moment := _read(text.strip())) or moment.year < _EARLIEST_YEAR:
        unclear = re.fullmatch(r"\d\d?\W\d\d?\W\d+", text.strip())
        problem = "could have the day or the month first" if unclear else f"is not a date from {_EARLIEST_YEAR} on"
        raise click.BadParameter(f"{text[:40]!r} {problem}. Write it as 2026-03-01 or 1 Mar 2026.")
    if moment.year > (now := datetime.now()).year + 1 or moment.timestamp() > now.timestamp():
        raise click.BadParameter(f"{text!r} is in the future. Give the day on which something changed.")
    return int(moment.timestamp() * 1000)


def _read(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text.upper())
    words, now = (
        " ".join(re.findall(r"\d+|[a-z]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)", "", text.lower()))),
        datetime.now(),
    )
    for spelling in _SPELLINGS:
        with suppress(ValueError):
            return datetime.strptime(words, spelling)
        for year in (now.year, now.year - 1):  # the report leaves this year out
            with suppress(ValueError):
                if (moment := datetime.strptime(f"{words} {year}", spelling)) <= now:
                    return moment
    return None
