"""What an edit adds, whichever way the host describes it."""

from collections import Counter


def added_lines(old: str, new: str) -> str:
    """The lines of `new` that `old` lacks. Agents repeat the surrounding lines, and re-indenting adds nothing."""
    left = Counter(line.strip() for line in old.split("\n"))
    added = []
    for line in new.split("\n"):
        if left.get(text := line.strip()):
            left[text] -= 1
        else:
            added.append(line)
    return "\n".join(added)


def added_by_diff(diff: str) -> str:
    lines = diff.split("\n")
    old, new = ("\n".join(line[1:] for line in lines if line.startswith(sign)) for sign in "-+")
    return added_lines(old, new)
