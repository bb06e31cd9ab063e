"""Lifting heredocs out of a command before it is parsed, since the grammar misreads many of them."""

import re
from typing import NamedTuple

PLACEHOLDER = re.compile(r"<__heredoc(\d{1,6})__")

_IN_CODE = re.compile(
    r"""(?sx) \\. | \$'(?:[^'\\]|\\.)*+' | '[^']*+' | (?<![^\s;&|(])\#[^\n]*+ | <<< | <secret:[\w-]+>
    | <<(?P<dash>-?)[ \t]*+(?P<word>(?:[^\s;&|<>()'"\\`]|\\.|'[^'\n]*+'|"[^"\n]*+")++)
    | \(\( | [()"\n]"""
)
_IN_QUOTES = re.compile(r'(?s)\\.|\$\(\(|\$\(|"')


class Heredoc(NamedTuple):
    opener: str
    body: str
    expands: bool


def lift(text: str) -> tuple[str, list[Heredoc]]:
    """The command with a placeholder redirect for each heredoc, and without line continuations."""
    if "<<" not in text and "\\\n" not in text:
        return text, []
    kept: list[str] = []
    heredocs: list[Heredoc] = []
    waiting: list[re.Match[str]] = []
    inside = [""]
    copied = position = 0
    while token := (_IN_QUOTES if inside[-1] == '"' else _IN_CODE).search(text, position):
        found, position, replacement = token[0], token.end(), None
        if found == "\\\n":
            replacement = ""
        elif found == "\n" and waiting:
            for opener in waiting:
                heredoc, position = _body(text, position, opener, nested=len(inside) > 1)
                heredocs.append(heredoc)
            replacement, waiting = "\n", []
        elif token.lastgroup == "word" and "((" not in inside[-2:]:
            replacement = f"<__heredoc{len(heredocs) + len(waiting)}__"
            waiting.append(token)
        elif found == ")" or found == inside[-1] == '"':
            del inside[max(len(inside) - 1, 1) :]
        elif found in ("(", "$(", '"'):
            inside.append(found)
        elif found in ("((", "$(("):
            inside += ["((", "("]  # in arithmetic, << shifts
        if replacement is not None:
            kept += [text[copied : token.start()], replacement]
            copied = position
    heredocs += [Heredoc(opener[0], "", False) for opener in waiting]
    return "".join([*kept, text[copied:]]), heredocs


def _body(text: str, start: int, opener: re.Match[str], nested: bool) -> tuple[Heredoc, int]:
    word = opener["word"]
    delimiter = re.sub(r"""['"\\]""", "", word)
    position = start
    while position < len(text):
        line = text[position : end if (end := text.find("\n", position)) >= 0 else len(text)]
        bare = (line.lstrip("\t") if opener["dash"] else line).removesuffix("\r")
        if bare == delimiter or (nested and bare.startswith(delimiter + ")")):
            after = position + len(line) + 1 if bare == delimiter else text.index(")", position)
            return Heredoc(opener[0], text[start:position], word == delimiter), after
        position += len(line) + 1
    return Heredoc(opener[0], text[start:], word == delimiter), len(text)
