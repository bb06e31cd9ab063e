"""A live fire, and the folder in which fires wait for the log, since a hook never takes the store's write lock."""

import os
import time
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from store.events import digest, encode
from store.steps import Edit, Run, Step

FIRE_COUNTS = "fire counts"
SIGNATURE = "[rules]"
"""Starts each line that the hook tells an agent."""

Action = Literal["advised", "muted", "paused", "overridden", "blocked"]
"""Muted advice was given before, or did not fit. A paused call is overridden by repeating it."""


class Fired(Struct, array_like=True, tag="fired"):
    """Stored as an array, so add a field only at the end, with a default."""

    rule: str
    host: str
    session_id: str
    at: int
    action: Action
    call: str
    """The host's id for the call. A prompt or a session's start has none."""
    content: int
    """See `content_of`. In Codex's code mode, the transcript knows a call by another id."""
    detail: str
    nonce: int = 0
    """Equal events would share a key."""

    @property
    def refused(self) -> bool:
        return self.action in ("paused", "blocked")


def content_of(step: Step | None) -> int:
    """Equal for the same command, edit or prompt. 0 for a session's start."""
    if step is None:
        return 0
    if isinstance(step, Edit):
        return digest(encode((step.path, step.added)))
    return digest((step.command if isinstance(step, Run) else getattr(step, "text", "")).encode())


def live_folder(store_file: Path) -> Path:
    return store_file.with_name("live")


def state_file(store_file: Path, session: int) -> Path:
    return live_folder(store_file) / f"{session}.state"


def write_whole(path: Path, data: bytes) -> None:
    """A reader sees all of it or none. On the hook's path, so with no `tempfile` and no wait for the disk."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    draft = path.with_name(f"{path.stem}.{os.urandom(4).hex()}.draft")
    try:
        draft.touch(mode=0o600)
        draft.write_bytes(data)
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)  # or a full disk would gain one for each call
        raise


def spool(store_file: Path, session: int, fires: list[Fired]) -> None:
    now = time.time_ns()
    for number, fire in enumerate(fires):
        fire.nonce = now + number
    write_whole(live_folder(store_file) / f"{session}.{now}.{os.getpid()}.fires", encode(fires))


def spooled(store_file: Path) -> dict[Path, list[Fired]]:
    found: dict[Path, list[Fired]] = {}
    for path in sorted(live_folder(store_file).glob("*.fires")):
        try:
            found[path] = msgspec.msgpack.decode(path.read_bytes(), type=list[Fired])
        except FileNotFoundError:
            continue  # another process has just logged it
        except msgspec.DecodeError:
            found[path] = []  # torn by a power cut
    return found


def session_of(path: Path) -> int | None:
    """The session that a file in the live folder belongs to."""
    name = path.name.partition(".")[0]
    return int(name) if name.removeprefix("-").isdecimal() else None
