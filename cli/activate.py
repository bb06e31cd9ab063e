"""`rules activate`."""

import shlex
from typing import TYPE_CHECKING

import click

from cli import confirm, options
from cli.text import count, one_line, print_json, say
from store.errors import UsageError

if TYPE_CHECKING:
    from daemon.rulebook.book import Entry
    from daemon.rulebook.switching import Activation
    from store.rule_events import Mode


@click.command(epilog="Example: rules activate 7f3a --mode pause")
@click.argument("wanted", metavar="ID...", nargs=-1, required=True)
@click.option(
    "--mode",
    type=click.Choice(["advise", "pause", "block"], case_sensitive=False),
    help="Tell the agent, refuse the call once, or always refuse it. [default: your last choice for it, else advise]",
)
@confirm.options
@options.as_json
def activate(wanted: tuple[str, ...], mode: "Mode | None", dry_run: bool, yes: bool, as_json: bool) -> None:
    """Turn filed rules on, or change their mode."""
    from cli.rulebook import repo_notices, rule_text
    from daemon import paths
    from daemon.hook import calling
    from daemon.rulebook import book, switching
    from store.database import open_store

    with open_store(paths.store_file()) as store:
        entries = book.entries(store)
        ids = [_filed(name, entries) for name in wanted]
        planned = switching.plan(entries, ids, mode)
        for activation in () if as_json else planned:
            _show(activation)
            if activation.changes:
                repo_notices.before_activation(entries, activation.entry, activation.replaces)
        if (changes := sum(activation.changes for activation in planned)) and not dry_run:
            confirm.ask(f"Turn on {count(changes, 'rule')}?", yes)
            planned = switching.activate(store, ids, mode)
            calling.say_changed(store.path)
    if as_json:
        rules = [
            rule_text.as_json(each.entry)
            | {"state": "active", "mode": each.mode, "changed": each.changes}
            | {"replaces": [other.id for other in each.replaces]}
            for each in planned
        ]
        print_json({"dry_run": dry_run, "rules": rules})
    elif not changes:
        say("Nothing to change. Next: give --mode to change how a rule acts.", bold=True)
    elif dry_run:
        say(f"This would turn on {count(changes, 'rule')}. Next: run it again without --dry-run.", bold=True)
    elif all(book.is_to_do(each.entry.rule) for each in planned):
        say(f"Accepted. Next: once it is done, run `rules retire {ids[0]}`.", bold=True)
    elif paths.hook_folder().exists():
        done = f"{count(changes, 'rule is', 'rules are')} on, from your agent's next call."
        say(f"{done} Next: after a few sessions, `rules show {ids[0]}` says whether it helped.", bold=True)
    else:
        done = f"{count(changes, 'rule is', 'rules are')} on, but the hooks that tell your agent are not installed."
        say(f"{done} Next: run `rules setup`.", bold=True)


def _filed(name: str, entries: "dict[str, Entry]") -> str:
    from daemon.mining import lookup

    if not lookup.matching(name, entries):
        raise UsageError(
            f"No rule in your rulebook has the id {name!r}.",
            f"If it is from the report, file it first: `rules propose {shlex.quote(name)}`. `rules list` has the rest.",
        )
    return lookup.one(name, entries)


def _show(activation: "Activation") -> None:
    from cli.rulebook import rule_text

    entry, mode = activation.entry, activation.mode
    say(f"{entry.id}  {one_line(entry.rule.title)}", bold=True)
    if not activation.changes:
        say(f"    Already on, in {mode} mode.")
        return
    say(f"    Mode {mode}, {rule_text.reach(entry.rule)}: {rule_text.effect(entry.rule, mode)}.")
    if mode == "advise" and entry.suggested_mode != "advise":
        say(f"    --mode {entry.suggested_mode} is suggested, since advice comes after the call has run.", fg="yellow")
    for other in activation.replaces:
        say(f"    Replaces {rule_text.named(other)}, which is on in {other.mode} mode.", fg="yellow")
