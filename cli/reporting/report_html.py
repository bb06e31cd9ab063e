"""The full report as one page that loads nothing."""

import base64
import hashlib
import os
import re
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from cli.reporting import charts, report_results, report_sections, report_text
from cli.reporting.charts import Chart
from cli.text import day, printable
from daemon.findings.report import Report
from daemon.findings.results import Activation, Results
from daemon.ingest.history import now
from store.errors import RulesError

_FILES = Path(__file__).with_name("page")
_DOCTYPE = b"<!doctype html>"
_CODE = re.compile(r"`([^`\n]+)`")


def render(report: Report, results: Results, summary: dict[str, Any], flags: str, *, demo: bool) -> str:
    style, script = ((_FILES / name).read_text(encoding="utf-8") for name in ("report.css", "report.js"))
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FILES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"prose": _prose, "kind": lambda block: type(block).__name__.lower()}
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; base-uri 'none'; form-action 'none'"
    )
    page = templates.get_template("report.html").render(
        policy=Markup(policy),
        style=Markup(style),
        script=Markup(script),
        repo=report.history.repo or "all repositories",
        written=day(now()),
        figures=_figures(report, results),
        opening=report_text.opening(report, results, summary, demo=demo, full=True),
        warnings=report_sections.blamed(report),
        friction=_friction(results),
        sections=[section for section in report_text.everything(report, results, flags) if section.blocks],
        trends=_trends(report, results),
        next_step=report_text.next_step(report, flags, full=True, demo=demo),
    )
    return printable(page)


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _prose(text: str) -> Markup:
    parts = _CODE.split(text)
    return Markup().join(Markup("<code>{}</code>").format(p) if place % 2 else p for place, p in enumerate(parts))


def _figures(report: Report, results: Results) -> dict[str, int]:
    sessions = report.history.sessions
    return {
        "Worth turning on": len(report.offered),
        "Already on": len(results.effects),
        "Sessions": len(sessions),
        "With corrections": sum(bool(session.corrections) for session in sessions),
    }


def _friction(results: Results) -> list[Chart]:
    friction = results.friction
    marks = [Activation(at, f'"{title}" was turned on') for at, title in results.activations]
    if friction.baseline is not None and friction.baseline not in (mark.at for mark in marks):
        marks.append(Activation(friction.baseline, "the baseline date"))
    each = (charts.weekly(report_results.KINDS[kind], series, marks) for kind, series in friction.series.items())
    return [chart for chart in each if chart]


def _trends(report: Report, results: Results) -> dict[str, Chart | None]:
    found = {}
    for proposal in report.offered:
        if len(troubled := {session.key for session in proposal.troubled}) > 1:
            series = [(session, int(session.key in troubled)) for session in proposal.evidence.sessions]
            found[proposal.check.id] = charts.weekly("Came up, by week", series, share=True)
    for effect in results.effects:
        series = [(session, int(violations > 0)) for session, violations in effect.chances]
        marks = [
            Activation(at, f"turned on, in {mode} mode")
            for at, what, mode in effect.entry.history
            if what == "activated"
        ]
        found[effect.entry.id] = charts.weekly("Broken, by week", series, marks, share=True)
    return found


def write(path: Path, page: str) -> None:
    try:
        if path.suffix.lower() not in (".html", ".htm") and path.is_file():
            with path.open("rb") as earlier:
                if earlier.read(len(_DOCTYPE)).lower() not in (b"", _DOCTYPE):
                    raise RulesError(f"{path} exists and is not a page.", "Give a file name that ends in .html.")
        # It quotes sessions, so it starts out as private as the store.
        with open(path, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(page)
    except OSError as error:
        raise RulesError(
            f"Cannot write {path}: {error.strerror}.", "Give a file in a folder that you can write to."
        ) from error
