"""Write the pages that are made from the code. Run: make docs"""

from collections.abc import Iterator
from pathlib import Path

import click

from cli.main import rules
from daemon.mining import catalogue

_MADE = "`make docs` makes this page"
_HARMS = {
    "irreversible": "Cannot be undone",
    "risky": "Risky",
    "misleading": "Fails without saying so",
    "wasteful": "Wastes a call",
}
_AUDIENCES = {"org": "any repository", "repo": "one repository", "machine": "this machine"}


def commands() -> str:
    top = click.Context(rules, info_name="rules", terminal_width=100, help_option_names=["-h", "--help"])
    intro = f"{_MADE} from `--help`. Exit 0 is success, 1 a failure or a failed check, and 2 a usage error."
    return "\n\n".join(["# Commands", intro, *_helps(top)]) + "\n"


def _helps(context: click.Context) -> Iterator[str]:
    yield f"## {context.command_path}\n\n```text\n{context.get_help()}\n```"
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if command := group.get_command(context, name):
                yield from _helps(click.Context(command, context, name))


def built_in() -> str:
    checks = catalogue.checks()
    parts = [
        "# The catalogue",
        f"There are {len(checks)} built-in checks. One is [proposed](mining.md#built-in-checks) only where your own"
        f" sessions show the need. `rules test NAME` runs its examples and replays it. {_MADE}.",
    ]
    for harm, heading in _HARMS.items():
        rows = ["| Name | Rule | The agent is told | Holds for |", "|---|---|---|---|"]
        for check in (check for check in checks if check.weighing.harm == harm):
            cells = f"`{check.name}`", check.rule.title, check.rule.statement, _AUDIENCES[check.weighing.audience]
            rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
        parts += f"## {heading}", "\n".join(rows)
    return "\n\n".join(parts) + "\n"


PAGES = {Path(__file__).with_name("commands.md"): commands, Path(__file__).with_name("catalogue.md"): built_in}

if __name__ == "__main__":
    for path, make in PAGES.items():
        path.write_text(make(), encoding="utf-8")
