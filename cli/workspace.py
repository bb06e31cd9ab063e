"""The store and settings, caught up, as commands need them."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cli import text
from cli.bars import Bars
from cli.rulebook import repo_notices
from daemon import paths, progress, settings
from daemon.ingest import history, settled
from daemon.ingest.history import History, Selection
from daemon.ingest.outcome import Outcome
from daemon.mining import candidates
from daemon.rulebook import repobook
from daemon.settings import Settings
from daemon.sync import Sync
from store.database import Store, open_store
from store.format import SUMMARY, peek_note

if TYPE_CHECKING:
    from daemon.findings.report import Report


class Workspace(NamedTuple):
    store: Store
    sync: Sync
    outcome: Outcome


@contextmanager
def _open(
    path: Path, chosen: Settings, environment: Mapping[str, str], basis: str = "", **how: bool
) -> Iterator[Workspace]:
    earlier = progress.display.set(Bars().shown)
    try:
        with open_store(path) as store:
            with progress.shown() as update:
                sync = Sync(store, chosen, environment, update, basis)
                outcome = sync.catch_up(**how)
            yield Workspace(store, sync, outcome)
    finally:
        progress.display.reset(earlier)


@contextmanager
def caught_up(*, rebuild: bool = False, findings: bool = True) -> Iterator[Workspace]:
    """A command that reads sessions alone has no need to wait for `findings`."""
    basis, chosen = settled.basis(os.environ), settings.load(paths.settings_file())
    with _open(paths.store_file(), chosen, os.environ, basis, rebuild=rebuild, findings=findings) as workspace:
        if repobook.is_unseen(store := workspace.store, top := repobook.top_here()):
            with store.lock():
                repobook.refresh(store, workspace.sync.settings, top)
                settled.save(store, None)
            with progress.shown() as workspace.sync.progress:
                workspace.sync.catch_up(findings=findings)
        repo_notices.problems(store, here=True)
        yield workspace


@contextmanager
def made_up() -> Iterator[Workspace]:
    from daemon.findings import demo

    with tempfile.TemporaryDirectory(prefix="rules-demo-") as folder:
        demo.write_home(Path(folder))
        with open_store(Path(folder, "rules.db")) as store:
            demo.save_instructions(store)
        with _open(Path(folder, "rules.db"), Settings(), {"HOME": folder}) as workspace:
            yield workspace


def report(
    opened: Workspace, selection: Selection, instructions: tuple[Path, ...] = (), starter: bool = False
) -> "Report":
    from daemon.findings.report import build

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

    if (peek_note(paths.store_file(), SUMMARY) or {}).get("left_out"):
        return "Every session that was found is forgotten, expired or excluded by your settings."
    *others, last = (f"{HOSTS.titles[name]} ({text.short_path(str(HOSTS[name].root(os.environ)))})" for name in HOSTS)
    return f"No session was found for {', '.join(others)} or {last}."
