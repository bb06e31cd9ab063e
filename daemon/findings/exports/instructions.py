"""Lines for a project's instruction files, and memory files for what holds only for one person."""

import json
import re
from collections.abc import Collection

from daemon.findings.exports import markdown, trees
from daemon.findings.exports.items import Item
from daemon.findings.exports.quotes import words
from daemon.findings.exports.trees import Tree

MEMORY = "memory"
_REPEATS = 0.8
_HEADING = "## Learned from agent sessions"


def files(tree: Tree, top: str, hosts: Collection[str]) -> list[str]:
    """Those that the project's agents read. A new CLAUDE.md would stop Claude Code from reading AGENTS.md."""
    found = {
        name.lower(): f"{folder}{name}" for folder in (f"{top}.claude/", top) for name in tree.names(folder.rstrip("/"))
    }
    claude = found.get("claude.md")
    agents = next((f"{top}{name}" for name in tree.names(top.rstrip("/")) if name.lower() == "agents.md"), None)
    if claude and agents:
        imported = re.search(rb"(?im)(?:^|\s|\xbf)@(?:\.{1,2}/)?agents\.md\b", trees.peek(tree, claude))
        return [agents] if imported else [claude, agents]
    if agents:
        return [agents]
    others = [f"{top}AGENTS.md"] if set(hosts) - {"claude"} else []
    return [claude or f"{top}CLAUDE.md", *others] if claude or "claude" in hosts or not others else others


def with_lines(items: list[Item], old: bytes | None) -> bytes:
    """What the file already says, in whoever's lines, is not added again."""
    present = f" {' '.join(words((old or b'').decode(errors='replace')))} "
    entries = {
        item.id: [f"- {line}", f"  {markdown.comment(item.id, item.evidence)}"]
        for item in items
        for line in [_line(item)]
        if f" rules {item.id} " in present or f" {' '.join(words(line))} " not in present
    }
    return markdown.with_block(old, _HEADING, entries) if entries else old or b""


def _line(item: Item) -> str:
    """A statement is written for the moment that it fires, so it may need its title to make sense."""
    if item.text:
        return markdown.text(re.sub(r"(?m)^[-*] ", "", item.text))
    title, statement = item.rule.title.rstrip(".…"), item.rule.statement
    repeats = len(set(words(title)) & set(words(statement))) >= _REPEATS * len(set(words(title)))
    return markdown.text(statement) if repeats else f"**{markdown.text(title)}.** {markdown.text(statement)}"


def path_rule(item: Item) -> str:
    text = markdown.document(item.text) or f"- {_line(item)}"
    return f"---\npaths: {json.dumps([item.paths])}\n---\n\n{text}\n\n{markdown.comment(item.id, item.evidence)}\n"


def memory(item: Item) -> str:
    rule = item.rule
    lines = [
        markdown.front_matter(name=item.name, description=rule.title, type="feedback"),
        f"{markdown.document(item.text or rule.statement)}\n",
        f"**Why:** {markdown.text(' '.join(filter(None, (rule.why, item.evidence))))}\n",
        *([f"**How to apply:** {markdown.text(item.when)}\n"] if item.when else []),
    ]
    return "\n".join(lines)


def with_index(items: list[Item], old: bytes | None) -> bytes:
    entries = {
        item.id: [f"- [{markdown.text(item.rule.title)}]({item.name}.md)", f"  {markdown.comment(item.id)}"]
        for item in items
    }
    return markdown.with_block(old, "", entries)
