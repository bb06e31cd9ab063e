"""The files that a shell command changes, as far as its text shows."""

import posixpath

from daemon.engine import patterns, shell
from daemon.engine.specs import arguments

_WRITING = (">", ">>", ">|")
_WRITERS = ("cp", "dd", "mv", "tee", "truncate")
_EDITORS = ("gsed", "perl", "sed")  # these write only with -i
_SIGNS = rf">|\b(?:{'|'.join(_WRITERS)})\b|(?:{'|'.join(_EDITORS)})\b(?s:.*)\s-\S*i"


def may_write(call: str) -> bool:
    """From the text alone, without its quoting."""
    return patterns.found(_SIGNS, call.replace("2>&1", "").replace(">/dev/null", ""))


def of(command: shell.Command) -> list[tuple[str, str | None]]:
    """(path, added text, or None if unknown)."""
    written = [
        (target, None if operator.startswith("2") else shell.printed(command))
        for operator, target in command.source.redirects
        if operator.lstrip("&0123456789") in _WRITING
    ]
    if command.argvs and (paths := by_program(command.argvs[-1])):
        text = command.stdin if command.argvs[-1][0] == "tee" else None
        written += [(path, text) for path in paths]
    return [(path, text) for path, text in written if path and not path.startswith(("/dev/", ">(", "{}"))]


def by_program(argv: list[str]) -> list[str]:
    if argv[0] not in _WRITERS and argv[0] not in _EDITORS:
        return []
    program = "sed" if argv[0] == "gsed" else argv[0]
    operands, flags, values = arguments([program, *argv[1:]])
    if program in _EDITORS:
        if flags.isdisjoint(("-i", "--in-place")):
            return []
        operands = [word for word in operands if word not in ("", ".bak")]  # BSD's backup suffix
        return operands[1:] if flags.isdisjoint(("-e", "-f", "--expression")) else operands
    if program == "dd":
        return [word[3:] for word in operands if word.startswith("of=")]
    if program in ("cp", "mv"):
        operands += [f"{folder}/" for flag, folder in values if flag in ("-t", "--target-directory")]
        if len(operands) > 2 or (len(operands) > 1 and operands[-1].endswith(("/", "."))):
            return [posixpath.join(operands[-1], posixpath.basename(source)) for source in operands[:-1]]
        return operands[1:][-1:]
    return [word for word in operands if not word.isdigit()]
