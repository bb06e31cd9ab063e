"""Did the person ask for the very action that a rule is about?"""

import re
from collections import defaultdict

from daemon.engine.patterns import PatternSet
from daemon.engine.specs import Spec

_CLAUSE_END = re.compile(r"[.!?;](?:\s|$)|[\n。！？]|, | but ")
_AGAINST = re.compile(
    r"(?<![\w-])(?:never|not|no|dont|\w+n['’]t|avoid|stop|without|instead of|rather than|why|did you|you just|forbid\w*"
    r"|nie|nicht|kein\w*|jamais|pas|nunca|não|non)(?![\w-])|不要|别|不能|禁止|ないで|しない"
)
_WORD = re.compile(r"[a-z0-9]+")
_BUNDLE = re.compile(r" -(\w+)")
_SPOKEN = {"gradlew": "gradle", "mvnw": "mvn"}


def words_for(spec: Spec) -> set[str]:
    """What a request for the command must name: `git push --force` is asked for as "force push"."""
    words = set(_WORD.findall(" ".join([*spec.subcommands, *(flag for flag in spec.flags if len(flag) > 2)]).lower()))
    if len(words) < 2:  # "clean" alone is not `./gradlew clean`, nor "push" `git push -f`
        words |= set(_WORD.findall(_SPOKEN.get(spec.program, spec.program).lower()))
        words |= {flag.lower() for flag in spec.flags if len(flag) == 2 and flag != "--"}
    return words


def _pattern_for(word: str) -> str:
    spellings = "|".join([word, *(program for program, spoken in _SPOKEN.items() if spoken == word)])
    return rf"(?:^|[^a-z0-9])(?:{spellings})(?:$|[^a-z0-9])" if word.isalnum() else " -" if word else "^"


class Consent:
    """For each rule that can be lifted, the sets of words and the pattern that ask for its action."""

    def __init__(self, requests: dict[str, tuple[list[set[str]], str | None]]) -> None:
        self._requests = requests
        self._by_pattern: dict[str, list[str]] = defaultdict(list)
        self._by_word: dict[str, list[tuple[str, set[str]]]] = defaultdict(list)
        for id, (wordings, pattern) in requests.items():
            if pattern:
                self._by_pattern[f"(?i){pattern}"].append(id)
            for words in wordings:
                self._by_word[max(sorted(words), key=len, default="")].append((id, words))
        self._patterns = PatternSet(self._by_pattern)
        self._keywords = PatternSet(map(_pattern_for, self._by_word))

    def verdicts(self, prompt: str) -> dict[str, bool]:
        """True for each rule whose action the prompt asks for, and False where it speaks against it."""
        found: dict[str, bool] = {}
        if self._requests and self._named(lowered := prompt.lower()):
            for clause in _CLAUSE_END.split(lowered):
                found |= dict.fromkeys(named := self._named(clause), not (named and _AGAINST.search(clause)))
        return found

    def _named(self, text: str) -> list[str]:
        named = [id for pattern in self._patterns.matching(text) for id in self._by_pattern[pattern]]
        if not self._keywords.matching(text):
            return named
        said = {"", *_WORD.findall(text)}
        said.update(_SPOKEN[program] for program in said & _SPOKEN.keys())
        said.update(f"-{letter}" for bundle in _BUNDLE.findall(text) for letter in bundle)
        return named + [
            id for word in self._by_word.keys() & said for id, words in self._by_word[word] if words <= said
        ]
