"""The store and settings, caught up, as commands need them."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cli import text
from cli.rulebook import repo_notices
from daemon import paths, settings
from daemon.findings import demo
from daemon.findings.report import Report, build
from daemon.ingest import history, settled
from daemon.ingest.history import History, Selection
from daemon.ingest.outcome import Outcome
from daemon.mining import candidates
from daemon.rulebook import repobook
from daemon.settings import Settings
from daemon.sync import Sync
from store.database import Store, open_store

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_SECONDS_BEFORE_A_BAR = 0.3
_STAGES = {"read": "Reading transcripts", "mine": "Mining sessions", "replay": "Replaying rules"}


class Workspace(NamedTuple):
    store: Store
    sync: Sync
    outcome: Outcome


class _Bars:
    """Progress on a terminal, once the work turns out to be long."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _SECONDS_BEFORE_A_BAR if sys.stderr.isatty() else float("inf")
        self._progress: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def update(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        if self._progress is None:
            from rich.console import Console
            from rich.progress import Progress

            # No refresh thread, so that workers can still be forked.
            self._progress = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
            self._progress.start()
        if stage not in self._tasks:
            self._tasks[stage] = self._progress.add_task(_STAGES[stage])
        self._progress.update(self._tasks[stage], completed=done, total=total, refresh=True)
        self._due = time.monotonic() + 0.1

    def close(self) -> None:
        if self._progress:
            self._progress.stop()
        self._due = float("inf")


@contextmanager
def _open(
    path: Path, chosen: Settings, environment: Mapping[str, str], rebuild: bool, basis: str = ""
) -> Iterator[Workspace]:
    with open_store(path) as store:
        bars = _Bars()
        sync = Sync(store, chosen, environment, bars.update, basis)
        try:
            outcome = sync.catch_up(rebuild=rebuild)
        finally:
            bars.close()
        yield Workspace(store, sync, outcome)


@contextmanager
def caught_up(*, rebuild: bool = False) -> Iterator[Workspace]:
    basis = settled.basis(os.environ)
    with _open(paths.store_file(), settings.load(paths.settings_file()), os.environ, rebuild, basis) as workspace:
        if repobook.is_unseen(store := workspace.store, top := repobook.top_here()):
            with store.lock():
                repobook.refresh(store, workspace.sync.settings, top)
                settled.save(store, None)
            workspace.sync.catch_up()
        repo_notices.problems(store, here=True)
        yield workspace


@contextmanager
def made_up() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="rules-demo-") as folder:
        demo.write_home(Path(folder))
        with open_store(Path(folder, "rules.db")) as store:
            demo.save_instructions(store)
        with _open(Path(folder, "rules.db"), Settings(), {"HOME": folder}, rebuild=False) as workspace:
            yield workspace


def report(
    opened: Workspace, selection: Selection, instructions: tuple[Path, ...] = (), starter: bool = False
) -> Report:
    extra = candidates.Mined()
    if instructions:
        from daemon.mining.instructions import sources

        extra += candidates.compiled(sources.given(instructions))
    chosen = history.select(opened.store, selection)
    if chosen.repo:  # once filed, one project's instructions must not bind the others
        scope = {"scope_repos": (chosen.repo,)}
        extra.checks = [check._replace(rule=check.rule.model_copy(update=scope)) for check in extra.checks]
    if starter:
        from daemon.mining import starter as starters

        extra.checks += starters.for_selection(opened.store, selection, chosen.repo)
    return build(opened.store, chosen, extra, opened.sync.settings.wrappers)


def scope(history: History) -> str:
    """As in "in shop, last 30 days"."""
    window = f"last {text.count(history.days, 'day')}" if history.days else "all history"
    return f"in {history.repo or 'all repositories'}, {window}"


def why_empty(history: History) -> str:
    if history.latest is not None:
        return f"No session {scope(history)}. The last one was on {text.day(history.latest)}: add --all to include it."
    if not history.stored:
        return nothing_found()
    wider = "Add --all-repos to see the others" if history.repo else "Leave out --host to see the others"
    return f"No session {scope(history)}. {wider} ({history.stored:,} stored)."


def nothing_found() -> str:
    from daemon.hosts import HOSTS

    *others, last = (f"{HOSTS.titles[name]} ({text.short_path(str(HOSTS[name].root(os.environ)))})" for name in HOSTS)
    return f"No session was found for {', '.join(others)} or {last}."
