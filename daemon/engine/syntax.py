"""Shell text as a flat list of commands, groups and operators.

The grammar's nesting of `&&` and `|` cannot be trusted, so only the order of things is taken from its tree.
"""

import re
import threading
import time
from itertools import islice, pairwise
from typing import cast

import tree_sitter_bash
from msgspec import Struct
from tree_sitter import Language, Node, Parser

from daemon.engine import heredocs

MAX_DEPTH = 40
MAX_SECONDS = 0.25
MAX_BYTES = 500_000
MAX_PIPES = 1000
_BYTES_PER_PARSE = 100  # what even the shortest costs
_ALWAYS_QUICK = 2000  # bytes; some longer inputs are quadratic
_MAX_REPAIRS = 20


class Budget(Struct, gc=False):
    """For all the parsing of one call. Text in `eval "$(...)"` is parsed twice, and that can nest."""

    bytes: int = MAX_BYTES
    seconds: float = MAX_SECONDS
    exceeded: bool = False
    """Some of the call went unseen."""

    def allows(self, depth: int) -> bool:
        self.exceeded |= depth > MAX_DEPTH
        return depth <= MAX_DEPTH


class Simple(Struct, gc=False):
    written: list[str] = []
    words: list[str] = []
    """Without quoting."""
    redirects: list[tuple[str, str]] = []
    stdin: str | None = None
    substitutions: "list[list[Token]]" = []
    backticks: bool = False
    written_redirects: str = ""

    def unquoted(self) -> str:
        """A word a line, with `""` in place of everything that is quoted or escaped."""
        text = "\n".join(self.written)
        return text if self.written == self.words else _QUOTED.sub('""', text)


class Group(Struct, gc=False):
    tokens: "list[Token]"
    kind: str
    """A `subshell`, a `block`, or a `branch` whose exit status says nothing about what is in it."""


Token = Simple | Group | str

_LANGUAGE = Language(tree_sitter_bash.language())
_local = threading.local()
_FLATTENED = frozenset(("program", "list", "pipeline", "redirected_statement", "negated_command", "ERROR"))
_SIMPLE = frozenset(("command", "declaration_command", "unset_command", "variable_assignments"))
_REDIRECTS = frozenset(("file_redirect", "herestring_redirect"))
_SUBSTITUTIONS = frozenset(("command_substitution", "process_substitution", "subshell"))
_OPERATORS = {"&&": "&&", "||": "||", "|": "|", "|&": "|", "&": "&", "!": "!", ";": ";", "then": "then"}
_GROUPS = {"subshell": "subshell", "compound_statement": "block", "do_group": "block"} | dict.fromkeys(
    (
        *("if_statement", "elif_clause", "else_clause", "case_statement", "case_item", "while_statement"),
        *("for_statement", "c_style_for_statement", "function_definition"),
    ),
    "branch",
)
# Text that derails the grammar is hidden from it. Words are cut from the original, at the same offsets.
_DERAILING = re.compile(rb"<secret:[\w-]+>|\n\\(?=\w)| =[=~](?![^\s;&|)])")
_PIPE = re.compile(rb"(?<!\|)\|(?!\|)&?")
_SPECIAL = re.compile(r"""["'\\`(]|<__heredoc""")
_QUOTED = re.compile(r"""(?s)\\(.)|\$'((?:[^'\\]|\\.)*+)'|'([^']*+)'|"((?:[^"\\]|\\.)*+)\"""")
_ESCAPED = re.compile(r"""\\([$`"\\])""")
_ANSI_ESCAPED = re.compile(r"\\(.)")
_BACKTICKS = re.compile(r"(?s)\\.|`((?:[^`\\]|\\.)*+)`")
_CAT_HEREDOC = re.compile(rf"\$\(\s*cat\s*{heredocs.PLACEHOLDER.pattern}\s*\)")


def tokens(text: str, budget: Budget, depth: int = 0) -> list[Token]:
    """What is past a limit is left out."""
    if budget.bytes <= 0 or budget.seconds <= 0:
        budget.exceeded = True
        return []
    code, lifted = heredocs.lift(text)
    budget.bytes -= (len(text) - len(code)) // _BYTES_PER_PARSE  # lifting is cheap, but not free
    return _Reader(code, lifted, budget).read(depth)


def _unquote(quoted: re.Match[str]) -> str:
    if quoted[4] is not None:
        return _ESCAPED.sub(r"\1", quoted[4]) if "\\" in quoted[4] else quoted[4]
    if quoted[2] is not None:
        return _ANSI_ESCAPED.sub(lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], escape[1]), quoted[2])
    return quoted[1] or quoted[3]


def _hide(match: re.Match[bytes]) -> bytes:
    return {10: b"\n_", 32: b" -e"}.get(match[0][0], b"_" * len(match[0]))


def _parse(source: bytes, budget: Budget) -> Node | None:
    parser: Parser = getattr(_local, "parser", None) or Parser(_LANGUAGE)
    _local.parser = parser
    budget.bytes -= len(source) + _BYTES_PER_PARSE
    if budget.bytes >= MAX_BYTES - _ALWAYS_QUICK:
        return parser.parse(source).root_node
    if budget.bytes < 0:
        return None
    deadline = time.thread_time() + budget.seconds
    try:
        return parser.parse(
            lambda offset, _: source[offset : offset + 4096],
            progress_callback=lambda *_: time.thread_time() > deadline,
        ).root_node
    except ValueError:
        parser.reset()  # or the next parse resumes this one
        return None
    finally:
        budget.seconds = deadline - time.thread_time()


class _Reader:
    def __init__(self, code: str, lifted: list[heredocs.Heredoc], budget: Budget) -> None:
        self._budget = budget
        self._source = code.encode()
        self._heredocs = lifted
        self._multiline = "\n" in code
        self._missed_ends: list[int] = []

    def read(self, depth: int) -> list[Token]:
        visible = _DERAILING.sub(_hide, self._source)
        if visible.count(b"|") > MAX_PIPES and (later := next(islice(_PIPE.finditer(visible), MAX_PIPES, None), None)):
            # The grammar can take quadratic memory to close a pipeline, and no timer stops that.
            rest = _PIPE.sub(lambda pipe: b";".ljust(len(pipe[0])), visible[later.start() :])
            visible, self._budget.exceeded = visible[: later.start()] + rest, True
        found: list[Token] = []
        for _ in range(_MAX_REPAIRS):
            if (tree := _parse(visible, self._budget)) is None:
                self._budget.exceeded = True
                break
            found = self._sequence([tree], depth)
            if not self._missed_ends:
                break
            # After a long pipeline, the grammar can take the next lines for more arguments.
            repaired = bytearray(visible)
            while self._missed_ends:
                repaired[self._missed_ends.pop()] = ord(";")
            visible = bytes(repaired)
        return found

    def _sequence(self, nodes: list[Node], depth: int) -> list[Token]:
        if not self._budget.allows(depth):
            return []
        found: list[Token] = []
        stack = nodes[::-1]
        while stack:
            node = stack.pop()
            kind = node.type
            if kind in _SIMPLE:
                found.append(self._simple(node.children, Simple(), depth))
            elif kind in _FLATTENED:
                children = node.children
                if kind == "redirected_statement":
                    self._note_missed_ends(children)
                stack += children[::-1]
            elif kind in _OPERATORS:
                found.append(_OPERATORS[kind])
            elif kind in _REDIRECTS:
                if not (found and isinstance(found[-1], Simple)):
                    found += ["&&", Simple()] if found and isinstance(found[-1], Group) else [Simple()]
                self._redirect(node, cast(Simple, found[-1]), depth)
            elif kind in _GROUPS:
                found.append(self._group(node, depth + 1))
            elif kind == "variable_assignment":
                found.append(self._simple([node], Simple(), depth))
            elif node.is_named and kind != "comment":  # a test, or a word of `for` or `case`
                found.append(condition := Simple())
                self._substitutions(node, condition, depth)
        return found

    def _group(self, node: Node, depth: int) -> Group:
        inner = self._sequence(node.children, depth)
        if "then" in inner:
            start = inner.index("then")
            condition = [token for token in inner[:start] if token != ";"]
            body = inner[start + 1 :]
            others = len(body) - sum(child.type in ("elif_clause", "else_clause") for child in node.children)
            inner = [*condition, "&&", Group(body[:others], "block"), *body[others:]]
        return Group(inner, _GROUPS[node.type])

    def _simple(self, children: list[Node], command: Simple, depth: int) -> Simple:
        self._note_missed_ends(children)
        source = self._source
        for child in children:
            kind = child.type
            if kind in _REDIRECTS:
                self._redirect(child, command, depth)
            elif kind != "comment":
                start, end = child.byte_range
                written = word = source[start:end].decode(errors="replace")
                if _SPECIAL.search(written):
                    written, word = self._special_word(child, written, command, depth)
                command.written.append(written)
                command.words.append(word)
        return command

    def _special_word(self, node: Node, written: str, command: Simple, depth: int) -> tuple[str, str]:
        if node.type != "raw_string" and ("(" in written or "`" in written):
            self._substitutions(node, command, depth)
        word = _QUOTED.sub(_unquote, written)
        if self._heredocs:
            word = _CAT_HEREDOC.sub(lambda match: self._heredoc(match).body.rstrip("\n"), word)
            written = heredocs.PLACEHOLDER.sub(lambda match: self._heredoc(match).opener, written)
        return written, word

    def _heredoc(self, placeholder: re.Match[str]) -> heredocs.Heredoc:
        index = int(placeholder[1])
        return self._heredocs[index] if index < len(self._heredocs) else heredocs.Heredoc(placeholder[0], "", False)

    def _redirect(self, node: Node, command: Simple, depth: int) -> None:
        children = node.children
        self._note_missed_ends(children)
        at = next((n for n, child in enumerate(children) if child.is_named and child.type != "file_descriptor"), None)
        if at is None:
            return
        operator = self._source[node.start_byte : children[at].start_byte].decode(errors="replace").strip()
        target = self._simple([children[at]], Simple(), depth)
        command.substitutions += target.substitutions
        word = "".join(target.words)
        written = self._source[node.start_byte : children[at].end_byte].decode(errors="replace")
        if placeholder := heredocs.PLACEHOLDER.match(operator[-1:] + word):
            heredoc = self._heredoc(placeholder)
            command.stdin, written = heredoc.body, heredoc.opener
            if heredoc.expands and ("$(" in heredoc.body or "`" in heredoc.body):
                # Its substitutions run as they would between double quotes.
                body = heredoc.body.replace('\\"', " ").replace('"', " ")
                quoted = tokens(f': "{body}"', self._budget, depth + 1)
                command.substitutions += [s for t in quoted[:1] if isinstance(t, Simple) for s in t.substitutions]
        elif operator.endswith("<<<"):
            command.stdin = word
        command.redirects.append((operator, word))
        command.written_redirects += f" {written}"
        self._simple(children[at + 1 :], command, depth)  # words after a redirect hang under it

    def _substitutions(self, top: Node, command: Simple, depth: int) -> None:
        stack = [top]
        while stack:
            node = stack.pop()
            if node.type not in _SUBSTITUTIONS:
                stack += node.named_children[::-1]
            elif (text := self._source[node.start_byte : node.end_byte].lstrip()).startswith((b"`", b"$`")):
                command.backticks = True  # adjacent ones come as one node
                scripts = filter(None, _BACKTICKS.findall(text.decode(errors="replace")))
                command.substitutions += [tokens(_ESCAPED.sub(r"\1", s), self._budget, depth + 1) for s in scripts]
            else:
                command.substitutions.append(self._sequence(node.children, depth + 1))

    def _note_missed_ends(self, children: list[Node]) -> None:
        if self._multiline and len(children) > 1:
            for before, after in pairwise(child for child in children if child.type != "comment"):
                if self._source.find(b"\n", before.end_byte, after.start_byte + 1) >= 0:
                    self._missed_ends.append(before.end_byte)
