"""Values whose shape a model or a tool chose, and so may be anything."""

import json
from typing import Any


def field(table: object, name: str) -> str:
    """A text field of something that the model or host may have shaped otherwise."""
    value = table.get(name) if isinstance(table, dict) else None
    return value if isinstance(value, str) else ""


def inner(table: object, *names: str) -> Any:
    """What lies under these keys, or None."""
    for name in names:
        table = table.get(name) if isinstance(table, dict) else None
    return table


def without_surrogates(text: str) -> str:
    """U+FFFD for each lone surrogate, which Node writes and msgspec, RE2 and SQLite refuse."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def well_formed(value: object) -> bytes:
    return without_surrogates(json.dumps(value, ensure_ascii=False)).encode()


def embedded(value: object) -> dict[str, Any]:
    """The object in a string of JSON, or an empty one."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = json.loads(well_formed(json.loads(value)) if "\\ud" in value.lower() else value)
        except (ValueError, RecursionError):
            return {}
    return value if isinstance(value, dict) else {}
