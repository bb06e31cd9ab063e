"""Did the person ask for the very action that a rule is about?"""

import re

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


class Consent:
    """For each rule that can be lifted, the sets of words and the pattern that ask for its action."""

    def __init__(self, requests: dict[str, tuple[list[set[str]], str | None]]) -> None:
        self._requests = requests
        self._patterns = PatternSet(f"(?i){pattern}" for _, pattern in requests.values() if pattern)

    def verdicts(self, prompt: str) -> dict[str, bool]:
        """True for each rule whose action the prompt asks for, and False where it speaks against it."""
        found: dict[str, bool] = {}
        if self._requests and self._named(lowered := prompt.lower()):
            for clause in _CLAUSE_END.split(lowered):
                found |= dict.fromkeys(named := self._named(clause), not (named and _AGAINST.search(clause)))
        return found

    def _named(self, text: str) -> list[str]:
        hits, said = self._patterns.matching(text), set(_WORD.findall(text))
        said |= {spoken for program, spoken in _SPOKEN.items() if program in said}
        said |= {f"-{letter}" for bundle in _BUNDLE.findall(text) for letter in bundle}
        return [
            id
            for id, (requests, pattern) in self._requests.items()
            if (hits and f"(?i){pattern}" in hits) or any(words <= said for words in requests)
        ]
