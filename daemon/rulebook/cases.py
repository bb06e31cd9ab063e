"""Trying rules on made-up sessions: a rule's own examples, and the cases that `rules test` is given."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field, RootModel

from daemon import userfiles
from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Case, CaseStep, Examples
from daemon.hosts.loose import without_surrogates
from daemon.ingest.clean import clean
from daemon.rulebook.replay import replay
from store.sessions import Entry, Session
from store.steps import Edit, Result, Run, Say


class Cases(RootModel[list[Case]]):
    root: Annotated[list[Case], Field(fail_fast=True)]


class Trial(NamedTuple):
    case: Case
    should_fire: bool
    fired: bool

    @property
    def passed(self) -> bool:
        return self.fired == self.should_fire


def load(path: Path) -> list[Case]:
    return userfiles.validate(Cases, userfiles.read(path), str(path)).root


def fired(rules: RuleSet, case: Case) -> list[str]:
    """The rules that fire at the last step, whatever their repository scope, and even if already given."""
    session = Session(0, "", "", [_entry(step) for step in case])
    last = [fire.rule for moment in replay(rules, session) if moment.at_step == len(case) - 1 for fire in moment.fires]
    return [id for id in rules.rules if id in last]


def try_examples(rules: RuleSet, id: str, fires: Iterable[str] = (), silent: Iterable[str] = ()) -> list[Trial]:
    """The rule's own examples, and these commands besides."""
    examples = rules.rules[id].examples or Examples()
    expected = [
        (case, should_fire)
        for own, commands, should_fire in ((examples.fires, fires, True), (examples.silent, silent, False))
        for case in [*own, *([CaseStep(run=without_surrogates(command))] for command in commands)]
    ]
    return [Trial(case, should_fire, id in fired(rules, case)) for case, should_fire in expected]


def _entry(step: CaseStep) -> Entry:
    say, run, output, edit, added, branch = (
        without_surrogates(text or "") for text in (step.say, step.run, step.output, step.edit, step.added, step.branch)
    )
    if step.say is not None:
        return Entry(clean(Say("", say)), 0, 0, True)
    result = Result("", step.status, step.exit, output) if step.status else Result.of_exit("", step.exit, output)
    call: Run | Edit = Edit("", edit, added, True, branch) if step.run is None else Run("", run, "", branch)
    return Entry(clean(call), 0, 0, True, clean(result))
