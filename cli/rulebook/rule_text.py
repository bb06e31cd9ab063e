"""Words and JSON for the rules of the rulebook."""

from typing import Any

from cli.text import count, one_line, say
from daemon.engine.schema import Case, CaseStep, Rule
from daemon.rulebook.book import PERSONAL, Entry, is_to_do
from daemon.rulebook.cases import Trial
from daemon.rulebook.filing import Filing

MODES = {
    "advise": "the call runs, and the agent is told",
    "pause": "the call is refused with the reason, and goes through if the agent repeats it",
    "block": "the call is refused with the reason",
}
_STATES = {"proposed": "proposed", "active": "active", "retired": "dismissed", "superseded": "superseded"}
_CONFLICTS_SHOWN = 5


def named(entry: Entry) -> str:
    return f'{entry.id} "{one_line(entry.rule.title)}"'


def reach(rule: Rule) -> str:
    return f"in {one_line(', '.join(rule.scope_repos))}" if rule.scope_repos else "in every repository"


def effect(rule: Rule, mode: str) -> str:
    if is_to_do(rule):
        return "it stays on your list in `rules sweep` until you retire it, and no agent is told"
    if rule.lane == "note":
        return "the agent is told as each session starts"
    return MODES[mode] if rule.lane in ("command", "edit", "ordering") else "the agent is told"


def case(steps: Case) -> str:
    def one(step: CaseStep) -> str:
        if step.edit is not None:
            return f"edit {step.edit}" + (f": {step.added}" if step.added else "")
        return f'"{step.say}"' if step.run is None else step.run + (f" ⇒ {step.output}" if step.output else "")

    return " → ".join(one_line(one(step), 100) for step in steps)


def trial_as_json(trial: Trial) -> dict[str, Any]:
    return {
        "case": [step.model_dump(exclude_none=True) for step in trial.case],
        "expected": "fires" if trial.should_fire else "silent",
        "passed": trial.passed,
    }


def show_failures(trials: list[Trial]) -> None:
    for trial in (trial for trial in trials if not trial.passed):
        say(f"    should {'fire' if trial.should_fire else 'stay silent'}: {case(trial.case)}", fg="red")


def as_json(entry: Entry) -> dict[str, Any]:
    fields = {name: getattr(entry, name) for name in ("state", "mode", "suggested_mode", "origin", "book")}
    return {"id": entry.id, "title": entry.rule.title, **fields, "supersedes": entry.supersedes}


def filing_as_json(filing: Filing) -> dict[str, Any]:
    in_book = filing.outcome in ("filed", "unchanged")
    return {
        **(as_json(filing.entry) if in_book else {"id": None, "title": filing.entry.rule.title}),
        "outcome": filing.outcome,
        "sessions": filing.sessions,
        "examples": len(filing.trials),
        "real_examples": filing.real_examples,
        "failed_examples": [trial_as_json(trial) for trial in filing.trials if not trial.passed],
        "conflicts": [
            {"kind": kind, "id": other.id, "title": other.rule.title, "state": other.state, "why": why}
            for kind, other, why in filing.conflicts
        ],
    }


def show_filing(filing: Filing, *, heading: bool = True) -> None:
    entry = filing.entry
    if heading:
        id = entry.id if filing.outcome in ("filed", "unchanged") else "-" * len(entry.id)
        say(f"{id}  {one_line(entry.rule.title)}", bold=True)
    if filing.outcome == "failed":
        say("    Not filed, since it fails its own examples:", fg="red")
        show_failures(filing.trials)
    elif filing.outcome == "unchanged":
        again = "" if entry.in_play else f" `rules activate {entry.id}` turns it on after all."
        say(f"    Already in your rulebook, as {entry.state}.{again}")
    elif filing.outcome == "duplicate":
        other = filing.conflicts[0].other
        again = "" if other.in_play else f" `rules activate {other.id}` turns that on after all."
        say(f"    Not filed: it has the same check as {_STATES[other.state]} rule {named(other)}.{again}", fg="yellow")
    else:
        say(f"    {_proof(filing)}")
        show_conflicts(filing)
        say(f"    {_destination(entry)}")


def _destination(entry: Entry) -> str:
    if is_to_do(entry.rule):
        return "It goes in your personal rulebook."
    if entry.book == PERSONAL:
        return f"It goes in your personal rulebook, and reaches only your own agents, {reach(entry.rule)}."
    return f"It goes in {entry.rule.source_ref}. Once committed, it is proposed to all who work {reach(entry.rule)}."


def _proof(filing: Filing) -> str:
    passed = (
        count(len(filing.trials), "example passes", "examples pass") if filing.trials else "It came with no examples"
    )
    added = f", and your history adds {filing.real_examples}" if filing.real_examples else ""
    if is_to_do(filing.entry.rule):
        return "It is for you to do, so no agent will be told."
    if filing.entry.rule.lane == "note":
        return "It is a note, given as each session starts."
    return f"{passed}{added}. Over all history it fires in {count(filing.sessions, 'session')}."


def show_conflicts(filing: Filing) -> None:
    relevant = [c for c in filing.conflicts if c.other.state != "superseded"]
    relevant.sort(key=lambda c: (c.other.id not in filing.entry.supersedes, c.kind != "contradiction"))
    for place, (kind, other, why) in enumerate(relevant):
        that = f"{_STATES[other.state]} rule {named(other)}"
        if other.id in filing.entry.supersedes:
            until = " That stays on until this is turned on." if other.state == "active" else ""
            say(f"    Supersedes {that}: it {why}.{until}", fg="yellow")
        elif kind == "contradiction":
            say(f"    Contradicts {that}: it {one_line(why)}.", fg="red")
        elif place < _CONFLICTS_SHOWN:
            say(f"    Overlaps {that}: it {one_line(why)}.", fg="yellow")
