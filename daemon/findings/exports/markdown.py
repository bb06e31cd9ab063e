"""Writing text into Markdown that agents read, so that it stays text, and keeping our marked block in such a file."""

import json
import re

from daemon.findings.exports import private
from daemon.findings.exports.trees import UnwritableError
from daemon.mining.documents import BEGIN, END

_CODE = re.compile(r"(?<!`)(`++)(.+?)(?<!`)\1(?!`)")
_SYNTAX = re.compile(r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|~(?=~)")
_ENTRY = re.compile(r"<!-- rules:(\w+)\b.*-->")
_STRUCTURE = re.compile(r" {0,8}(?:#{1,6}|[-*]|\d{1,3}\.) ")
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")


def text(value: str) -> str:
    """One line in which only code spans are markup."""
    line, parts, done = private.line(value), [], 0
    for span in _CODE.finditer(line):
        parts += [_plain(line[done : span.start()]), span[0]]
        done = span.end()
    return _inert(re.sub(r"^(\d*)([#>+=.)|-])", r"\1\\\2", "".join([*parts, _plain(line[done:])])))


def document(value: str) -> str:
    """As `text`, but headings, lists and fenced code are kept."""
    lines, fenced = [], False
    for line in private.scrubbed(value).splitlines():
        if line.lstrip().startswith("```"):
            lines.append("```")
            fenced = not fenced
        elif fenced:
            lines.append(_inert(line.replace("```", "` ` `")))
        else:
            lead = found[0] if (found := _STRUCTURE.match(line)) else ""
            lines.append(lead + text(line.removeprefix(lead)))
    return "\n".join([*lines, *["```"] * fenced])


def _inert(line: str) -> str:
    """In a skill, Claude Code runs !`command` and a ```! block as it loads the file."""
    return line.replace("!`", "! `").replace("```!", "``` !")


def _plain(words: str) -> str:
    escaped = re.sub(r"&(?=#?\w+;)", "&amp;", _SYNTAX.sub(r"\\\g<0>", words)).replace("<", "&lt;")
    return re.sub(r"(?<![^\s(])@(?=\S)", "&#64;", escaped)  # @path would import that file


def comment(id: str, words: str = "") -> str:
    """On a line of its own, a reviewer sees it and Claude Code does not send it to the model."""
    return f"<!-- rules:{id} {words.replace('<', '&lt;').replace('>', '&gt;').replace('@', '&#64;')}".rstrip() + " -->"


def front_matter(**fields: str) -> str:
    """A JSON string is a YAML one. The hosts allow no tags here."""
    plain = {key: re.sub(r"[<>`]|-{3,}", "", private.line(value)) for key, value in fields.items()}
    spelled = (v if re.fullmatch(r"[a-z]+(?:-\w+)+", v) else json.dumps(v, ensure_ascii=False) for v in plain.values())
    return "".join(["---\n", *(f"{key}: {value}\n" for key, value in zip(plain, spelled, strict=True)), "---\n"])


def with_block(old: bytes | None, heading: str, entries: dict[str, list[str]]) -> bytes:
    """Each entry is a list item whose last line holds its `comment`. Those of earlier exports stay."""
    if b"\0" in (old or b""):
        raise UnwritableError("it is not UTF-8 text")
    whole = (old or b"").decode(errors="surrogateescape")
    bom, whole = ("\ufeff", whole[1:]) if whole.startswith("\ufeff") else ("", whole)
    newline = "\r\n" if 2 * whole.count("\r\n") > whole.count("\n") else "\n"
    lines = re.findall(r"[^\n]*\n|[^\n]+", whole)
    if found := _markers(lines):
        before, after = "".join(lines[: found[0] + 1]), "".join(lines[found[1] :])
        inside = [line.rstrip("\r\n") for line in lines[found[0] + 1 : found[1]]]
    else:
        gap = "" if not whole else newline * (1 if whole.endswith("\n") else 2)
        before, after, inside = whole + gap + BEGIN + newline, END + newline, [heading, ""] if heading else []
    block = "".join(line + newline for line in _merged(inside, entries))
    return (bom + before + block + after).encode(errors="surrogateescape")


def _markers(lines: list[str]) -> tuple[int, int] | None:
    """Those in a code fence are someone's example."""
    found, fence = [], ""
    for number, line in enumerate(lines):
        if (edge := _FENCE.match(line)) and edge[1].startswith(fence):
            fence = "" if fence else edge[1]
        elif not fence and line.strip() in (BEGIN, END):
            found.append(number)
    if fence and not found:
        raise UnwritableError("it ends inside a code fence, which needs closing")
    if found and [lines[number].strip() for number in found] != [BEGIN, END]:
        raise UnwritableError(f"it needs exactly one {BEGIN} line and then one {END} line, or neither")
    return (found[0], found[1]) if found else None


def _merged(inside: list[str], entries: dict[str, list[str]]) -> list[str]:
    merged: list[str] = []
    waiting, start = dict(entries), 0
    for line in inside:
        start = len(merged) if line.startswith(("- ", "* ")) else start
        merged.append(line)
        if mark := _ENTRY.search(line):
            if mark[1] in waiting:
                merged[start:] = waiting.pop(mark[1])
            start = len(merged)
    return merged + [line for entry in waiting.values() for line in entry]
