"""Finding the rules that a command's arguments name."""

from collections.abc import Collection
from pathlib import Path

from daemon.mining import candidates, catalogue
from daemon.mining.check import Check
from store.database import Store
from store.errors import UsageError

_IDS_NAMED = 8


def is_file(name: str) -> bool:
    return Path(name).exists() and not Path(name).is_dir()


def checks(store: Store) -> dict[str, Check]:
    """Every built-in and mined check, in its preferred shape."""
    return {check.id: check for check in reversed(candidates.stored(store))}


def matching(name: str, ids: Collection[str]) -> list[str]:
    """A name is the start of an id, or a built-in check's name."""
    wanted = name.strip().lower()
    built_in = {id for id, path in catalogue.files().items() if path.stem == wanted}
    return [id for id in ids if id in built_in or (wanted and id.startswith(wanted))]


def one(name: str, ids: Collection[str], *, or_file: bool = False) -> str:
    found = matching(name, ids)
    if not found:
        problem = f"{name!r} is neither a file nor a rule's id." if or_file else f"No rule has the id {name!r}."
        remedy = "Give an id from `rules list` or `rules report`. Repeat that report's --instructions or --starter."
        raise UsageError(problem, remedy)
    if len(found) > 1:
        more = f"Give more of it: {', '.join(found[:_IDS_NAMED])}."
        row = "A row's number is not its id, which is on its `Turn on` line. " * (name.isdigit() and len(name) <= 2)
        raise UsageError(f"{len(found)} ids start with {name!r}.", row + more)
    return found[0]
