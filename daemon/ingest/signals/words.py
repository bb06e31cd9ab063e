"""Text as tokens, and the kinds of phrase among them. Chinese and Japanese take a token for each character."""

import re
import string
from functools import cache
from typing import Literal

import re2

from daemon.ingest.signals import phrases

_SINGLE = "[^\0-\u2fff]"  # the scripts without spaces, and emoji
_SYMBOLS = re.compile("[\u00ab\u00bb\u2000-\u2bff\u3001-\u3004\u3008-\u303f\ufe0f]")
_CODE = re.compile(r"`[^`\n]{0,200}`")
_PATH = re.compile(r"[./](?<=\S.)[a-z][a-z0-9_./-]*")
_WIDE = {
    "’": "",
    "´": "",
    "。": "\n",
    "，": ",",
    "、": ",",
    "？": "?",
    "！": "!",
    "：": ",",
    "¿": "\n",
    "¡": "\n",
    "—": ",",
}
_NAMES = {"://": "/x", "claude.md": "claudemd", "agents.md": "agentsmd", "never mind": "nevermind", " - ": ","}
_DROPPED = bytes(set(string.punctuation.encode()) - set(b"_.,?!:;"))
_FOLD = bytes.maketrans(b"\n:;" + _DROPPED, b".,," + b" " * len(_DROPPED))
_MARKS = {b".": b" . ", b",": b" , ", b"?": b" ? . ", b"!": b" ! . "}


def tokens(text: str) -> list[str]:
    """Code, paths and addresses become "_", since they belong to one project. Each sentence ends with "."."""
    text = text.lower()
    if not text.isascii():
        for old, new in _WIDE.items():
            text = text.replace(old, new)
        text = " ".join(re.split(f"({_SINGLE})", _SYMBOLS.sub(" ", text)))
    for old, new in _NAMES.items():
        text = text.replace(old, new)
    folded = _PATH.sub(" _ ", _CODE.sub(" _ ", text)).encode(errors="replace").translate(_FOLD, b"'")
    for mark, spaced in _MARKS.items():
        folded = folded.replace(mark, spaced)
    return folded.decode().split()


@cache
def _compiled(speaker: str) -> tuple[list[str], re2.Set]:
    table = phrases.PERSON if speaker == "person" else phrases.AGENT
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # plain bytes make a far smaller automaton than characters do
    patterns = re2.Set.SearchSet(options)
    for lines in table.values():
        pattern = "|".join(line.strip() for line in lines.strip().splitlines())
        patterns.Add(f" (?:{re.sub(f'({_SINGLE})(?={_SINGLE})', lambda found: f'{found[0]} ', pattern)}) ".encode())
    patterns.Compile()
    return list(table), patterns


def kinds(speaker: Literal["person", "agent"], words: list[str]) -> list[str]:
    names, patterns = _compiled(speaker)
    return [names[number] for number in patterns.Match(f" . {' '.join(words)} . ".encode()) or ()]
