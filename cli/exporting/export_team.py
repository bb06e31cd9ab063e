"""`rules export --team`."""

import shlex
from pathlib import Path

from cli import confirm, workspace
from cli.exporting import export_to
from cli.exporting.export_to import Run
from cli.text import count, one_line, print_json, say
from cli.workspace import Workspace
from daemon import userfiles
from daemon.findings.exports.trees import Folder, Write
from daemon.findings.report import Report
from daemon.findings.team import bundle, packing
from store.errors import RulesError, UsageError


def write(run: Run, path: Path, opened: Workspace, report: Report, *, quotes: bool) -> None:
    _check(path)
    with opened.store.snapshot():
        packed = packing.of(opened.store, report, opened.sync.settings.wrappers, quotes=quotes)
    if len(data := packed.text().encode()) > userfiles.MAX_BYTES:
        raise RulesError(f"The bundle would be over {userfiles.MAX_BYTES // 1_000_000} MB.", "Give fewer --days.")
    read, repos = sum(bool(s.facet) for s in packed.sessions), sorted({s.repo for s in packed.sessions})
    if not run.as_json:
        sessions, rules = count(len(packed.sessions), "session"), count(len(packed.rules), "rule")
        say(f"The bundle has the times and counts of {sessions} {workspace.scope(report.history)},")
        say(f"{count(read, 'reading')} {'with' if quotes else 'without'} your words, and the fires of {rules}.")
        say(f"It names {one_line(', '.join(repos), 400)}." if repos else workspace.why_empty(report.history))
    if not run.dry_run:
        confirm.ask(f"Write {path}?", run.yes)
        target = path.resolve()
        export_to.write(Folder(target.parent), Write(target.name, "", b"" if target.exists() else None, data))
    if run.as_json:
        counts = {"sessions": len(packed.sessions), "read": read, "rules": len(packed.rules)}
        print_json({"dry_run": run.dry_run, "team": str(path), **counts, "repos": repos})
    elif run.dry_run:
        say("Nothing was written. Next: run it again without --dry-run.", bold=True)
    else:
        say(f"Wrote {path}. Next: a teammate runs `rules report --team {shlex.quote(path.name)}`.", bold=True)


def _check(path: Path) -> None:
    if path.suffix.lower() in (".toml", ".yaml", ".yml"):
        raise UsageError(f"--team: a bundle is JSON, and {path.name} says otherwise.", "End the name in .json.")
    if path.exists() and not (path.is_file() and _may_be_replaced(path)):
        raise RulesError(f"{path} exists and is not a team bundle.", "Give another name.")


def _may_be_replaced(path: Path) -> bool:
    with path.open("rb") as file:
        return not (start := file.read(200)) or f'"format": "{bundle.FORMAT}"'.encode() in start
