"""Telling whether a wording repeats what was typed in a session."""

import re
from collections.abc import Iterable

_RUN = 7
"""So many words in a row are a quote, even inside a sentence of our own."""
_SHORTEST = 3
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]|[^\W_\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_TOLD = re.compile(r'\s*You were told: ".*', re.DOTALL)


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


class Typed:
    """The texts that may not be repeated."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._text = " \n ".join(["", *(" ".join(words(text)) for text in texts), ""])

    def _has(self, run: list[str]) -> bool:
        return f" {' '.join(run)} " in self._text

    def runs_through(self, wording: str) -> bool:
        said = words(wording)
        return any(self._has(said[start : start + _RUN]) for start in range(len(said) - _RUN + 1))

    def holds(self, wording: str) -> bool:
        said = words(wording)
        quoted = (words(inner) for inner in re.findall(r'["“](.+?)(?:["”]|$)', wording))
        return self.runs_through(wording) or any(len(run) >= _SHORTEST and self._has(run) for run in (said, *quoted))

    def removed_from(self, wording: str) -> str:
        """Whole sentences go, so that what is left still reads."""
        sentences = _SENTENCE_END.split(_TOLD.sub("", wording))
        return " ".join(sentence for sentence in sentences if not self.holds(sentence)).strip()
