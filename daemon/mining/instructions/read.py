"""From files on disk to snapshots: bounded, redacted, dated, and with their imports."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from daemon.hosts.files import printable
from daemon.ingest.clean import clean_text
from daemon.mining import declared
from daemon.mining.instructions import dates
from daemon.mining.instructions.find import MAX_FILES, Found
from store.snapshots import Snapshot

MAX_CHARACTERS = 300_000
MAX_LINES = 5000
MAX_IMPORT_DEPTH = 5
_OUTSIDE = "is outside the repository, so it was not read. Pass it with --instructions"
_TOO_MANY = f"and any later files are not read, since {MAX_FILES} came before. Merge some, or import fewer"
_PROSE = (".md", ".mdc", ".markdown", ".txt")


def snapshots(
    found: list[Found], name: Callable[[Path], str], home: str, inside: Sequence[Path] = ()
) -> Iterator[tuple[Path, Snapshot]]:
    """Each file once, however many names or imports lead to it.

    A repository's text is someone else's, so `inside` keeps it from pulling a private file into rules that get shared.
    """
    bounds = [os.path.realpath(folder) for folder in inside]
    waiting = [(item, 0) for item in found]
    seen: set[str] = set()
    left = MAX_FILES
    for item, depth in waiting:
        if (real := os.path.realpath(item.file)) in seen or (left < 0 and item.role != "skill"):
            continue
        seen.add(real)
        path, left = printable(name(item.file)), left - (item.role != "skill")
        if left < 0 and item.role != "skill":
            yield item.file, Snapshot(path, "instructions", "", error=_TOO_MANY)
            continue
        if bounds and item.role == "instructions" and not any(map(Path(real).is_relative_to, bounds)):
            yield item.file, Snapshot(path, item.role, "", error=_OUTSIDE)
            continue
        yield item.file, (snapshot := _snapshot(item, path))
        if item.role == "instructions" and depth < MAX_IMPORT_DEPTH:
            for target in declared.imports(snapshot.text):
                file = Path(os.path.normpath(item.file.parent / (home + target[1:] if target[0] == "~" else target)))
                if file.suffix.lower() in _PROSE and os.path.isfile(file):
                    waiting.append((item._replace(file=file), depth + 1))


def _snapshot(item: Found, path: str) -> Snapshot:
    if item.role == "skill":
        return Snapshot(
            path, "skill", printable(item.file.parent.name if item.file.stem == "SKILL" else item.file.stem)
        )
    try:
        with item.file.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        return Snapshot(path, item.role, "", error=f"cannot be read ({error.strerror}). Check its path and permissions")
    except UnicodeDecodeError:
        return Snapshot(path, item.role, "", error="is not UTF-8 text. Save it as UTF-8")
    if len(text) > MAX_CHARACTERS:
        return Snapshot(path, item.role, "", error=f"has over {MAX_CHARACTERS:,} characters. Split it")
    if item.role == "instructions" and text.count("\n") > MAX_LINES:
        return Snapshot(path, item.role, "", error=f"has over {MAX_LINES:,} lines. Split it")
    text = clean_text(text, 2 * MAX_CHARACTERS)
    written = dates.of_lines(item.file, text) if item.role == "instructions" else ()
    return Snapshot(path, item.role, text, printable(item.folder), written)
