"""Calling a reader: one call at a time, and under the daily caps."""

import fcntl
import json
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from daemon import paths
from daemon.hosts import HOSTS
from daemon.hosts.reading import Launch, Question, readers
from daemon.ingest import history
from daemon.ingest.secrets import redact
from daemon.lessons import process
from daemon.lessons.wording import cut
from daemon.settings import Settings
from store import log
from store.database import Store, private
from store.errors import RulesError, UsageError
from store.events import event_row
from store.reading_events import Asked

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
        environment = {**self._environment, **launch.variables}
        status, printed, complaint = process.run(
            launch.command, text, folder, environment, self._settings.reader_seconds
        )
        if status:
            if self._host:
                self._host.answer(printed)  # its own account of the failure, if it has one
            last_line = (complaint or printed).rpartition("\n")[2]
            raise ValueError(f"exit {status}: {last_line}".rstrip(": "))
        return printed


def _from_anywhere(word: str) -> str:
    """A reader runs in an empty folder, so a file that its command names needs its whole path."""
    path = os.path.expanduser(word)
    return os.path.abspath(path) if ("/" in word or "." in word) and os.path.isfile(path) else word


def _decoded(text: str) -> object:
    fenced = _FENCED.search(text)
    try:
        return json.loads(fenced[1] if fenced else text)
    except (ValueError, RecursionError):
        raise ValueError(f'it answered "{cut(text, 120)}", not JSON' if text else "it printed nothing") from None
