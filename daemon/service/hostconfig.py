"""Adding our entries to a host's JSON settings, and taking them out again, with nothing else disturbed."""

import copy
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from daemon import userfiles
from daemon.hosts.dialect import Json
from store.errors import RulesError

IsOurs = Callable[[str], bool]

_TOKEN = re.compile(r"""(?s)"(?:[^"\\]|\\.)*+"|[\w.+-]++|[][{}:,]""")


class Config(NamedTuple):
    text: str | None
    """None if there is no file."""
    settings: Json


def read(path: Path) -> Config:
    if not path.exists():
        return Config(None, {})
    try:
        settings = userfiles.read(path) if path.stat().st_size > 80 or path.read_bytes().strip() else {}
        text = path.read_bytes().decode()
    except RulesError as error:
        raise _refusal(error.problem) from error
    except UnicodeDecodeError as error:
        raise _refusal(f"{path} is not UTF-8 text.") from error
    if not isinstance(settings, dict):
        raise _refusal(f"{path} does not hold a JSON object.")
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
            merged[key] = present if in_place else [*others, *copy.deepcopy(wanted)]
        else:
            merged.setdefault(key, wanted)
    return merged


def without_ours(value: Any, is_ours: IsOurs) -> Any:
    """Also without the lists and tables that held nothing else."""
    if not isinstance(value, dict | list):
        return value
    kept = {}
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict) and isinstance(command := item.get("command"), str) and is_ours(command):
            continue
        left = without_ours(item, is_ours)
        if left == item or (left and not (isinstance(value, list) and "hooks" in item and "hooks" not in left)):
            kept[key] = left
    return kept if isinstance(value, dict) else list(kept.values())


def render(settings: Json, like: str | None) -> str:
    """With the indentation, line ends and byte order mark of the text that it replaces."""
    like = like or "\n"
    indent = re.search(r'\n([ \t]+)"', like)
    text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False)
    text = text.encode(errors="backslashreplace").decode() + "\n" * like.endswith("\n")
    return "\ufeff" * like.startswith("\ufeff") + (text.replace("\n", "\r\n") if "\r\n" in like else text)


def layout(text: str) -> list[str]:
    """The white space before each token, and after the last."""
    return _TOKEN.split(text)


def laid_out(settings: Json, gaps: list[str]) -> str | None:
    """In a layout that was taken from as many tokens. White space between tokens cannot change the meaning."""
    tokens = _TOKEN.findall(render(settings, None))
    if len(gaps) != len(tokens) + 1:
        return None
    return "".join(gap + token for gap, token in zip(gaps, [*tokens, ""], strict=True))
