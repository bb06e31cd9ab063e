"""Finding the rules that a command's arguments name."""

from pathlib import Path

from daemon.engine.schema import Rule
from daemon.mining import catalogue
from daemon.rulebook import files
from store.errors import UsageError


def rules(names: tuple[str, ...]) -> dict[str, Rule]:
    """Each name is a file of rules, the start of an id, or a built-in check's name."""
    found: dict[str, Rule] = {}
    for name in names:
        if Path(name).exists() and not Path(name).is_dir():
            found |= {f"{name}#{number}": rule for number, rule in enumerate(files.load(Path(name)))}
            continue
        wanted = name.lower()
        ids = [
            id for id, path in catalogue.files().items() if wanted and (id.startswith(wanted) or path.stem == wanted)
        ]
        if not ids:
            raise UsageError(
                f"{name!r} is neither a file nor a rule's id.", "Give a rule file, or an id from `rules report`."
            )
        if len(ids) > 1:
            raise UsageError(f"{len(ids)} ids start with {name!r}.", f"Give more of it: {', '.join(ids)}.")
        found[ids[0]] = catalogue.check(ids[0]).rule
    return found
