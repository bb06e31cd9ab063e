"""The service's side of the socket. A request is a line, a payload, and then the end of the peer's writing."""

import logging
import selectors
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from daemon.hook import calling, client
from daemon.hook.pipeline import Hook
from store.errors import RulesError

_SECONDS_OF_SILENCE = 2
_LONGEST_REQUEST = client.LONGEST_SENT + 100

_log = logging.getLogger(__name__)


class Server:
    """Each peer gets a thread, so that a slow one holds up nobody."""

    def __init__(self, store_file: Path, settings_file: Path, on_change: Callable[[], object] = lambda: None) -> None:
        """`on_change` is told of a command's change to the store, and of each live fire. It must return at once."""
        self._store_file = store_file
        self._on_change = on_change
        self._hook = Hook(store_file, settings_file, on_fire=on_change)
        self._running = ExitStack()

    def start(self) -> None:
        """It is listening, in a thread of its own, when this returns."""
        path = calling.socket_file(self._store_file)
        if calling.is_running(self._store_file):
            raise RulesError(f"Another service is answering at {path}.", "Stop that one first.")
        with ExitStack() as stack:
            listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            _listen(listener, path)
            stack.callback(path.unlink, missing_ok=True)
            stopping, stop = map(stack.enter_context, socket.socketpair())
            thread = threading.Thread(target=self._accept, args=(listener, stopping), name="hooks", daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(stop.close)
            self._running = stack.pop_all()

    def stop(self) -> None:
        self._running.close()

    def _accept(self, listener: socket.socket, stopping: socket.socket) -> None:
        with selectors.DefaultSelector() as selector:
            for source in (listener, stopping):
                selector.register(source, selectors.EVENT_READ)
            while all(key.fileobj is listener for key, _ in selector.select()):
                with suppress(OSError, RuntimeError):  # out of files or threads, for now
                    threading.Thread(target=self._serve, args=(listener.accept()[0],), daemon=True).start()

    def _serve(self, peer: socket.socket) -> None:
        with suppress(OSError), peer, peer.makefile("rb") as incoming:
            peer.settimeout(_SECONDS_OF_SILENCE)
            if len(request := incoming.read(_LONGEST_REQUEST)) < _LONGEST_REQUEST:
                # This fails if the client gave up. Its call went through, and must not be recorded as refused.
                peer.sendall(client.HEARD)
                peer.sendall(self._answer(request))

    def _answer(self, request: bytes) -> bytes:
        """With no answer, the client runs the engine itself, which also outlives an upgrade under our feet."""
        line, _, payload = request.partition(b"\n")
        try:
            if line.startswith(b"hook "):
                return self._hook.judge(payload, line.removeprefix(b"hook ").decode())
            if line == calling.CHANGED:
                self._on_change()
        except Exception as failure:
            _log.warning("A request to the socket failed: %s", type(failure).__name__)  # its text could hold a secret
            return b""
        return calling.DONE if line in (calling.PING, calling.CHANGED) else b""


def _listen(listener: socket.socket, path: Path) -> None:
    try:
        for folder in (path.parent.parent, path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with calling.address_of(path) as address:
            listener.bind(address)
        path.chmod(0o600)  # nobody can connect before it listens
    except OSError as error:
        remedy = "Set RULES_HOME to a folder of your own on a local disk."
        raise RulesError(f"Cannot listen at {path}: {error.strerror or error}.", remedy) from error
    listener.listen()
    listener.setblocking(False)
