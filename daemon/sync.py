"""Catching up: read what grew, then bring every projection to the head of the log."""

import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from daemon.findings import chances, fires, outcomes
from daemon.findings.probes import Probe
from daemon.ingest import activity, counts, history, reading, repos, scan, settled
from daemon.ingest.commit import Committer
from daemon.ingest.history import SessionRow
from daemon.ingest.naming import Naming
from daemon.ingest.outcome import Outcome
from daemon.ingest.reading import Piece, Task
from daemon.lessons import trouble
from daemon.lessons.source import from_readings
from daemon.mining import candidates, clues
from daemon.mining.instructions import refresh
from daemon.progress import Progress, shown, unseen
from daemon.rulebook import book, live, repobook
from daemon.rulebook.commands import COMMANDS
from daemon.settings import Settings
from daemon.workers import Workers
from store import derive, erase, log, projections, sources
from store.database import MINING, Store
from store.derive import SESSIONS_FOR_WORKERS, by_weight
from store.events import Erased, Reason
from store.fire_events import FIRE_COUNTS
from store.format import SUMMARY
from store.membership import MEMBERSHIP

BYTES_PER_ROUND = 1_000_000_000  # the lock is released between rounds
BYTES_PER_JOB = 6_000_000
STEPS_PER_COMMIT = 15_000
BYTES_FOR_WORKERS = 8_000_000
_SECONDS_FOR_A_WAITER = 0.005


@dataclass
class Sync:
    store: Store
    settings: Settings
    environment: Mapping[str, str]
    progress: Progress = unseen
    basis: str = ""
    """From `settled.basis`. With it, a catch-up that would do nothing is skipped."""
    bytes_per_round: int = BYTES_PER_ROUND
    outcome: Outcome = field(default_factory=Outcome)

    def __post_init__(self) -> None:
        self._naming, wrappers = Naming(self.settings), self.settings.wrappers
        self._followers = [MEMBERSHIP, repos.projection(self._naming)]
        self._derivations = [activity.ACTIVITY, COMMANDS, trouble.projection(wrappers), clues.projection(wrappers)]
        self._findings = [candidates.projection(wrappers), fires.projection(wrappers), outcomes.projection()]

    def catch_up(self, *, rebuild: bool = False, findings: bool = True) -> Outcome:
        """Without `findings`, mining and replay are left for the next one, if they have ever been done."""
        store, naming = self.store, self._naming.digest
        found = scan.scan(store, self.environment, naming)
        if self.basis and not rebuild and settled.confirm(store, self.environment, found):
            return self.outcome
        with Workers() as workers:
            with store.lock(MINING), store.lock():
                if rebuild:
                    self.progress("rebuild", 0, 2)
                    store.check()
                    self.progress("rebuild", 1, 2)
                settled.save(store, None)
                self._prepare(rebuild)
                if rebuild:
                    self.progress("rebuild", 2, 2)
                with store.transaction():
                    sources.mark_gone(store, found.gone, history.now())
            total, done = sum(task.source.size for task in found.changed), 0
            for tasks in by_weight(found.changed, lambda task: task.source.size, self.bytes_per_round):
                with store.lock():
                    for size in self._ingest(workers, scan.resume(store, tasks, naming)):
                        self.progress("read", done := done + size, total)
                    self._project(workers)
                    counts.save(store, unreadable_hosts=found.unreadable)
                time.sleep(_SECONDS_FOR_A_WAITER)
            self._finish(workers, None, findings, unreadable_hosts=found.unreadable)
        return self.outcome

    def forget(self, sessions: list[int]) -> Outcome:
        with Workers() as workers, shown() as self.progress:
            self._finish(workers, sessions, findings=True)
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
        self.outcome.mined += candidates.mine(self.store, from_readings(self.store))
        if not fires.is_chosen(self.store, version := f"{candidates.version(self.store)} {book.version(self.store)}"):
            wanted = [Probe.of(c.rule, c.weighing) for c in candidates.stored(self.store) if c.rule.lane != "note"]
            wanted += [probe for entry in book.entries(self.store).values() for probe in chances.probes(entry)]
            fires.choose(self.store, wanted, version)
        stale, done = fires.stale(self.store), 0
        for count in fires.catch_up(self.store, workers, self.settings.wrappers, stale):
            self.progress("replay", done := done + count, len(stale))
        self.outcome.replayed += done

    def _erase(self, workers: Workers, sessions: Collection[int], reason: Reason) -> None:
        self.progress("erase", 0, 3)
        self.store.check()
        settled.save(self.store, None)  # it names repositories' folders, which the scrub must not keep
        self.progress("erase", 1, 3)
        while sessions:
            listed = self._sessions()
            erase.erase(self.store, {key: self._tombstone(key, listed.get(key), reason) for key in sessions})
            self._project(workers)
            # A fork that added nothing was never listed, so nobody could name it. It would now own the history.
            sessions = self._sessions().keys() - listed.keys() if reason == "forgotten" else ()

    def _sessions(self) -> dict[int, SessionRow]:
        return {row.key: row for row in history.everything(self.store, excluded_too=True)}

    def _tombstone(self, session: int, row: SessionRow | None, reason: Reason) -> Erased:
        kept: dict[str, int] = {}
        if row and reason == "expired":
            kept = {name: value for name, value in row._asdict().items() if isinstance(value, int) and name != "key"}
            kept |= fires.counts(self.store, session)
        host = self.store.value("SELECT host FROM sessions WHERE session = ?", session) or ""
        return Erased(reason, host, history.now(), kept)

    def _finish(self, workers: Workers, forgotten: list[int] | None, findings: bool, **facts: object) -> None:
        store, keep = self.store, self.settings.keep_days * history.DAY
        with store.lock(MINING):
            with store.lock():
                self._project(workers)
                if forgotten is not None:
                    self._erase(workers, forgotten, "forgotten")
                elif due := sources.gone_before(store, history.now() - keep):
                    self.outcome.expired = len(due)
                    self._erase(workers, due, "expired")
                if erase.is_unscrubbed(store):  # also after an erasure that was cut short
                    refresh.forget_orphans(store)
                refresh.refresh(store, self.environment)
                repobook.refresh(store, self.settings)
                live.catch_up(store)
                counts.save(store, live=store.note(FIRE_COUNTS), **facts)
                head, inputs = log.head(store), self._other_inputs()
            if not (findings or erase.is_unscrubbed(store)) and "mined_at" in store.note(SUMMARY):
                return
            self._replay(workers)
            outcomes.catch_up(store)
            from daemon.findings import summary  # with it comes the whole report, which a backtest does without

            summary.save(store)
            with store.lock():
                if erase.is_unscrubbed(store):
                    self.progress("erase", 2, 3)
                self.outcome.scrubbed = erase.scrub(store)
            if self.basis:
                until = history.now() + history.DAY
                if (gone := sources.first_gone(store)) is not None:
                    until = min(until, gone + keep)
                settled.save(store, settled.Settled(self.basis, self._naming.digest, head, inputs, until))

    def _other_inputs(self) -> dict[str, str]:
        """Every file besides transcripts that a catch-up reads, with its `versions.stamp` from before the reading."""
        return refresh.inputs(self.store) | repobook.inputs(self.store)


def _continuations(pieces: list[Piece]) -> list[Task]:
    return [piece.task._replace(position=piece.position) for piece in pieces]
