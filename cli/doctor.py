"""`rules doctor`: each check's findings, with a remedy for each problem."""

import os

import click

from cli import options
from cli.text import HOST_TITLES, count, print_json, say, short_paths
from daemon.service import checks
from daemon.service.finding import Finding


@click.command(epilog="Example: rules doctor")
@options.as_json
def doctor(as_json: bool) -> None:
    """Check the store, the service and the hooks, and say how to fix them."""
    findings = [finding if as_json else _show(finding) for finding in checks.findings(os.environ)]
    problems = sum(bool(finding.remedy) for finding in findings)
    if as_json:
        print_json({"problems": problems, "checks": [{**f._asdict(), "ok": not f.remedy} for f in findings]})
    else:
        again = f"{count(problems, 'problem')}. Next: apply each remedy, then run `rules doctor` again."
        say(again if problems else "No problem was found. Next: run `rules status`.", bold=True)
    if problems:
        raise click.exceptions.Exit(1)


def _show(finding: Finding) -> Finding:
    """As it is found, since some checks take a while."""
    subject, text, remedy = finding
    title = HOST_TITLES.get(subject, subject.capitalize())
    say(short_paths(text), f"{'PROBLEM' if remedy else 'ok':8} {title:12} ", fg="red" if remedy else "reset")
    if remedy:
        say(f"{'':21} {remedy}")
    return finding
