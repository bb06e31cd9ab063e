"""Running a reader within limits of time and output, with nothing left running afterwards."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

MAX_ANSWER = 2_000_000


class Ended(NamedTuple):
    status: int
    printed: str
    complaint: str


def run(command: Sequence[str], text: str, folder: Path, environment: Mapping[str, str], seconds: int) -> Ended:
    """Through files in the folder, since a child that inherits a pipe would keep it open. ValueError past a limit."""
    (empty := folder / "empty").mkdir()
    (folder / "in").write_text(text, encoding="utf-8")
    variables = {**environment, "PWD": str(empty)}
    with open(folder / "in") as stdin, open(folder / "out", "w+b") as out, open(folder / "err", "w+b") as err:
        process = subprocess.Popen(
            command, stdin=stdin, stdout=out, stderr=err, cwd=empty, env=variables, start_new_session=True
        )
        with _ended_afterwards(process):
            _wait(process, seconds, [out.fileno(), err.fileno()])
    printed, complaint = ((folder / name).read_text("utf-8-sig", "replace").strip() for name in ("out", "err"))
    return Ended(process.returncode, printed, complaint)


def _wait(process: "subprocess.Popen[bytes]", seconds: int, outputs: list[int]) -> None:
    for _ in range(seconds * 10):
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
        if any(os.fstat(output).st_size > MAX_ANSWER for output in outputs):
            raise ValueError(f"it printed over {MAX_ANSWER // 1_000_000} MB")
        if process.returncode is not None:
            return
    raise ValueError(f"no answer came in {seconds} s (reader_seconds)")


@contextmanager
def _ended_afterwards(process: "subprocess.Popen[bytes]") -> Iterator[None]:
    """Its whole process group, also when we are told to stop."""
    signals = (signal.SIGTERM, signal.SIGHUP) if threading.current_thread() is threading.main_thread() else ()
    before = {each: signal.signal(each, lambda number, _: sys.exit(128 + number)) for each in signals}
    try:
        yield
    finally:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        for each, handler in before.items():
            signal.signal(each, handler)
