"""What `rules test` found, for people and for scripts."""

from typing import NamedTuple

from cli import workspace
from cli.report_text import LANES
from cli.text import count, day, iso, one_line, print_json, say
from daemon.engine.schema import Case, Rule
from daemon.ingest.history import History
from daemon.rulebook import files
from daemon.rulebook.backtest import Hit
from daemon.rulebook.cases import Trial

_HITS_SHOWN = 10


class Tested(NamedTuple):
    id: str
    rule: Rule
    trials: list[Trial]
    hits: list[Hit]

    @property
    def passed(self) -> bool:
        return all(trial.passed for trial in self.trials)


def print_as_json(results: list[Tested], history: History) -> None:
    ids = {row.key: row.id for row in history.sessions}
    rules = [
        {
            "title": result.rule.title,
            "statement": result.rule.statement,
            "passed": result.passed,
            "examples": [
                {
                    "case": [step.model_dump(exclude_none=True) for step in trial.case],
                    "expected": "fires" if trial.should_fire else "silent",
                    "passed": trial.passed,
                }
                for trial in result.trials
            ],
            "sessions": len({hit.session for hit in result.hits}),
            "fires": [{"session": ids[hit.session], "at": iso(hit.at), "detail": hit.detail} for hit in result.hits],
        }
        for result in results
    ]
    print_json({"passed": all(result.passed for result in results), "sessions": len(ids), "rules": rules})


def show(results: list[Tested], history: History) -> None:
    for result in results:
        say(f"{result.rule.title} ({LANES[result.rule.lane]})", bold=True)
        if files.needs_newer(result.rule):
            say(f"  It needs rules {result.rule.min_hook_version}, so only part of it applies, as advice.", fg="yellow")
        _show_trials(result.trials)
        if history.sessions:
            _show_hits(result.hits, history)
        say()
    if not history.sessions:
        say(workspace.why_empty(history))
    if failed := sum(not trial.passed for result in results for trial in result.trials):
        say(f"{count(failed, 'example')} failed. Next: fix the rule or the example, and test again.", bold=True)
    elif any(result.hits for result in results):
        say("Next: read a fire in its context with `rules sessions show ID`.", bold=True)
    else:
        say("Next: try more commands with --fires and --silent.", bold=True)


def _show_trials(trials: list[Trial]) -> None:
    passed = sum(trial.passed for trial in trials)
    say(f"  Examples: {passed} of {len(trials)} pass." if trials else "  Examples: none.")
    for trial in (trial for trial in trials if not trial.passed):
        say(f"    should {'fire' if trial.should_fire else 'stay silent'}: {_describe(trial.case)}", fg="red")


def _describe(case: Case) -> str:
    steps = (step.run or (f"edit {step.edit}" if step.edit else f'"{step.say}"') for step in case)
    return " → ".join(one_line(step, 100) for step in steps)


def _show_hits(hits: list[Hit], history: History) -> None:
    share = f"{len({hit.session for hit in hits}):,} of {count(len(history.sessions), 'session')}"
    say(f"  History:  {count(len(hits), 'fire')} in {share} {workspace.scope(history)}.")
    ids = {row.key: row.id for row in history.sessions}
    for hit in hits[:_HITS_SHOWN]:
        say(f"    {day(hit.at):>11}  {ids[hit.session][:13]}  {one_line(hit.detail, 88)}")
    if len(hits) > _HITS_SHOWN:
        say(f"    The {len(hits) - _HITS_SHOWN:,} older ones are in --json.", dim=True)
