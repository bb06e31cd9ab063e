"""Changing a JSON file's value while all that stays the same keeps its exact text."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_SPACE = re.compile(r"[ \t\r\n]*")
_decode = json.JSONDecoder().raw_decode


class _Style(NamedTuple):
    newline: str
    """With the indentation so far. Empty inside a value that is written on one line."""
    indent: str


class _Member(NamedTuple):
    key: str
    value: Any
    head: str
    """From the comma to the value."""
    text: str
    tail: str


def edited(text: str, value: Any) -> str:
    """What is new takes the text's indentation and line ends."""
    if not (old := text.strip(" \t\r\n\ufeff")):
        return json.dumps(value, indent=2) + "\n"
    indent = re.search(r'\n([ \t]+)"', old)
    style = _Style("\r\n" if "\r\n" in text else "\n", indent[1] if indent else "  ")
    return text.replace(old, _spliced(old, json.loads(old), value, style), 1)


def _spliced(text: str, old: Any, new: Any, style: _Style) -> str:
    if old is new or old == new:
        return text
    if not (old and new and type(old) is type(new) and isinstance(new, dict | list)):
        return _fresh(new, style)
    members = list(_members(text))
    lead = members[0].head[: _skip(members[0].head, 0)]
    inner = style._replace(newline=lead if "\n" in lead else "")
    closing, members[-1] = members[-1].tail, members[-1]._replace(tail="")
    parts = []
    for key, value in new.items() if isinstance(new, dict) else (("", item) for item in new):
        if kept := next((m for m in members if m.key == key and (isinstance(new, dict) or m.value == value)), None):
            members.remove(kept)
            parts.append(kept.head + _spliced(kept.text, kept.value, value, inner) + kept.tail)
        else:
            name = f"{json.dumps(key)}: " if isinstance(new, dict) else ""
            parts.append((inner.newline or " ") + name + _fresh(value, inner))
    return text[0] + ",".join(parts) + closing + text[-1]


def _fresh(value: Any, style: _Style) -> str:
    return json.dumps(value, indent=style.indent).replace("\n", style.newline) if style.newline else json.dumps(value)


def _members(text: str) -> Iterator[_Member]:
    start = 1
    while start < len(text):
        key, at = "", _skip(text, start)
        if text[0] == "{":
            key, at = _decode(text, at)
            at = _skip(text, _skip(text, at) + 1)
        value, end = _decode(text, at)
        yield _Member(key, value, text[start:at], text[at:end], text[end : _skip(text, end)])
        start = _skip(text, end) + 1


def _skip(text: str, at: int) -> int:
    return space.end() if (space := _SPACE.match(text, at)) else at
