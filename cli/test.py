"""`rules test`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli import options
from cli.text import print_json, say

if TYPE_CHECKING:
    from daemon.engine.schema import Rule
    from daemon.ingest.history import Selection


@click.command(epilog='Example: rules test my-rule.toml --fires "git push -f" --silent "git push"')
@click.argument("names", metavar="RULE...", nargs=-1, required=True)
@click.option("--fires", metavar="CMD", multiple=True, help="A command that each rule must fire on.")
@click.option("--silent", metavar="CMD", multiple=True, help="A command that each rule must let pass.")
@click.option(
    "--cases",
    "cases_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Instead, print which rules fire at the last step of each case in this JSON list.",
)
@options.selection
@options.instructions
@options.starter
@options.as_json
def test(
    names: tuple[str, ...],
    fires: tuple[str, ...],
    silent: tuple[str, ...],
    cases_file: Path | None,
    selection: "Selection",
    instructions: tuple[Path, ...],
    starter: bool,
    as_json: bool,
) -> None:
    """Run a rule's examples, and replay it over your history.

    RULE is a JSON or TOML file of rules, or the id of a filed rule, a candidate or a built-in check.
    The exit status is 1 if an example fails.
    """
    from daemon import paths, settings
    from daemon.engine.ruleset import RuleSet
    from daemon.rulebook import cases

    if cases_file and (fires or silent):
        raise click.UsageError("--cases checks nothing by itself, so it cannot go with --fires or --silent.")
    wrappers = settings.load(paths.settings_file()).wrappers
    rules = RuleSet(_named(names, selection, instructions, starter), wrappers)
    if cases_file:
        titles = [[rules.rules[id].title for id in cases.fired(rules, case)] for case in cases.load(cases_file)]
        if as_json:
            print_json({"cases": titles})
        else:
            for number, fired in enumerate(titles, start=1):
                say(f"{number:>3}  {'; '.join(fired) or '(silent)'}")
        return

    from cli import workspace
    from cli.rulebook import trials
    from daemon.findings import hits
    from daemon.ingest.history import select

    tried = {id: cases.try_examples(rules, id, fires, silent) for id in rules.rules}
    with workspace.caught_up(findings=False) as (store, _, _), store.snapshot():
        history = select(store, selection)
        found = hits.of(store, rules.rules, wrappers, history.sessions)
    results = [trials.Tested(id, rule, tried[id], found[id]) for id, rule in rules.rules.items()]
    (trials.print_as_json if as_json else trials.show)(results, history)
    if not all(result.passed for result in results):
        click.get_current_context().exit(1)


def _named(
    names: tuple[str, ...], selection: "Selection", instructions: tuple[Path, ...], starter: bool
) -> "dict[str, Rule]":
    from daemon.mining import lookup
    from daemon.rulebook import files

    found = {
        name: {f"{name}#{number}": rule for number, rule in enumerate(files.load_some(Path(name)))}
        for name in filter(lookup.is_file, names)
    }
    if others := [name for name in names if name not in found]:  # files alone need no store
        from cli import workspace
        from cli.rulebook.names import Names

        with workspace.caught_up() as opened:
            known = Names(opened, selection, instructions, starter)
            for name in others:
                found[name] = {(id := known.id(name, or_file=True)): known.rule(id)}
    return {id: rule for name in names for id, rule in found[name].items()}
