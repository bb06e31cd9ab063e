"""Bounding and cleaning what a reader wrote, before any schema sees it."""

from typing import Any

from daemon.rulebook.drafts import cleaned
from store.errors import RulesError

MAX_FACETS = 1000
_MAX_DEPTH = 12


def listed(answer: object, key: str, where: str) -> list[Any]:
    """A list, one item, or an object that holds the list under the key."""
    items = answer.get(key, [answer]) if isinstance(answer, dict) else answer
    if not isinstance(items, list):
        raise RulesError(f"{where} does not hold a list of {key}.", f'Write [{{...}}, ...] or {{"{key}": [...]}}.')
    if len(items) > MAX_FACETS:
        raise RulesError(f"{where} holds {len(items):,} {key}.", f"Give at most {MAX_FACETS:,} at once.")
    return items


def fields_of(item: object) -> Any:
    """With no secret, and no nesting deeper than any answer has."""
    _descend(item, _MAX_DEPTH)
    return cleaned(item)


def _descend(value: object, levels: int) -> None:
    if not levels:
        raise RulesError(f"It is nested over {_MAX_DEPTH} deep.", "Remove the extra brackets.")
    if isinstance(value, dict | list) and len(value) > MAX_FACETS:  # before each text in it is redacted
        raise RulesError(f"It has a list of {len(value):,} items.", "Keep the few that matter.")
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _descend(inner, levels - 1)
