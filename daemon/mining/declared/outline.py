"""An instruction file as sections of sentences, each with the headings and lead-ins that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from daemon.mining.declared import lazy

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = lazy.compile(r"---[ \t]*\n(\w[\w-]*:.*?\n)---[ \t]*$", re.DOTALL | re.MULTILINE)
_GLOBS = lazy.compile(r"(?im)^(?:paths|globs|applyTo):(.*(?:\n[ \t]*-.*)*)")
_GLOB = lazy.compile(r"(?:[^\s,'\"\[\]{}]|\{[^{}\n]*\})+")
_UNSEEN = lazy.compile(r"^[ \t]*(?:<!--.*?(?:-->|\Z)|</?[A-Za-z][^<>\n]*>[ \t]*$)", re.DOTALL | re.MULTILINE)
_BULLET = lazy.compile(r"(?m)^([ \t]*)[•◦▪‣·–—・][ \t]*")
_CHECKBOX = lazy.compile(r"\[[ xX]\] ")
_QUOTES = str.maketrans("‘’“”\u00a0", "''\"\" ")
_SENTENCE_END = lazy.compile(
    r"`[^`]*`|\([^()]{0,200}\)|(?i:\b(?:e\.g|i\.e|etc|vs|incl)\.)|((?<=[^\s.])[.!?][\"']? +|[。！？])"
)
_PUTS_A_CASE = lazy.compile(r"(?i)(?:(?:did you )?(?:chang|edit|touch|modif)\w* [^?]{1,80}|`[^`]+`)\? ")
_OPENS = lazy.compile(r"(?i)(?:never|do not|don't|always|avoid|use|prefer|run|no) |[❌✅🚫⛔✗✓]|[\w -]{1,24}: ")
_GOES_ON = lazy.compile(
    r"(?i)(?:[,;(—-]|\b(?:and|or|but|to|the|a|an|not|never|you|we|they|must|should|can|may|will|so|then|please|always"
    r"|that|which|is|are|of|for|with|has|have|don't))$"
)
_IMPORT = lazy.compile(r"(?<![^\s(])@((?:\\ |[^\s,;()<>\"'])+)")


class Block(NamedTuple):
    language: str
    text: str
    line: int


@dataclass
class Passage:
    """One sentence, or one row of a table."""

    text: str
    line: int
    leads: tuple[str, ...] = ()
    """What introduces it, the nearest last: a line that ends in a colon, and the list items around it."""
    listed: bool = False
    """It opens a list item."""
    continues: bool = False
    """It follows another sentence of its paragraph."""
    cells: tuple[tuple[str, str], ...] = ()
    """Each with its column's name."""
    blocks: list[Block] = field(default_factory=list)
    """The code blocks right after it."""


@dataclass
class Section:
    headings: tuple[str, ...]
    passages: list[Passage] = field(default_factory=list)


def tidy(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").translate(_QUOTES)


def globs(text: str) -> list[str]:
    """The paths that front matter limits the file to. Cursor writes them unquoted, which is not YAML."""
    matter = _FRONT_MATTER.match(tidy(text))
    if not matter or re.search(r"(?im)^alwaysApply: *true", matter[1]) or not (listed := _GLOBS.search(matter[1])):
        return []
    return [glob for glob in _GLOB.findall(listed[1]) if glob not in ("-", "null")]


def imports(text: str) -> list[str]:
    """The `@path` imports, outside code spans and blocks."""
    inlines = [token for token in _parser().parse(_body(text)) if "@" in token.content]
    texts = [child.content for token in inlines for child in token.children or () if child.type == "text"]
    paths = (path.rstrip(".:!?").replace("\\ ", " ") for text in texts for path in _IMPORT.findall(text))
    return list(dict.fromkeys(filter(None, paths)))


def sentences(text: str) -> list[str]:
    ends = [match.end() for match in _SENTENCE_END.finditer(text) if match[1]]
    if ends and _PUTS_A_CASE.fullmatch(text, 0, ends[0]):
        del ends[0]
    return [part for start, end in zip([0, *ends], [*ends, None], strict=True) if (part := text[start:end].strip())]


def sections(text: str) -> list[Section]:
    walk = _Walk()
    tokens = _parser().parse(_body(text))
    for at, token in enumerate(tokens):
        walk.take(token, tokens[at - 1])
    return walk.sections


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # People indent plain prose and wrap it in tags of their own, and neither makes it code.
    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("code")


def _body(text: str) -> str:
    """Without what is not addressed to the agent, and with every line in its place."""
    text = tidy(text)
    if matter := _FRONT_MATTER.match(text):
        text = "\n" * matter[0].count("\n") + text[matter.end() :]
    return _BULLET.sub(r"\1- ", _UNSEEN.sub(lambda match: "\n" * match[0].count("\n"), text))


def _lines(inline: "Token") -> list[str]:
    """The text without emphasis and links, with code still in backticks."""
    parts, struck = [], False
    for child in inline.children or ():
        if child.type in ("s_open", "s_close"):
            struck = child.type == "s_open"
        elif child.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif not struck and child.type in ("text", "code_inline"):
            parts.append(child.content if child.type == "text" else f"`{child.content.replace('`', '')}`")
    return [" ".join(line.split()) for line in "".join(parts).split("\n")]


def _statements(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Wrapped lines joined again, each with where it starts. Plain text often has a rule a line, with no full stop."""
    start = 0
    for at in range(1, len(lines) + 1):
        last = lines[at - 1][-20:]
        if at == len(lines) or last.endswith((":", ".")) or (_OPENS.match(lines[at]) and not _GOES_ON.search(last)):
            yield start, " ".join(lines[start:at])
            start = at


class _Walk:
    def __init__(self) -> None:
        self.sections = [Section((), [Passage("", 0)])]
        self._headings: dict[str, str] = {}
        self._leads = [""]  # one for the section, and one for each open list item
        self._columns: list[str] = []
        self._row: list[str] = []
        self._row_line = 0

    def take(self, token: "Token", before: "Token") -> None:
        line = token.map[0] if token.map else 0
        if token.type == "inline":
            self._inline(_lines(token), line, before)
        elif token.type == "list_item_open":
            self._leads.append("")
        elif token.type == "list_item_close":
            self._leads.pop()
        elif token.type == "fence":
            *before_last, last = self.sections[-1].passages[-2:]
            # "Run these before you commit. No excuses."
            is_aside = last.continues and len(last.text) < 25 and not last.text.endswith(":")
            block = Block(token.info.strip().lower(), token.content, line + 1)
            (before_last[0] if is_aside else last).blocks.append(block)
        elif token.type == "tr_open":
            self._row, self._row_line = [], line
        elif token.type == "thead_close":
            self._columns = self._row
        elif token.type == "tr_close" and before.type == "td_close":
            cells = tuple(zip(self._columns, self._row, strict=False))
            self.sections[-1].passages.append(Passage(" | ".join(self._row), self._row_line, cells=cells))

    def _inline(self, lines: list[str], line: int, opener: "Token") -> None:
        if opener.type == "heading_open":
            above = {level: text for level, text in self._headings.items() if level < opener.tag}
            self._headings, self._leads[0] = above | {opener.tag: " ".join(lines)}, ""
            # A heading can be a rule itself, and it holds the code blocks that no sentence introduces.
            self.sections.append(Section(tuple(self._headings.values()), [Passage(" ".join(lines), line)]))
        elif opener.type in ("th_open", "td_open"):
            self._row.append(" ".join(lines))
        else:
            self._paragraph(lines, line)

    def _paragraph(self, lines: list[str], line: int) -> None:
        in_list = len(self._leads) > 1
        listed, continues, lead = in_list and not self._leads[-1], False, ""
        for offset, statement in _statements(lines):
            if box := _CHECKBOX.match(statement):
                statement = statement[box.end() :]
            for at, text in enumerate(sentences(statement)):
                leads = tuple(filter(None, [*self._leads[:-1], lead]))
                opens = listed or bool(lead and not at)
                self.sections[-1].passages.append(Passage(text, line + offset, leads, opens, continues and not opens))
                listed, continues = False, True
                lead = text if text.endswith((":", "：")) else lead
                self._leads[-1] = text
        if not in_list and not self._leads[0].endswith((":", "：")) and len(self._leads[0]) > 60:
            self._leads[0] = ""
