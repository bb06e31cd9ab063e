"""Did the person ask for the very action that a rule is about?"""

import re

from daemon.engine import patterns
from daemon.engine.specs import Spec

_CLAUSE_END = re.compile(r"[.!?;](?:\s|$)|[\n。！？]|, | but ")
_AGAINST = re.compile(
    r"(?<![\w-])(?:never|not|no|dont|\w+n['’]t|avoid|stop|without|instead of|rather than|why|did you|you just|forbid\w*"
    r"|nie|nicht|kein\w*|jamais|pas|nunca|não|non)(?![\w-])|不要|别|不能|禁止|ないで|しない"
)
_WORD = re.compile(r"[a-z0-9]+")


def words_for(spec: Spec) -> set[str]:
    """What a request for the command must name: `git push --force` is asked for as "force push"."""
    naming = [*spec.subcommands, *(flag for flag in spec.flags if len(flag) > 2)]
    if len(naming) < 2:  # "clean" alone is not `./gradlew clean`, nor "push" `git push -f`
        naming += [spec.program, *(f"flag{flag[1:]}" for flag in _bundled(spec))]
    return set(_WORD.findall(" ".join(naming).lower()))


def _bundled(spec: Spec) -> list[str]:
    return [flag for flag in spec.flags if len(flag) == 2 and flag != "--"]


def verdict(prompt: str, requests: list[set[str]], pattern: str | None) -> bool | None:
    """True if the prompt asks for it, False if it speaks against it, None if it is about something else."""
    found = None
    lowered = prompt.lower()
    possible = [words for words in requests if all(word[:-1] in lowered or word.startswith("flag") for word in words)]
    if not possible and not (pattern and patterns.found(f"(?i){pattern}", prompt)):
        return None
    for clause in _CLAUSE_END.split(lowered):
        said = set(_WORD.findall(clause))
        said |= {f"flag{letter}" for bundle in re.findall(r"(?<![\w-])-(\w+)", clause) for letter in bundle}
        named = any(all(word in said or (len(word) > 6 and word[:-1] in said) for word in words) for words in possible)
        if named or (pattern and patterns.found(f"(?i){pattern}", clause)):
            found = not _AGAINST.search(clause)
    return found
