"""What is already written down: in instruction files, the rulebook and the hosts' memory files."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from daemon.hosts import HOSTS
from daemon.hosts.reading import readers
from daemon.ingest import history
from daemon.ingest.history import SessionRow
from daemon.lessons import wording
from daemon.lessons.source import FILED_LESSONS
from daemon.mining.documents import Document
from daemon.rulebook import book, marks
from store.database import Store

_SAID = 0.75
_MAX_MEMORY = 200_000


class Instructions:
    """The instruction files alone. They are in the store, so a rebuild finds the same."""

    def __init__(self, store: Store, given: Iterable[Document] = ()) -> None:
        self._store, self._given = store, list(given)

    @cached_property
    def documents(self) -> list[Document]:
        from daemon.mining.instructions import sources  # it brings the compiler, which is slow to import

        roots = list(dict.fromkeys((row.repo, row.root) for row in history.everything(self._store)))
        stored = sources.by_repo(self._store, roots)
        return [*self._given, *(each for repo, files in stored.items() for each in sources.documents(repo, files))]

    def saying(self, text: str, repos: Iterable[str]) -> str:
        """A file that says it, if each of the repositories has one."""
        found = [_first_saying(text, self._files(repo)) for repo in repos]
        return found[0] if all(found) else ""

    def _files(self, repo: str) -> Iterator[tuple[str, str]]:
        return ((each.path, each.text) for each in self.documents if each.repo in (None, repo))


class Recorded(Instructions):
    def __init__(self, store: Store, environment: Mapping[str, str], given: Iterable[Document] = ()) -> None:
        super().__init__(store, given)
        self._environment = environment

    @cached_property
    def _rules(self) -> list[book.Entry]:
        # A filed lesson that is seen again has recurred, which is news.
        entries = book.entries(self._store).values()
        return [entry for entry in entries if entry.in_play and entry.rule.source not in FILED_LESSONS]

    def where(self, text: str, session: SessionRow) -> str:
        return _first_saying(text, self._texts(session))

    def _texts(self, session: SessionRow) -> Iterator[tuple[str, str]]:
        yield from self._files(session.repo)
        for entry in self._rules:
            if marks.meet(entry.rule.scope_repos, [session.repo]):
                yield f"rule {entry.id}", f"{entry.rule.title}: {entry.rule.statement}"
        for host, reader in readers().items():
            for file in reader.memories(HOSTS[host].root(self._environment), (session.root, session.cwd)):
                yield f"the memory file {file.name}", _text_of(file)


def _first_saying(text: str, named: Iterable[tuple[str, str]]) -> str:
    for name, document in named:
        if (passage := wording.passage_with(text, [document], _SAID)) and not wording.opposed(text, passage):
            return name
    return ""


def _text_of(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as opened:
            return opened.read(_MAX_MEMORY)
    except OSError:
        return ""
