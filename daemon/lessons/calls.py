"""Calling a reader: one call at a time, under the daily caps, and with nothing left running afterwards."""

import fcntl
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from daemon import paths
from daemon.hosts import HOSTS
from daemon.hosts.reading import Launch, Question, readers
from daemon.ingest import history
from daemon.ingest.secrets import redact
from daemon.lessons.wording import cut
from daemon.settings import Settings
from store import log
from store.database import Store, private
from store.errors import RulesError, UsageError
from store.events import event_row
from store.reading_events import Asked

MAX_ANSWER = 2_000_000
_FENCED = re.compile(r"^```(?:json)?[ \t]*\r?\n(.*?)^```", re.DOTALL | re.MULTILINE)


class CallError(RulesError):
    def __init__(self, problem: str, remedy: str = "Try again later, or choose another reader.") -> None:
        super().__init__(problem, remedy)


class CapError(CallError):
    """Nothing was sent."""


def as_text(question: Question) -> str:
    """What a command gets on its standard input."""
    schema = json.dumps(question.schema, separators=(",", ":"))
    return f"{question.instructions}\nAnswer with only JSON, in this schema:\n{schema}\n\n{question.material}\n"


def size(question: Question) -> int:
    return len(as_text(question).encode())


class Caller:
    def __init__(self, store: Store, settings: Settings, environment: Mapping[str, str], reader: str) -> None:
        """`reader` is a host's name, or a command line."""
        self._store, self._settings, self._environment = store, settings, environment
        name = reader.strip().lower()
        self._host = readers().get(name)
        self._root = HOSTS[name].root(environment).absolute() if self._host else Path()
        try:
            self._command = [name] if self._host else list(map(_from_anywhere, shlex.split(reader)))
        except ValueError as error:
            raise UsageError(f"The reader {reader!r} is no command line: {error}.", "Close its quotes.") from error
        program = self._command[0] if self._command else ""
        if not shutil.which(program, path=environment.get("PATH")):
            raise UsageError(
                f"The reader {program!r} is not a program on your PATH.",
                f"Choose {' or '.join(readers())}, or a command that reads a prompt on standard input and prints JSON.",
            )
        self.name = os.path.basename(program)
        self.calls = self.sent = 0

    @property
    def also_sends(self) -> str:
        try:
            return self._host.also_sends(self._root) if self._host else ""
        except ValueError as error:
            raise RulesError(f"{error}.", "Fix that file, or choose another reader.") from error

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Hold this from choosing what to send until the answers are stored, or two sweeps would send the same."""
        with open(self._store.path.with_name("reader.lock"), "ab", opener=private) as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise CallError("Another sweep is calling a reader.", "Wait for it to end.") from None
            yield

    def ask(self, question: Question) -> object:
        self._spend(size(question))
        with tempfile.TemporaryDirectory(prefix=paths.READER_FOLDER, ignore_cleanup_errors=True) as name:
            folder = Path(name)
            try:
                if not self._host:
                    return _decoded(self._run(Launch(self._command, {}), as_text(question), folder))
                launch = self._host.launch(question, folder, self._root, self._environment)
                answer = self._host.answer(self._run(launch, question.material, folder))
                return _decoded(answer) if isinstance(answer, str) else answer
            except (ValueError, OSError) as error:
                raise CallError(f"{self.name}: {cut(redact(str(error)), 200).rstrip('.')}.") from error

    def _spend(self, size: int) -> None:
        store, now = self._store, history.now()
        with store.transaction():
            today = [asked.size for _, _, asked in log.of_types(store, Asked) if 0 <= now - asked.at < history.DAY]
            for key, used in (("reader_calls", len(today) + 1), ("reader_kb", (sum(today) + size) / 1000)):
                if used > (most := getattr(self._settings, key)):
                    remedy = "Come back tomorrow, or raise it in the settings."
                    raise CapError(f"The daily cap is reached ({key} = {most:,}).", remedy)
            log.append(store, [event_row(Asked(now, size, log.head(store)))])
        self.calls, self.sent = self.calls + 1, self.sent + size

    def _run(self, launch: Launch, text: str, folder: Path) -> str:
        """Through files, since a child that inherits a pipe would keep it open."""
        (empty := folder / "empty").mkdir()
        (folder / "in").write_text(text, encoding="utf-8")
        environment = {**self._environment, **launch.variables, "PWD": str(empty)}
        with open(folder / "in") as stdin, open(folder / "out", "w+b") as out, open(folder / "err", "w+b") as err:
            process = subprocess.Popen(
                launch.command, stdin=stdin, stdout=out, stderr=err, cwd=empty, env=environment, start_new_session=True
            )
            with _ended_afterwards(process):
                _wait(process, self._settings.reader_seconds, [out.fileno(), err.fileno()])
        printed, complaint = ((folder / name).read_text("utf-8-sig", "replace").strip() for name in ("out", "err"))
        if process.returncode:
            if self._host:
                self._host.answer(printed)  # its own account of the failure, if it has one
            last_line = (complaint or printed).rpartition("\n")[2]
            raise ValueError(f"exit {process.returncode}: {last_line}".rstrip(": "))
        return printed


def _from_anywhere(word: str) -> str:
    """A reader runs in an empty folder, so a file that its command names needs its whole path."""
    path = os.path.expanduser(word)
    return os.path.abspath(path) if ("/" in word or "." in word) and os.path.isfile(path) else word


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


def _decoded(text: str) -> object:
    fenced = _FENCED.search(text)
    try:
        return json.loads(fenced[1] if fenced else text)
    except (ValueError, RecursionError):
        raise ValueError(f'it answered "{cut(text, 120)}", not JSON' if text else "it printed nothing") from None
