"""A rule as a file of a repository's book, laid out for the person who reviews it."""

import re
import textwrap
import tomllib
from collections.abc import Collection
from typing import Any

import tomli_w

from daemon.engine.schema import Rule
from daemon.findings.exports import slugs, trees
from daemon.findings.exports.items import Item
from daemon.findings.exports.trees import Tree
from daemon.rulebook import marks
from daemon.rulebook.repofiles import FOLDER

_NOT_IN_A_BOOK = ("scope_repos", "source", "source_ref")
_STEPS = re.compile(r"^    \[\n((?:        \{.*\},\n)+)    \]", re.MULTILINE)
_STRING_LINE = re.compile(r'^(\w+) = (".*\\.*")$', re.MULTILINE)


def path_of(item: Item, tree: Tree, top: str = "", taken: Collection[str] = ()) -> str:
    """The file that has a rule of this title, else a new one."""
    folder = top + FOLDER
    paths = [f"{folder}/{name}" for name in tree.names(folder)]
    for path in (path for path in paths if path.lower().endswith(".toml") and path not in taken):
        if marks.words(str(_table(trees.peek(tree, path)).get("title"))) == marks.words(item.rule.title) != []:
            return path
    stem, used = slugs.of(item.rule.title) or item.id, {path.lower() for path in (*paths, *taken)}
    return f"{folder}/{stem}.toml" if f"{folder}/{stem}.toml" not in used else f"{folder}/{stem}-{item.id}.toml"


def content(item: Item, old: bytes | None) -> bytes:
    """The evidence is a comment, so that new counts do not make it a new rule for everyone to turn on."""
    body = _body(item.rule)
    if old and _table(old) == body:
        return old
    comment = "".join(f"# {line}\n" for line in textwrap.wrap(item.evidence, 110))
    text = _STRING_LINE.sub(_as_literal, tomli_w.dumps(body))
    return (comment + _STEPS.sub(_on_one_line, text)).encode()


def _on_one_line(case: re.Match[str]) -> str:
    steps = (step.strip().removesuffix(",") for step in case[1].rstrip("\n").split("\n"))
    return f"    [{', '.join(steps)}]"


def _body(rule: Rule) -> dict[str, Any]:
    body = {key: value for key, value in rule.body().items() if key not in _NOT_IN_A_BOOK}
    if rule.delivery == "agent_hook":
        del body["delivery"]
    for kind, found in body.get("examples", {}).items():
        body["examples"][kind] = list(map(_shortest, found))
    return body


def _shortest(case: list[dict[str, Any]]) -> object:
    """A case that is one command, with no result, can be written as just that."""
    return case[0]["run"] if len(case) == 1 and case[0].keys() == {"run"} else case


def _as_literal(line: re.Match[str]) -> str:
    """A pattern reads better without doubled backslashes."""
    value = tomllib.loads(line[0])[line[1]]
    quote = "'''" if "'" in value else "'"
    return f"{line[1]} = {quote}{value}{quote}" if value.isprintable() and "'''" not in value else line[0]


def _table(data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return {}
