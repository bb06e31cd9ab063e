"""Code blocks and tables: commands to run, and what is shown as wrong beside what is right."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from daemon.mining.declared import lazy
from daemon.mining.declared.outline import Block, Passage
from daemon.mining.declared.terms import COMMAND, kind_of

_MAX_CALLS = 40
_SHELLS = ("", "bash", "sh", "shell", "zsh", "console", "fish")
_WRONG = r"[❌🚫✗✘]|(?:wrong|bad|incorrect|avoid|don't|do not|never|forbidden|banned|instead of|not this)\b"
_RIGHT = r"[✅✓✔]|(?:correct|good|right|do|use|prefer(?:red)?|instead|better|ok|replacement|alternative)\b"
_VERDICT = lazy.compile(rf"(?i)\W*?(?:({_WRONG})|{_RIGHT})")
_COMMENT = lazy.compile(r"(?:^|\s)(?://|#|--|/\*) (.*)")
_SHELL_COMMENT = lazy.compile(r"(?:^|\s)# (.*)")  # `npm test -- -u` holds none
_FORBIDS = lazy.compile(
    r"(?i)\W*(?:(?:never|do not|don't) (?:run|use)(?: this| it)?(?: directly| locally| yourself)?|forbidden|banned)"
    r" *(?:$|[,.;:!(—-](?!.*\b(?:if|when|unless|except|without)\b))"
)
_CALL = lazy.compile(r"(?<![\w.])[A-Za-z_][\w.]*(?=\()")


class Shown(NamedTuple):
    wrong: list[str]
    right: list[str]
    unmarked: list[str]


def shown(passage: Passage) -> Shown:
    """The lines of its code blocks, by the verdict of the comment or label before them."""
    lines = Shown([], [], [])
    for language, text, _ in passage.blocks:
        side = _side(passage.text, lines) if len(passage.text) < 30 else None
        for line in text.splitlines():
            is_command = language in _SHELLS and kind_of(line.strip().removeprefix("$ ")) == COMMAND
            comment = (_SHELL_COMMENT if is_command else _COMMENT).search(line)
            own = _side(comment[1], lines) if comment else None
            if code := (line[: comment.start()] if comment else line).strip().removeprefix("$ "):
                next(s for s in (own, side, lines.unmarked) if s is not None).append(code)
            elif own is not None:
                side = own
    return lines


def _side(label: str, lines: Shown) -> list[str] | None:
    verdict = _VERDICT.match(label)
    return None if not verdict else lines.wrong if verdict[1] else lines.right


def commands(passage: Passage) -> list[str]:
    """The commands in the shell block after it."""
    return [command for block in passage.blocks[:1] for _, command in _commands(block)]


def offered(passage: Passage) -> list[tuple[int, str]]:
    """The commands in all its shell blocks that are not marked as wrong, each with its line."""
    wrong = set(shown(passage).wrong)
    return [(line, command) for block in passage.blocks for line, command in _commands(block) if command not in wrong]


def _commands(block: Block) -> Iterator[tuple[int, str]]:
    at = block.line
    for whole in re.split(r"(?<!\\)\n", block.text) if block.language in _SHELLS else ():
        line = " ".join(_SHELL_COMMENT.sub("", whole.replace("\\\n", " ")).split()).removeprefix("$ ")
        if line and "`" not in line and kind_of(line) == COMMAND:
            yield at, line
        at += whole.count("\n") + 1


def forbidden(passage: Passage) -> list[tuple[str, str]]:
    """Each command of its shell blocks that ends in a comment such as "never run this", with the comment."""
    lines = (line.partition(" # ") for kind, text, _ in passage.blocks if kind in _SHELLS for line in text.splitlines())
    found = [(command.strip().removeprefix("$ "), comment) for command, _, comment in lines if _FORBIDS.match(comment)]
    return [(command, comment) for command, comment in found if kind_of(command) == COMMAND]


def wrong_calls(wrong: list[str], right: list[str], prose: list[str]) -> list[str]:
    """Calls that only the wrong sample makes. The prose must name them too, since a sample is full of bystanders."""
    kept = "\n".join(right)
    calls = []
    made = list(dict.fromkeys(call for line in wrong for call in _CALL.findall(line)))[:_MAX_CALLS]
    for call in (call for call in made if f"{call}(" not in kept):
        owner = re.escape(call.rpartition(".")[0])
        for sentence in prose:
            if re.search(rf"`{re.escape(call)}[(`]", sentence):
                calls += [call, *re.findall(rf" and `({owner}\.\w+)\(", sentence)]  # "`a.x()` and `a.y()` lose data"
    return [f"{call}()" for call in dict.fromkeys(calls) if f"{call}(" not in kept]


def wrong_commands(wrong: list[str], right: list[str]) -> list[tuple[str, str]]:
    """Pairs that differ only in how the command starts, as the start that is wrong and the one that is right."""
    pairs = []
    for bad, good in zip(wrong, right, strict=False):
        if kind_of(bad) == kind_of(good) == COMMAND and not re.search(r"[&|;]", bad + good):
            ours, theirs = bad.split(), good.split()
            while len(ours) > 2 and len(theirs) > 2 and ours[-1] == theirs[-1] and ours[-1][0] != "-":
                del ours[-1], theirs[-1]
            pairs.append((" ".join(ours), " ".join(theirs)))
    return pairs


def row(passage: Passage) -> str:
    """A row of a table, as the sentence that it stands for."""
    verdicts = [(_VERDICT.match(column), cell) for column, cell in passage.cells]
    wrong = [cell for verdict, cell in verdicts if verdict and verdict[1] and cell]
    right = [cell for verdict, cell in verdicts if verdict and not verdict[1] and cell]
    if wrong:
        return f"Never {wrong[0]}" + "".join(f"; use {cell}" for cell in right[:1])
    cells = [cell for _, cell in passage.cells]
    if any(re.search(r"(?i)^why\b.*\b(?:banned|forbidden|not|never|avoid)", column) for column, _ in passage.cells):
        return f"Never {cells[0]}"
    if len(cells) > 1 and re.match(r"(?i)\W*(?:never|forbidden|banned|not allowed|prohibited)\W*$", cells[1]):
        return f"Never {cells[0]}"
    return "; ".join(cells)
