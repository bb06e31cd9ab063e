"""Telling whether a wording repeats what was typed in a session."""

import re
from collections.abc import Iterable

_RUN = 7
"""So many words in a row are a quote, even inside a sentence of our own."""
_SHORTEST = 3
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]|[^\W_\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_SPAN = re.compile(r"""`[^`]+`|"[^"]+"|“[^”]+”|(?<!\w)['‘].+?['’](?!\w)""")
_TOLD = re.compile(r'\s*You were told: ".*', re.DOTALL)


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


class Typed:
    """The texts that may not be repeated."""

    def __init__(self, texts: Iterable[str]) -> None:
        runs = [words(text) for text in texts]
        self._text = " \n ".join(["", *map(" ".join, runs), ""])
        self._short = {f" {' '.join(run)} " for run in runs if _SHORTEST <= len(run) < _RUN}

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

    def paraphrase_in(self, account: str) -> str:
        """Of an account of a session, what neither quotes it nor spells out one of its commands."""

        def elided(span: re.Match[str]) -> str:
            return "…" if len(run := words(span[0])) > 1 and self._has(run) else span[0]

        sentences = _SENTENCE_END.split(_SPAN.sub(elided, account))
        spelled = [f" {' '.join(words(sentence))} " for sentence in sentences]
        kept = (s for s, plain in zip(sentences, spelled, strict=True) if not any(run in plain for run in self._short))
        return self.removed_from(" ".join(kept))
