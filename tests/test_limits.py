"""The page of limits says what the code does, and input past a limit costs only itself."""

import json
import re

import pytest

from daemon import userfiles
from daemon.engine import fields, patterns, schema, shell, syntax
from daemon.findings.exports import trees
from daemon.hook import client, modes, pipeline
from daemon.hosts import lines
from daemon.hosts.cursor import database
from daemon.ingest.clean import LIMITS
from daemon.lessons import answers, facets, process, retrospective
from daemon.mining.declared import compiler, neighbours, sentences
from daemon.mining.instructions import find, read
from daemon.rulebook import files, filing, repofiles
from store.steps import Edit, Result, Run, Say
from tests.daemon.hook.support import NPM
from tests.daemon.mining.declared.support import compiled
from tests.support import PROJECT, bash

ROWS = {
    "Line of a transcript": lines.MAX_LINE,
    "Message in a Cursor database": database.MAX_VALUE,
    "Command": LIMITS[Run]["command"],
    "Text added by an edit": LIMITS[Edit]["added"],
    "Output of a command": LIMITS[Result]["output"],
    "Turn by a person": LIMITS[Say]["text"],
    "Nesting": syntax.MAX_DEPTH,
    "Simple commands": shell.MAX_COMMANDS,
    "Pipes": syntax.MAX_PIPES,
    "Text parsed, repeats included": syntax.MAX_BYTES,
    "Parse time": syntax.MAX_SECONDS,
    "File of rules, cases, facets or settings": userfiles.MAX_BYTES,
    "Keys in a JSON object": userfiles.MAX_KEYS,
    "Dotted TOML key": userfiles.MAX_KEY_PARTS,
    "Rules in a file": files.MAX_RULES,
    "Rules in one `rules propose`": filing.MAX_AT_ONCE,
    "Title": schema.MAX_TITLE,
    "Statement": schema.MAX_STATEMENT,
    "Pattern": patterns.MAX_LENGTH,
    "Pattern, compiled": patterns.MAX_INSTRUCTIONS,
    "List in a rule or in the settings": fields.MAX_ITEMS,
    "Text in such a list": fields.MAX_ITEM,
    "File in a repository's `.rules/`": repofiles.MAX_BYTES,
    "Files in a repository's `.rules/`": repofiles.MAX_FILES,
    "Team bundle": userfiles.MAX_BYTES,
    "Facets in a file": answers.MAX_FACETS,
    "List in a facet": facets.MAX_ITEMS,
    "Plan for `rules sweep --plan`": retrospective.MAX_PLAN,
    "Answer from a reader": process.MAX_ANSWER,
    "File that `rules export` merges into": trees.MAX_BYTES,
    "Instruction file": read.MAX_CHARACTERS,
    "Lines in it": read.MAX_LINES,
    "Files of a repository, imports included": find.MAX_FILES,
    "Chain of imports": read.MAX_IMPORT_DEPTH,
    "Sentence": sentences.MAX_SENTENCE,
    "Exceptions in one section": neighbours.MAX_EXCEPTIONS,
    "Checks from one file": compiler.MAX_CHECKS,
    "Payload": pipeline.MAX_PAYLOAD,
    "Time to answer": client.SECONDS,
    "Text for the agent": modes.MAX_TEXT,
}


def test_the_page_gives_the_numbers_in_the_code():
    rows = re.findall(r"(?m)^\| ([^|]+) \| ([\d,.]+) ?(\w*) \|", (PROJECT / "docs/limits.md").read_text())
    units = {"KB": 1000, "MB": 1_000_000}
    assert {name: float(number.replace(",", "")) * units.get(unit, 1) for name, number, unit in rows} == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.toml", "a." * 100_000 + "a = 1", "nested too deeply"),
        ("r.toml", "x = {" + "'a' . " * 100_000 + "a = 1}", "nested too deeply"),
        ("r.json", NPM | bash(command=["npm"] * 1001), "command: has 1,001 items. Keep it to 1,000"),
        ("r.json", NPM | {"scope_paths": "a" * 2001}, "scope_paths: has an item of over 2,000 characters"),
        ("r.json", NPM | {"examples": {"fires": ["npm install"] * 1001}}, "has 1,001 items. Keep it to 1,000"),
        ("r.json", NPM | {"examples": {"fires": [{"run": "x", "exit": 10**30}]}}, "exit: should be less than"),
        ("r.json", NPM | {"k" * 100_000: 1}, "unknown key"),
        ("r.json", NPM | bash(command_rx=r"\pL{200}"), "too large once its repeats are spelled out"),
    ],
    ids=["key", "inline key", "list", "item", "examples", "number", "long key", "pattern"],
)
def test_a_rule_file_past_a_limit_is_refused_in_a_few_words(home, name, content, message):
    path = home.write(name, content if isinstance(content, str) else json.dumps(content))
    output = home.run("test", path, exit_code=1).output
    assert message in output
    assert len(output) < 1000


def test_checks_past_the_limit_are_listed_with_the_reason(monkeypatch):
    monkeypatch.setattr(compiler, "MAX_CHECKS", 2)
    found = compiled("".join(f"- Never run `make job{n}`.\n" for n in range(3)))
    assert (len(found.checks), [left.why_not.endswith("Split it.") for left in found.left]) == (2, [True])


def test_a_file_of_too_many_lines_is_refused(home):
    path = home.write("CLAUDE.md", "- Never run `make`.\n" * (read.MAX_LINES + 1))
    assert "over 5,000 lines" in home.run("report", "--instructions", path, exit_code=1).output


def test_skills_do_not_crowd_out_instructions_and_the_first_unread_file_is_named(home):
    for n in range(find.MAX_FILES + 5):
        home.write(f"shop/.claude/commands/{n}.md", "")
        home.write(f"shop/.claude/rules/deep/{n:03}.md", "")
    found = [file for _, file in read.snapshots(find.in_repository(home.path / "shop"), lambda file: file.name, "")]
    assert sum(file.role == "instructions" and not file.error for file in found) == find.MAX_FILES
    assert [file.path for file in found if file.error] == [f"{find.MAX_FILES}.md"]
