"""What `rules test` found, for people and for scripts."""

from typing import NamedTuple

from cli import workspace
from cli.reporting.report_rows import LANES
from cli.rulebook import rule_text
from cli.text import count, day, iso, one_line, print_json, say
from daemon.engine.schema import Rule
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
    rules = [
        {
            "title": result.rule.title,
            "statement": result.rule.statement,
            "passed": result.passed,
            "examples": list(map(rule_text.trial_as_json, result.trials)),
            **hits_as_json(result.hits, history),
        }
        for result in results
    ]
    print_json({"passed": all(result.passed for result in results), "sessions": len(history.sessions), "rules": rules})


def show(results: list[Tested], history: History) -> None:
    for result in results:
        say(f"{result.rule.title} ({LANES[result.rule.lane]})", bold=True)
        if files.needs_newer(result.rule):
            say(f"  It needs rules {result.rule.min_hook_version}, so only part of it applies, as advice.", fg="yellow")
        _show_trials(result.trials)
        if history.sessions:
            say("  History:  " + "\n    ".join(hit_lines(result.hits, history, _HITS_SHOWN)))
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
    rule_text.show_failures(trials)


def hit_lines(hits: list[Hit], history: History, most: int) -> list[str]:
    share = f"{len({hit.session for hit in hits}):,} of {count(len(history.sessions), 'session')}"
    rows = {row.key: row for row in history.sessions}
    shown = [(day(hit.at, rows[hit.session].approximate), rows[hit.session].id, hit.detail) for hit in hits[:most]]
    return [
        f"{count(len(hits), 'fire')} in {share} {workspace.scope(history)}.",
        *(f"{when:>11}  {id[:13]}  {one_line(detail, 80)}" for when, id, detail in shown),
        *([f"--json has {len(hits) - most:,} more."] if len(hits) > most else []),
    ]


def hits_as_json(hits: list[Hit], history: History) -> dict[str, object]:
    ids = {row.key: row.id for row in history.sessions}
    return {
        "sessions": len({hit.session for hit in hits}),
        "fires": [{"session": ids[hit.session], "at": iso(hit.at), "detail": hit.detail} for hit in hits],
    }
