"""A command as an instruction writes it, and the other ways to write the same."""

import re
import shlex
from itertools import product

from daemon.engine import programs
from daemon.mining.declared import lazy, tools
from daemon.mining.declared.drafts import UnfitError

ANY = "?*"
WRAPPERS = programs.wrappers()
_PLACEHOLDER = lazy.compile(r"<[^<>]+>|\{\w+\}|\[[^\[\]]+\]|(?<!\S)(?:\.\.\.|…)(?!\S)")


def words_of(text: str) -> list[str]:
    """One simple command. A placeholder such as `<package>` stands for any argument."""
    try:
        words = shlex.split(_PLACEHOLDER.sub(lambda found: ANY if found[0][0] in "<{" else "", text), comments=True)
    except ValueError:
        words = []
    if not words or any(re.search(r"^[|&;<>]|[;`]|\$\(", word) for word in words):
        raise UnfitError("It names a whole shell line, and a check looks at one command at a time.")
    return words


def example(text: str) -> str:
    return " ".join(_PLACEHOLDER.sub("example", text).split())


def unwrapped(words: list[str]) -> list[str]:
    """`pytest -q` from `uv run pytest -q`."""
    while words[0] not in tools.PACKAGE_MANAGERS and (at := programs.wrapped_at(words, 0, WRAPPERS)) < len(words):
        words = words[at:]
    return words


def spellings(text: str) -> list[str]:
    """The ways to write a command, as the engine's `command` takes them."""
    words = words_of(text)
    if words[0] in ("npx", "bunx") and len(words) > 2:
        words = unwrapped(words)
    words = [word for before, word in zip(["", *words], words, strict=False) if word != ANY or before[:1] != "-"]
    same = {
        a: b for start, pairs in tools.SPELLINGS.items() if f"{text} ".startswith(f"{start} ") for a, b in pairs.items()
    }
    same |= {b: a for a, b in same.items()}
    if words == ["python"] or words == ["python3"]:  # "`python3`, not `python`" tells them apart
        same = {}
    choices = [[word, same[word]] if word in same and at < 6 else [word] for at, word in enumerate(words)]
    found = [" ".join(word if word == ANY else shlex.quote(word) for word in choice) for choice in product(*choices)]
    for pattern, other in (
        (r"^docker compose (?=\w)", "docker-compose "),
        (r"^docker-compose (?=\w)", "docker compose "),
        (r"^(pnpm|yarn) run (?=\w)|^(npm) run (?=(?:test|start)(?: |$))", r"\1\2 "),
        (r"^(pnpm|yarn|npm) (?=(?:test|start|dev|build|lint)(?: |$))", r"\1 run "),
    ):
        found += [re.sub(pattern, other, spelling) for spelling in found]
    return list(dict.fromkeys(found))
