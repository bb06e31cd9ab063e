"""Reaching the service's socket from a command. It imports little, since `rules status` uses it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from daemon.hook import client

PING, CHANGED, DONE = b"ping", b"changed", b"ok"

_LONGEST_ADDRESS = 100  # Linux takes 107 bytes, and macOS 103


def is_running(store_file: Path) -> bool:
    """Whether this store's service answers now. One that is hung takes a second to give up on."""
    return _tell(store_file, PING)


def say_changed(store_file: Path) -> bool:
    """Let the service know that there is something new in the store, and say whether it heard."""
    return _tell(store_file, CHANGED)


def _tell(store_file: Path, request: bytes) -> bool:
    try:
        os.stat(path := socket_file(store_file))
        with address_of(path) as address:
            return client.ask(address, request) == DONE
    except OSError:
        return False


def socket_file(store_file: Path) -> Path:
    return store_file.absolute().with_name("live") / client.SOCKET  # importing `live_folder` would bring msgspec


@contextmanager
def address_of(path: Path) -> Iterator[str]:
    """A name for the path that a socket can hold. Changing directory would do, but would move every thread."""
    if len(os.fsencode(path)) <= _LONGEST_ADDRESS:
        yield str(path)
        return
    import tempfile

    with tempfile.TemporaryDirectory(dir="/tmp") as private:  # TMPDIR can be long too
        os.symlink(path.parent, f"{private}/to")
        yield f"{private}/to/{path.name}"
