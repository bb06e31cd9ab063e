"""Comparing what two texts say, by their content words, and shortening one."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from daemon.mining import lexicon

ALIKE = 0.5
_FEWEST_WORDS = 3
_MARKERS = frozenset(
    lexicon.stems("always never ever not no don dont avoid use using instead rather than only must every each into")
)
_PLAIN = str.maketrans("‘’“”–—", "''\"\"--", "`*")


@lru_cache(maxsize=20_000)
def gist(text: str) -> frozenset[str]:
    """Chinese and Japanese have no spaces, so there each pair of characters counts as a word."""
    return _words(text) - _MARKERS


def _words(text: str) -> frozenset[str]:
    found: set[str] = set()
    for word in lexicon.stems(text):
        unspaced = "\u3040" <= word[0] <= "\u9fff" and len(word) > 1
        found.update(map("".join, pairwise(word)) if unspaced else [word])
    return frozenset(found)


def share(of: str, within: str) -> float:
    """How much of the first text's gist the second holds."""
    return len(gist(of) & gist(within)) / max(len(gist(of)), 1)


def likeness(text: str, other: str) -> float:
    return len(gist(text) & gist(other)) / max(len(gist(text) | gist(other)), 1)


def opposed(text: str, other: str) -> bool:
    """One forbids what the other asks for, as "use npm, not pnpm" does "use pnpm, not npm"."""
    (asked, banned), (other_asked, other_banned) = _sides(text), _sides(other)
    crossed = len(asked & other_banned) + len(banned & other_asked)
    agreed = len(asked & other_asked) + len(banned & other_banned)
    swapped = (asked - banned) & (other_banned - other_asked) and (banned - asked) & (other_asked - other_banned)
    return 2 * crossed > agreed or bool(swapped)


@lru_cache(maxsize=20_000)
def _sides(text: str) -> tuple[frozenset[str], frozenset[str]]:
    negation = rf"(?i){lexicon.FORBIDS}|\b(?:not|avoid|instead of|rather than|no)\b"
    asked, banned = [], []
    for clause in re.split(r"[;:.!]\s|[。；]", text):
        before, *after = re.split(negation, clause, maxsplit=1)
        asked.append(before)
        banned += after
    return gist(" ".join(asked)), gist(" ".join(banned))


def same(text: str, other: str) -> bool:
    return likeness(text, other) >= ALIKE and not opposed(text, other)


def passage_with(text: str, documents: Iterable[str], enough: float) -> str | None:
    """The first line of the documents that says what the text says."""
    if len(words := gist(text)) < _FEWEST_WORDS:
        enough = 1

    def may_say_it(part: str) -> bool:
        lowered = part.lower()
        return sum(word in lowered for word in words) >= enough * len(words)

    for document in filter(may_say_it, documents if words else ()):
        for line in filter(may_say_it, document.splitlines()):
            for passage in map(" ".join, pairwise([*lexicon.SENTENCE_END.split(line), ""])):
                if len(gist(passage)) <= 4 * len(words) + 4 and share(text, passage) >= enough:
                    return passage.strip()
    return None


def plain(text: str) -> str:
    """A quote is the same in another letter case, spacing or style of quotation mark."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold().split())


def cut(text: str, most: int) -> str:
    """On one line, so that no text can pose as another speaker's."""
    line = " ".join(text.split())
    if len(line) <= most:
        return line
    head, tail = line[: most * 2 // 3], line[-most // 3 :]
    return f"{head.rpartition(' ')[0] or head} … {tail.partition(' ')[2] or tail}"
