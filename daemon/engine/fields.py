"""Field types for the files that people write."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, StringConstraints

from daemon.engine import patterns
from daemon.engine.specs import Spec

MAX_ITEMS = 1000
MAX_ITEM = 2000


def _listed(value: object) -> object:
    if not isinstance(value, str | list | tuple):
        raise ValueError("should be a text, or a list of texts")
    items = [value] if isinstance(value, str) else value
    if len(items) > MAX_ITEMS:
        raise ValueError(f"has {len(items):,} items. Keep it to {MAX_ITEMS:,}")
    if any(isinstance(item, str) and len(item) > MAX_ITEM for item in items):
        raise ValueError(f"has an item of over {MAX_ITEM:,} characters. Shorten it")
    return items


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _one_line(value: object) -> object:
    """Titles that look the same must be the same. That can lengthen one, so it comes before the length is checked."""
    return unicodedata.normalize("NFC", " ".join(value.split())) if isinstance(value, str) else value


def _pattern(pattern: str) -> str:
    if problem := patterns.problem(pattern):
        raise ValueError(problem)
    return pattern


def _command(text: str) -> str:
    Spec.parse(text)
    return text


OneOrMany = BeforeValidator(_listed)
OneLine = BeforeValidator(_one_line)
AnyCase = BeforeValidator(_lowered)

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[tuple[Text, ...], OneOrMany]
Pattern = Annotated[str, StringConstraints(min_length=1), AfterValidator(_pattern)]
Commands = Annotated[tuple[Annotated[Text, AfterValidator(_command)], ...], OneOrMany]
