"""What the text that Codex returns to the model says about a call."""

import re
from typing import NamedTuple

from daemon.hosts.loose import embedded, field
from store.steps import Status

_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)
_RUNNING = re.compile(r"^(?:Process running with session ID|Script running with cell ID) (\S+)$", re.MULTILINE)
_HEADERS = ("Chunk ID: ", "Command: ", "Exit code: ", "Wall time", "Script ")
_NEVER_RAN = ("Command blocked by", "exec_command failed", "approval required", "failed to parse", "execution error")


class Outcome(NamedTuple):
    status: Status
    exit: int | None = None
    output: str = ""
    running: str = ""
    """The id under which a later call polls for the rest."""


def of_call(text: str) -> Outcome:
    if text.startswith(_HEADERS):
        header, found, output = text.partition("\nOutput:")
        if found:
            exit, running = _EXIT.search(header), _RUNNING.search(header)
            return _ended(int(exit[1]) if exit else None, output.removeprefix("\n"), running[1] if running else "")
    if "aborted by user" in text[:60]:
        return Outcome("interrupted")
    if "rejected by user" in text[-60:]:
        return Outcome("rejected")
    if text.startswith(_NEVER_RAN):
        return Outcome("blocked", None, text)
    if text.startswith("apply_patch verification failed"):
        return Outcome("failed", None, text)
    return of_printed(text)


def of_printed(text: str) -> Outcome:
    """A script prints either a call's whole answer or only its output. Old versions return such JSON too."""
    answer = embedded(text) if '"output"' in text else {}
    if "chunk_id" not in answer and "exit_code" not in answer and "metadata" not in answer:
        return Outcome("unknown", None, text)
    exit = embedded(answer.get("metadata", answer)).get("exit_code")
    known = isinstance(exit, int) and abs(exit) < 1 << 32
    return _ended(exit if known else None, field(answer, "output"), str(answer.get("session_id") or ""))


def _ended(exit: int | None, output: str, running: str) -> Outcome:
    return Outcome("unknown" if exit is None else "failed" if exit else "ok", exit, output, running)
