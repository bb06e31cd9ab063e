"""When each line of a file was written, as far as git knows."""

import os
import re
from pathlib import Path

from daemon import git
from store.snapshots import Written

_LINE = re.compile(r"^([0-9a-f]{40,64}) \d.*\n((?:[^\t\n].*\n)*)\t(.*)$", re.MULTILINE)
_TIME = re.compile(r"^author-time (\d+)$", re.MULTILINE)


def of_lines(file: Path, text: str) -> tuple[Written | None, ...]:
    """By each line's content, since redaction may have joined some."""
    folder, name = os.path.split(os.path.realpath(file))
    blame = git.ask(folder, "blame", "--line-porcelain", "--no-textconv", "-w", "-M", "--", name)
    shallow = "\nboundary\n" in blame and git.ask(folder, "rev-parse", "--is-shallow-repository") == "true"
    written: dict[str, Written] = {}
    for commit, header, line in _LINE.findall(blame):
        # A shallow clone blames its oldest commit for all that came before.
        if commit.strip("0") and not (shallow and "\nboundary\n" in header) and (time := _TIME.search(header)):
            this, content = Written(commit[:7], int(time[1]) * 1000), line.lstrip("\ufeff").strip()
            written[content] = min(this, written.get(content, this), key=lambda known: known.at)
    return tuple(written.get(line.strip()) for line in text.split("\n")) if written else ()
