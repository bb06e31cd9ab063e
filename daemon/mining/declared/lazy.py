"""Patterns that are compiled on first use. The whole grammar takes a third of a second, and a sentence needs little."""

import re
from typing import Any, cast

_MAX_ROUGH = 200  # a rough pattern may backtrack


class _Pattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, method := getattr(re.compile(self.pattern, self._flags), name))
        return method


class Screened:
    """A long pattern, compiled only once a short one that matches at least as much has matched."""

    def __init__(self, pattern: str, rough: str) -> None:
        self._exact, self._rough, self._needed = compile(pattern), compile(rough), pattern == rough

    def match(self, text: str, at: int = 0) -> re.Match[str] | None:
        self._needed = self._needed or len(text) > _MAX_ROUGH or bool(self._rough.match(text, at))
        return self._exact.match(text, at) if self._needed else None

    def search(self, text: str) -> re.Match[str] | None:
        self._needed = self._needed or len(text) > _MAX_ROUGH or bool(self._rough.search(text))
        return self._exact.search(text) if self._needed else None

    def sub(self, replacement: str, text: str) -> str:
        return self._exact.sub(replacement, text) if self.search(text) else text


def compile(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Pattern(pattern, flags))
