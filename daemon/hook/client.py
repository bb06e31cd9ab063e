"""The command that hosts run for each hook event. `rules setup` copies this file into the data folder.

It runs under `python -IS`, and imports only what is built in. The shell command around it answers `{}` if it fails.
"""

import _signal  # type: ignore[import-not-found]
import marshal
import posix
import sys

SECONDS = 8  # less than the timeout that the host is given
SCREEN = "screen-1"  # old copies of this file outlive upgrades, so another format needs another name
SOCKET = "service.sock"
LONGEST_SENT = 1_000_000  # more would swell the service, so it gets a process of its own
HEARD = b"+"
"""The service's first byte, sent before it starts on a request."""
TRIAL_COMMAND = "rules-doctor-trial"
"""Always refused, and never recorded, so that `rules doctor` can try the whole way with no rule turned on."""

Triggers = dict[bytes, list[list[bytes]]]
"""For each event, the sets of words of which a payload must hold one to matter."""

_SECONDS_TO_BE_HEARD = 1
_SECONDS_TO_ANSWER = 3
_PIPE_HOLDS = 4096
_LONGEST_SCREENED = 200_000
_DISGUISES = (b"\\u", b"\\r", b"$'")  # each can hide a letter, or split a word


def main() -> None:
    _signal.alarm(SECONDS)  # it ends the process wherever it is stuck, and outlasts exec
    folder, host = __file__.rpartition("/")[0], "".join(sys.argv[1:2])
    data_folder, payload = folder.rpartition("/")[0], sys.stdin.buffer.read()
    idle = TRIAL_COMMAND.encode() not in payload and is_idle(data_folder, host, payload)
    if answer := b"{}" if idle else from_service(data_folder, host, payload):
        sys.stdout.buffer.write(answer + b"\n")
        sys.stdout.flush()
        posix._exit(0)
    in_process(folder, host, payload)


def is_idle(data_folder: str, host: str, payload: bytes) -> bool:
    """Whether it is certain that no active rule cares."""
    if not stamp([f"{data_folder}/rules.db"]):
        return True
    try:
        with open(f"{data_folder}/live/{SCREEN}", "rb") as file:
            files, stamped, triggers = marshal.loads(file.read())
    except (OSError, EOFError, ValueError, TypeError):
        return False
    return stamp(files) == stamped and not (triggers and may_matter(triggers[host], payload))


def may_matter(triggers: Triggers, payload: bytes) -> bool:
    # Inside a JSON string, these quotes would be escaped.
    event = payload.partition(b'"hook_event_name"')[2].lstrip(b': "').partition(b'"')[0].lower()
    if event not in triggers:
        return True
    if len(payload) > _LONGEST_SCREENED or any(disguise in payload for disguise in _DISGUISES):
        return bool(triggers[event])
    # As it stands, and as a shell reads it: with continued lines joined, and without quoting.
    text = (payload + payload.replace(b"\\\\\\n", b"")).translate(None, b"\"'\\").lower()
    return any(all(word in text for word in words) for words in triggers[event])


def stamp(files: list[str]) -> list[tuple[int, int, int]]:
    stats = [posix.stat(file) for file in files if posix.access(file, posix.F_OK)]
    return [(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats if stat.st_size]  # readers leave empty WALs


def from_service(data_folder: str, host: str, payload: bytes) -> bytes:
    """Empty if the call is still to be judged."""
    try:
        posix.chdir(f"{data_folder}/live")  # a socket's path holds only about 100 bytes
        return ask(SOCKET, b"hook %b\n%b" % (host.encode(), payload)) if len(payload) <= LONGEST_SENT else b""
    except TimeoutError:
        return b"{}"
    except OSError:
        return b""


def ask(address: str, request: bytes) -> bytes:
    posix.stat(address)  # with no service, this saves the import
    import _socket

    peer = _socket.socket(_socket.AF_UNIX)
    try:
        peer.settimeout(_SECONDS_TO_BE_HEARD)
        peer.connect(address)
        peer.sendall(request)
        peer.shutdown(_socket.SHUT_WR)
        peer.recv(len(HEARD))
        peer.settimeout(_SECONDS_TO_ANSWER)
        return b"".join(iter(lambda: peer.recv(65536), b""))
    finally:
        peer.close()


def in_process(folder: str, host: str, payload: bytes) -> None:
    """Become the engine. The link names the Python that rules is installed in."""
    reading, writing = posix.pipe()
    if len(payload) <= _PIPE_HOLDS:
        posix.write(writing, payload)
    elif not posix.fork():
        posix.close(reading)
        with open(writing, "wb") as pipe:
            pipe.write(payload)
        posix._exit(0)
    posix.dup2(reading, 0)
    python = posix.readlink(f"{folder}/python")
    posix.execv(python, [python, "-I", "-c", "import rulesd; rulesd.hook()", folder, host])


if __name__ == "__main__":
    main()
