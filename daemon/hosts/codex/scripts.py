"""The tool calls in a code-mode script, as far as its literals show them. The script is never run."""

import re
from collections.abc import Iterator

from daemon.hosts.loose import without_surrogates

_LITERAL = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+(?:`|\\?\Z)"""
_TOKEN = re.compile(
    rf"""(?s)\btools\.(?P<tool>\w+)\("""
    rf"""|["']?\b(?P<key>cmd|command|workdir|session_id)["']?\s*+:\s*+(?P<value>{_LITERAL}|\d+)"""
    rf"""|(?P<literal>{_LITERAL})|["'`][^\n]*+"""
)
_ESCAPE = re.compile(r"(?s)\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "", "\n": ""}


def calls(script: str) -> Iterator[tuple[str, dict[str, str]]]:
    """(tool, literal arguments) in order. A patch counts where its text stands, often before its call."""
    tool, arguments = "", dict[str, str]()
    patches = "tools.apply_patch" in script
    for token in _TOKEN.finditer(script):
        if token["tool"]:
            if tool:
                yield tool, arguments
            tool, arguments = token["tool"] if token["tool"] != "apply_patch" else "", {}
        elif token["key"]:
            arguments.setdefault(token["key"], _value(token["value"]))
        elif patches and "*** Begin Patch" in (token["literal"] or "")[:20]:
            if tool:
                yield tool, arguments
            tool = ""
            yield "apply_patch", {"input": _value(token["literal"])}
    if tool:
        yield tool, arguments


def _value(literal: str) -> str:
    if literal.isdigit():
        return literal
    text = _ESCAPE.sub(lambda m: chr(int(m[1][1:], 16)) if len(m[1]) > 1 else _ESCAPES.get(m[1], m[1]), literal[1:-1])
    return without_surrogates(text)
