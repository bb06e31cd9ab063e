"""Catching up: read what grew, then bring every projection to the head of the log."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from daemon.findings import chances, fires, setbacks, summary
from daemon.findings.probes import Probe
from daemon.ingest import activity, history, reading, repos, scan
from daemon.ingest.commit import Committer
from daemon.ingest.reading import Piece, Task
from daemon.lessons.trouble import TROUBLE
from daemon.mining import candidates, clues
from daemon.mining.instructions import refresh
from daemon.rulebook import book
from daemon.settings import Settings
from daemon.workers import Workers
from store import derive, erase, projections, sources
from store.database import Store
from store.derive import SESSIONS_FOR_WORKERS, by_weight
from store.events import Erased
from store.format import SUMMARY
from store.membership import MEMBERSHIP

BYTES_PER_ROUND = 1_000_000_000  # the lock is released between rounds
BYTES_PER_JOB = 6_000_000
STEPS_PER_COMMIT = 15_000
BYTES_FOR_WORKERS = 8_000_000

Progress = Callable[[Literal["read", "mine", "replay"], int, int], None]


@dataclass
class Outcome:
    files: int = 0
    parsed: int = 0
    """Bytes."""
    mined: int = 0
    """Sources of candidates: the catalogue, instruction files, sessions."""
    replayed: int = 0
    expired: int = 0
    scrubbed: bool = True
    """False while erased text is still on disk, because another program is reading the store."""


@dataclass
class Sync:
    store: Store
    settings: Settings
    environment: Mapping[str, str]
    progress: Progress = lambda *_: None
    outcome: Outcome = field(default_factory=Outcome)

    def __post_init__(self) -> None:
        self._naming = repos.Naming(self.settings)
        self._followers = [MEMBERSHIP, repos.projection(self._naming)]
        self._derivations = [activity.ACTIVITY, TROUBLE, clues.projection(self.settings.wrappers)]
        self._derivations.append(setbacks.projection(self.settings.wrappers))
        self._findings = [candidates.projection(self.settings.wrappers), fires.projection(self.settings.wrappers)]

    def catch_up(self, *, rebuild: bool = False) -> Outcome:
        with Workers() as workers:
            with self.store.lock():
                if rebuild:
                    self.store.check()
                self._prepare(rebuild)
                found = scan.scan(self.store, self.environment, self._naming)
                with self.store.transaction():
                    sources.mark_gone(self.store, found.gone, history.now())
            total, done = sum(task.source.size for task in found.changed), 0
            for tasks in by_weight(found.changed, lambda task: task.source.size, BYTES_PER_ROUND):
                with self.store.lock():
                    for size in self._ingest(workers, scan.resume(self.store, tasks, self._naming)):
                        self.progress("read", done := done + size, total)
                    self._project(workers)
            with self.store.lock():
                self._project(workers)
                if due := sources.gone_before(self.store, history.now() - self.settings.keep_days * history.DAY):
                    self.outcome.expired = len(due)
                    self._erase(workers, due, "expired")
                self._finish(workers, found.unreadable)
        return self.outcome

    def forget(self, sessions: list[int]) -> Outcome:
        with Workers() as workers, self.store.lock():
            self._project(workers)
            self._erase(workers, sessions, "forgotten")
            self._finish(workers, self.store.note(SUMMARY)["unreadable_hosts"])
        return self.outcome

    def _prepare(self, rebuild: bool) -> None:
        # The others are keyed to membership's positions, so they start again when it does.
        rebuild = rebuild or projections.is_outdated(self.store, MEMBERSHIP)
        for projection in (*self._findings, *self._derivations, *self._followers[::-1]):
            if rebuild or projections.is_outdated(self.store, projection):
                projections.reset(self.store, projection)
        projections.follow(self.store, MEMBERSHIP)  # ingest needs the tombstones

    def _ingest(self, workers: Workers, tasks: list[Task]) -> Iterator[int]:
        """Yields sizes, as progress."""
        committer = Committer(self.store, self._naming)
        heavy = len(tasks) > 1 and sum(task.source.size for task in tasks) > BYTES_FOR_WORKERS
        self.outcome.files += len(tasks)
        while tasks:
            answers = workers.map(
                reading.read_all, by_weight(tasks, lambda t: t.source.size, BYTES_PER_JOB), heavy=heavy
            )
            tasks, waiting = [], list[Piece]()
            for pieces in answers:
                waiting += pieces
                self.outcome.parsed += (size := sum(piece.parsed for piece in pieces))
                yield size
                if sum(len(piece.steps) for piece in waiting) >= STEPS_PER_COMMIT:
                    tasks += _continuations(committer.commit(waiting))
                    waiting = []
            tasks += _continuations(committer.commit(waiting))

    def _project(self, workers: Workers) -> None:
        for follower in self._followers:
            projections.follow(self.store, follower)
        stale, done = derive.stale(self.store, self._derivations), 0
        batches = derive.batches(self.store, self._derivations, stale)
        for derived in workers.map(derive.run, batches, heavy=len(stale) > SESSIONS_FOR_WORKERS):
            derive.save(self.store, self._derivations, derived)
            self.progress("mine", done := done + len(derived.sessions), len(stale))

    def _replay(self, workers: Workers) -> None:
        """Mine what changed, then bring the fires of every candidate and filed rule up to date."""
        self.outcome.mined += candidates.mine(self.store)
        if not fires.is_chosen(self.store, version := f"{candidates.version(self.store)} {book.version(self.store)}"):
            wanted = [Probe.of(c.rule, c.weighing) for c in candidates.stored(self.store) if c.rule.lane != "note"]
            wanted += [probe for entry in book.entries(self.store).values() for probe in chances.probes(entry)]
            fires.choose(self.store, wanted, version)
        stale, done = fires.stale(self.store), 0
        for count in fires.catch_up(self.store, workers, self.settings.wrappers, stale):
            self.progress("replay", done := done + count, len(stale))
        self.outcome.replayed += done

    def _erase(self, workers: Workers, sessions: list[int], reason: Literal["forgotten", "expired"]) -> None:
        self.store.check()
        rows = {row.key: row for row in history.everything(self.store, excluded_too=True)}
        tombstones = {}
        for session in sessions:
            counts: dict[str, int] = {}
            if reason == "expired" and (row := rows.get(session)):
                counts = {
                    name: value for name, value in row._asdict().items() if isinstance(value, int) and name != "key"
                }
                counts |= fires.counts(self.store, session)
            host = self.store.value("SELECT host FROM sessions WHERE session = ?", session) or ""
            tombstones[session] = Erased(reason, host, history.now(), counts)
        erase.erase(self.store, tombstones)
        self._project(workers)
        refresh.forget_orphans(self.store)

    def _finish(self, workers: Workers, unreadable_hosts: dict[str, str]) -> None:
        refresh.refresh(self.store, self.environment)
        self._replay(workers)
        summary.save(self.store, unreadable_hosts)
        self.outcome.scrubbed = erase.scrub(self.store)


def _continuations(pieces: list[Piece]) -> list[Task]:
    return [piece.task._replace(position=piece.position) for piece in pieces]
