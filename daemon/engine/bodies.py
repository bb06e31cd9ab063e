"""The prose that a command carries: a commit message, a pull request's body, or a heredoc."""

import posixpath
import re
from collections.abc import Mapping

from daemon.engine.shell import Command
from daemon.engine.specs import arguments

_TEXT = {"git": ("-m", "--message"), "gh": ("-b", "--body", "-t", "--title", "--notes", "-f", "--field", "--raw-field")}
_FILES = ("-F", "--file", "--body-file", "--notes-file", "--input")
_WHOLLY_EXPANDED = re.compile(r"(?:\w+=)?(?:\$\{?\w+\}?|\$\((?:cat |<\s*+)?([^)]*)\))")


def of(command: Command, files: Mapping[str, str]) -> str | None:
    """None if it cannot be known, so that nothing is called missing from a text that we have not seen."""
    argv = command.argvs[-1] if command.argvs else [""]
    if argv[0] not in _TEXT:
        return command.stdin
    parts: list[str | None] = []
    for flag, value in arguments(argv).values:
        if flag in _FILES and ("=" not in value or "=@" in value):
            name = value.rpartition("=@")[2]
            parts.append(command.stdin if name == "-" else files.get(posixpath.basename(name)))
        elif flag in (*_TEXT[argv[0]], "-F"):
            expanded = _WHOLLY_EXPANDED.fullmatch(value)
            parts.append(files.get(posixpath.basename(expanded[1] or "")) if expanded else value)
    known = [part for part in parts if part is not None]
    return "\n\n".join(known) if known and len(known) == len(parts) else None
