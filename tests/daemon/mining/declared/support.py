"""Compiling a text, and the tables of sentences.

In a table, a blank line ends an entry. An entry is Markdown, then a case a line: `=> ` must fire and `!> ` must not.
Steps are joined by ` >> `. A step is `@path added text`, `"what the person said`, or a command that passes.
`¶` is a line break.
"""

from pathlib import Path
from typing import NamedTuple

from daemon.engine.ruleset import RuleSet
from daemon.mining import declared
from daemon.mining.documents import Document
from daemon.rulebook import cases

TABLES = Path(__file__).parent / "tables"


class Entry(NamedTuple):
    text: str
    fires: list[str]
    silent: list[str]


def entries(table):
    for block in table.read_text(encoding="utf-8").strip().split("\n\n"):
        lines = block.split("\n")
        text = "\n".join(line for line in lines if line[:3] not in ("=> ", "!> ")).replace("¶", "\n")
        yield Entry(text, *([line[3:] for line in lines if line.startswith(mark)] for mark in ("=> ", "!> ")))


def compiled(text, **fields):
    return declared.compile(Document(None, "CLAUDE.md", text, **fields))


def firing(text, tried, **fields):
    """Those of the cases that some rule of the text fires on."""
    rules = RuleSet({check.id: check.rule for check in compiled(text, **fields).checks})
    parsed = cases.Cases.model_validate([list(map(_step, case.split(" >> "))) for case in tried])
    return [case for case, steps in zip(tried, parsed.root, strict=True) if cases.fired(rules, steps)]


def _step(text):
    text = text.replace("¶", "\n")
    if text.startswith("@"):
        path, _, added = text[1:].partition(" ")
        return {"edit": path, "added": added or "changed"}
    return {"say": text[1:]} if text.startswith('"') else {"run": text, "exit": 0}
