"""Adding our entries to a host's JSON settings, and taking them out again, with nothing else disturbed."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from daemon import userfiles
from daemon.hosts.dialect import Json
from store.errors import RulesError

IsOurs = Callable[[str], bool]

_MAX_DEPTH = 100
_LONGEST_BLANK = 1000


class Config(NamedTuple):
    text: str | None
    """None if there is no file."""
    settings: Json


def read(path: Path) -> Config:
    if not path.exists():
        return Config(None, {})
    try:
        blank = path.stat().st_size < _LONGEST_BLANK and not path.read_bytes().decode("utf-8-sig").strip()
        settings = {} if blank else userfiles.read(path)
        text = path.read_bytes().decode()
    except RulesError as error:
        raise _refusal(error.problem) from error
    except UnicodeDecodeError as error:
        raise _refusal(f"{path} is not UTF-8 text.") from error
    if not isinstance(settings, dict):
        raise _refusal(f"{path} does not hold a JSON object.")
    if _depth(settings) > _MAX_DEPTH:
        raise _refusal(f"{path} is nested over {_MAX_DEPTH} levels deep.")
    return Config(text, settings)


def _refusal(problem: str) -> RulesError:
    return RulesError(problem, "Nothing was changed. Fix that file, then run the command again.")


def with_ours(path: Path, settings: Json, entries: Json, is_ours: IsOurs, where: str = "") -> Json:
    """Ours go last. One that is already there stays in its place, since Codex approves an entry by its position."""
    merged = dict(settings)
    for key, wanted in entries.items():
        present = settings.get(key)
        if present is not None and type(present) is not type(wanted):
            raise _refusal(f"{path}: {where}{key} is not a JSON {'list' if type(wanted) is list else 'object'}.")
        if isinstance(wanted, dict):
            merged[key] = with_ours(path, present or {}, wanted, is_ours, f"{where}{key}.")
        elif isinstance(wanted, list):
            others = without_ours(present or [], is_ours)
            in_place = present and [entry for entry in present if entry not in others] == wanted
            merged[key] = present if in_place else [*others, *wanted]
        else:
            merged.setdefault(key, wanted)
    return merged


def without_ours(value: Any, is_ours: IsOurs) -> Any:
    """Also without the lists and tables that held nothing else."""
    if not isinstance(value, dict | list):
        return value
    kept = {}
    for key, item in _items(value):
        if isinstance(item, dict) and isinstance(command := item.get("command"), str) and is_ours(command):
            continue
        left = without_ours(item, is_ours)
        hollow_group = isinstance(value, list) and isinstance(left, dict) and "hooks" not in left
        if left == item or (left and not hollow_group):
            kept[key] = left
    return kept if isinstance(value, dict) else list(kept.values())


def _depth(value: Any) -> int:
    level, depth = [value], 0
    while level := [v for item in level if isinstance(item, dict | list) for _, v in _items(item)]:
        depth += 1
    return depth


def _items(value: Json | list[Any]) -> Iterable[tuple[Any, Any]]:
    return value.items() if isinstance(value, dict) else enumerate(value)
