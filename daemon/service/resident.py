"""The resident process. Other threads only post to its queue, and all decisions are taken on the main one.

It reads small appends itself, and must never import mining: that would be its memory for good.
"""

import logging
import os
import queue
import signal
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import UTC
from functools import partial
from types import FrameType

from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from daemon import __version__, paths, settings, versions
from daemon.hook.server import Server
from daemon.ingest import appends, history, settled
from daemon.service import faults, health, needs, program, sweep
from daemon.service.agenda import NEVER, Appends, Pace, Work
from daemon.service.health import Health
from daemon.service.watcher import ACTIVE_SECONDS, MAX_ACTIVE, Watcher
from daemon.service.worker import Worker
from store.database import Store, open_store
from store.errors import RulesError
from store.format import SUMMARY, peek_note

_log = logging.getLogger(__name__)
_WAITING = RulesError(
    "The service is waiting for other work on the store.",
    "It carries on when that ends. If you suspended a `rules` command, resume or end it.",
)


class _Stop(BaseException):
    """Raised on the main thread, wherever it is waiting. Each write is a transaction, so nothing is left half done."""


def run(environment: Mapping[str, str], pace: Pace | None = None, on_start: Callable[[], None] = lambda: None) -> None:
    """Until SIGTERM or SIGINT. To move to new code or to give memory back, the process starts afresh."""
    upgrades = program.Upgrades(environment)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, _stop)
    try:
        with health.held(paths.service_file()) as state, ExitStack() as running:
            faults.start_log(paths.log_file())
            service = Service(environment, pace or Pace(), state, upgrades)
            service.start(running)
            on_start()
            service.serve()
    except _Stop:
        _log.info("Stopped.")
        return
    _log.info("Starting afresh.")
    os.execve(upgrades.command[0], [*upgrades.command, "daemon"], dict(environment))


def _stop(number: int, frame: FrameType | None) -> None:
    signal.signal(number, signal.SIG_DFL)
    raise _Stop


@contextmanager
def _within(seconds: float) -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


class Service:
    def __init__(self, environment: Mapping[str, str], pace: Pace, state: Health, upgrades: program.Upgrades) -> None:
        self._environment, self._pace, self._health, self._upgrades = environment, pace, state, upgrades
        self._inbox: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._appends, self._work = Appends(pace), Work(pace)
        self._watcher = Watcher(environment, partial(self._post, self._hinted))
        self._scheduler = BackgroundScheduler(
            timezone=UTC,
            executors={"default": DebugExecutor()},  # a job only posts, so it needs no thread
            job_defaults={"coalesce": True, "misfire_grace_time": None},
        )
        self._worker: Worker | None = None
        self._scanned_at, self._progressed_at = time.time(), -NEVER
        self._settings_stamp = versions.stamp(paths.settings_file())
        self._is_sweep_due = self._is_renewing = False
        self._busy_at = NEVER

    def start(self, running: ExitStack) -> None:
        self._health.set(version=__version__)
        running.callback(self._watcher.stop)
        running.callback(lambda: self._worker.stop() if self._worker else None)
        self._watcher.follow_folders()
        self._work.ask(time.monotonic())
        server = Server(paths.store_file(), paths.settings_file(), partial(self._post, self._told))
        server.start()
        running.callback(server.stop)
        self._set_timers()
        self._scheduler.start()
        running.callback(self._scheduler.shutdown, wait=False)
        self._post(self._refresh_the_client)
        self._post(self._look_around)
        _log.info("Started version %s.", __version__)

    def serve(self) -> None:
        """Returns when the process should start afresh."""
        while not self._is_renewing:
            now, work_due = time.monotonic(), NEVER if self._worker else self._work.due
            if self._appends.due <= now:
                self._read_appends()
            elif work_due <= now:
                self._start_worker()
            wait = min(self._appends.due, NEVER if self._worker else self._work.due) - time.monotonic()
            self._take_post(max(wait, 0))

    def _post(self, function: Callable[..., object], *arguments: object) -> None:
        self._inbox.put(partial(function, *arguments))

    def _take_post(self, wait: float) -> None:
        overdue = 2 * self._pace.tick
        try:
            calls = [self._inbox.get(timeout=min(wait, overdue))]
        except queue.Empty:
            if wait > overdue:  # the clock was set back, and the timers are waiting for it
                self._set_timers()
            return
        for call in calls + [self._inbox.get() for _ in range(self._inbox.qsize())]:
            try:
                call()
            except Exception as failure:
                self._report("service", *faults.explained(failure))

    def _set_timers(self) -> None:
        self._scheduler.remove_all_jobs()
        for job, seconds in ((self._glance, self._pace.glance), (self._tick, self._pace.tick)):
            self._scheduler.add_job(self._post, "interval", args=[job], seconds=seconds)

    def _report(self, part: str, error: RulesError | None, trace: str = "") -> None:
        if self._health.problem(part, error) and error:
            _log.warning("%s", f"{error.problem}\n{trace}".strip())

    @contextmanager
    def _store(self) -> Iterator[Store]:
        with open_store(paths.store_file()) as store:
            store.execute(f"PRAGMA busy_timeout = {int(self._pace.patience * 1000)}")
            store.execute("PRAGMA cache_size = -256")  # what this process touches once, it tends to keep
            yield store

    def _has_store(self) -> bool:
        """Making one is a worker's job."""
        return bool(peek_note(paths.store_file(), SUMMARY))

    def _hinted(self, host: str, path: str) -> None:
        self._appends.add(host, path, time.monotonic())

    def _told(self) -> None:
        """A command changed the rulebook, or a rule fired."""
        self._work.ask_soon(time.monotonic())
        if self._has_store():
            with self._store() as store:
                if settled.is_rulebook_newer(store):
                    self._work.ask(time.monotonic())

    def _read_appends(self) -> None:
        host, changed = self._appends.take()
        self._watcher.note_active(host, changed)
        started, outcome = time.thread_time(), "too much"
        try:
            if self._has_store():
                with self._store() as store, ExitStack() as locked:
                    with _within(self._pace.patience):
                        locked.enter_context(store.lock())
                    chosen = settings.load(paths.settings_file())
                    outcome = appends.take(store, chosen, self._environment, host, changed)
            self._report("appends", None)
        except TimeoutError:
            is_backfill = time.monotonic() - self._progressed_at < self._pace.tick
            self._report("appends", None if is_backfill else _WAITING)
            for path in changed:
                self._hinted(host, path)
            return
        except Exception as failure:
            self._report("appends", *faults.explained(failure))
        now = time.monotonic()
        self._appends.charge(host, time.thread_time() - started, now)
        if outcome != "nothing":
            self._busy_at = now
        if outcome == "read":
            self._work.ask_soon(now)
        elif outcome == "too much":
            self._work.ask(now)

    def _start_worker(self) -> None:
        self._work.start(time.monotonic())
        self._health.set(work={"stage": "scan"})
        callbacks = partial(self._post, self._progressed), partial(self._post, self._worker_ended)
        try:
            self._worker = Worker(self._environment, *callbacks, sweep=self._is_sweep_due)
        except OSError as failure:
            self._post(self._worker_ended, *faults.explained(failure))
        self._is_sweep_due = False

    def _progressed(self, work: object) -> None:
        self._progressed_at = time.monotonic()
        self._health.set(work=work)

    def _worker_ended(self, error: RulesError | None, trace: str) -> None:
        self._worker, self._scanned_at = None, time.time()
        self._work.end(time.monotonic(), failed=error is not None)
        self._report("worker", error, trace)
        try:
            if not error:
                self._report("appends", None)
                with self._store() as store:
                    self._watcher.adopt(appends.latest(store, history.now() - ACTIVE_SECONDS * 1000, MAX_ACTIVE))
        finally:
            self._health.set(work=None)

    def _glance(self) -> None:
        stamp = versions.stamp(paths.settings_file())
        if self._watcher.follow_folders() or stamp != self._settings_stamp:
            self._settings_stamp = stamp
            self._work.ask(time.monotonic())
            self._look_around()
        self._watcher.glance()

    def _tick(self) -> None:
        """By the wall clock, since timers stop during sleep."""
        self._is_renewing = self._upgrades.is_ready() or self._has_rested()
        period = self._pace.poll if self._watcher.refusal else self._pace.rescan
        if not self._worker and abs(time.time() - self._scanned_at) >= period:
            self._work.ask(time.monotonic())
            self._watcher.follow_folders(retry=True)
            self._watcher.forget_quiet()
        self._look_around()
        if not self._worker and self._has_store():
            chosen = settings.load(paths.settings_file())
            with self._store() as store:
                if sweep.is_due(store, chosen, history.now()):
                    self._is_sweep_due = True
                    self._work.ask(time.monotonic())
        self._report("service", None)

    def _has_rested(self) -> bool:
        """Python keeps the memory that a long session took, so an idle service would never be small again."""
        if self._worker or time.monotonic() - self._busy_at < self._pace.rest:
            return False
        self._busy_at = NEVER
        return self._upgrades.starts()

    def _look_around(self) -> None:
        self._report("watch", self._watcher.refusal)
        self._report("programs", needs.missing(self._environment, paths.settings_file()))

    def _refresh_the_client(self) -> None:
        """An upgrade may have changed it, or removed the Python that it runs on."""
        if paths.hook_folder().exists():
            from daemon.service import hooks

            for change in hooks.client_changes():
                change.apply()
