"""One stored session, for people and for scripts."""

import textwrap

from msgspec.structs import asdict

from cli.text import HOST_TITLES, count, day, iso, one_line, say
from daemon.engine import place
from daemon.ingest import folders, signals
from daemon.ingest.history import SessionRow
from store.sessions import Entry, Session
from store.steps import Edit, Interrupt, Prompt, Reply, Run, Say, Skill, Tool

# A step's kind is the key under which its main field is printed.
_MAIN_FIELDS = {
    Say: ("say", "text"),
    Prompt: ("prompt", "text"),
    Reply: ("reply", "text"),
    Run: ("run", "command"),
    Edit: ("edit", "path"),
    Tool: ("tool", "name"),
    Skill: ("skill", "name"),
}


def as_json(session: Session) -> list[dict[str, object]]:
    flags = {entry.key: found._asdict() for entry, found in signals.turns(session.entries)}
    return [{**_fields(entry), **flags.get(entry.key, {})} for entry in session.entries if entry.own]


def _fields(entry: Entry) -> dict[str, object]:
    fields = {**asdict(entry.step), "at": iso(entry.at)} | ({"approximate": True} if entry.approximate else {})
    del fields["id"]
    if isinstance(entry.step, Interrupt):
        return {"interrupt": True, **fields}
    kind, main = _MAIN_FIELDS[type(entry.step)]
    if entry.result:
        fields |= {"status": entry.result.status, "exit": entry.result.exit, "output": entry.result.output}
    elif kind == "run":
        fields |= {"status": "unknown", "exit": None, "output": None}
    return {kind: fields.pop(main), **fields}


def show(row: SessionRow, session: Session) -> None:
    untimed = all(entry.approximate for entry in session.entries)
    say(f"{row.id} · {HOST_TITLES[row.host]} · {row.repo} · {day(row.started, untimed)}", bold=True)
    if copied := sum(not entry.own for entry in session.entries):
        say(f"It starts from {count(copied, 'step')} of another session, shown there.", dim=True)
    flags = {entry.key: found for entry, found in signals.turns(session.entries)}
    top, turn = folders.project_top(session.cwd, session.worktree), 0
    for entry in (entry for entry in session.entries if entry.own):
        if isinstance(entry.step, Say):
            turn += 1
            marks: list[str] = [entry.step.via] * (entry.step.via != "prompt")
            marks += [name for name, flagged in flags[entry.key]._asdict().items() if flagged]
            say(f"\n{turn:>3}  You ({', '.join(marks)}):" if marks else f"\n{turn:>3}  You:", bold=True)
            say(textwrap.indent(entry.step.text, " " * 5), fg="cyan")
        else:
            _show_step(entry, top)
    say()


def _show_step(entry: Entry, top: str) -> None:
    step, result = entry.step, entry.result
    match step:
        case Run():
            line = f"$ {step.command}"
        case Edit():
            line = f"edit {place.locate(top, step.path).path} (+{len(step.added.splitlines())})"
        case Tool():
            line = f"{step.name} {step.detail}"
        case Skill():
            line = f"skill {step.name} {step.args}"
        case Prompt() | Reply():
            line = f"{'Agent' if isinstance(step, Reply) else 'Scripted prompt'}: {step.text}"
        case _:
            line = "[interrupted]"
    lead = "     subagent: " if getattr(step, "subagent", False) else "     "
    if result and result.status not in ("ok", "unknown"):
        say(f"{lead}{one_line(line, 140)}  [{f'exit {result.exit}' if result.exit else result.status}]", fg="red")
        if result.output.strip():
            say(f"       {one_line(result.output.strip().splitlines()[-1], 140)}", dim=True)
    else:
        say(lead + one_line(line, 300 if isinstance(step, Reply) else 140), dim=isinstance(step, Tool))
