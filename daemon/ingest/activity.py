"""A row of counts for each session that owns any steps, and a row of flags for each of the person's turns."""

from daemon.ingest import signals
from store.derive import Derivation, Tables
from store.sessions import Session
from store.steps import Edit, Prompt, Run, Say, Skill, Tool

_TITLE_LENGTH = 120


def _derive(session: Session) -> Tables:
    own = [entry for entry in session.entries if entry.own]
    if not own:
        return {"activity": [], "turns": []}
    turns = [(entry.key, *flags) for entry, flags in signals.turns(session.entries) if entry.own]
    calls = sum(isinstance(entry.step, Run | Edit | Tool | Skill) for entry in own)
    opening = next((entry.step.text for entry in own if isinstance(entry.step, Say | Prompt)), "")
    times, corrections = [entry.at for entry in own], sum(correction for _, correction, _ in turns)
    title, approximate = " ".join(opening[:_TITLE_LENGTH].split()), any(entry.approximate for entry in own)
    row = min(times), max(times), len(own), len(turns), calls, corrections, title, approximate
    return {"activity": [row], "turns": list(turns)}


ACTIVITY = Derivation(
    "activity",
    f"2 {signals.VERSION}",
    {
        "activity": """(
            session INTEGER PRIMARY KEY, started INTEGER NOT NULL, ended INTEGER NOT NULL, steps INTEGER NOT NULL,
            turns INTEGER NOT NULL, calls INTEGER NOT NULL, corrections INTEGER NOT NULL, title TEXT NOT NULL,
            approximate INTEGER NOT NULL
        )""",
        "turns": """(
            session INTEGER, step INTEGER, correction INTEGER NOT NULL, standard INTEGER NOT NULL,
            PRIMARY KEY (session, step)
        ) WITHOUT ROWID""",
    },
    _derive,
)
