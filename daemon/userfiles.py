"""Reading the JSON and TOML files that people write, with errors that name the file, field and remedy."""

import difflib
import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from store.errors import RulesError

MAX_BYTES = 16_000_000
MAX_KEYS = 10_000
MAX_KEY_PARTS = 32
MAX_ERRORS_SHOWN = 5

# tomllib takes quadratic time and memory for a key such as a.b.c.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
_DEEP_KEY = re.compile(rf"(?m)(?:^|[\[{{,])(?:{_KEY_PART}){{{MAX_KEY_PARTS}}}")

Model = TypeVar("Model", bound=BaseModel)


def read(path: Path) -> Any:
    """TOML if the name ends in .toml, else JSON."""
    if path.suffix.lower() in (".yaml", ".yml"):
        raise RulesError(f"{path} is YAML.", "Write it as JSON, or as TOML in a file that ends in .toml.")
    language = "TOML" if path.suffix.lower() == ".toml" else "JSON"
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise RulesError(f"{path} is over {MAX_BYTES // 1_000_000} MB.", "Split it into smaller files.")
        if language == "TOML":
            if _DEEP_KEY.search(text := data.decode("utf-8-sig")):
                raise RecursionError
            return tomllib.loads(text)
        return json.loads(data, object_pairs_hook=_without_repeats)
    except OSError as error:
        raise RulesError(f"Cannot read {path}: {error.strerror}.", "Check the path and its permissions.") from error
    except UnicodeDecodeError as error:
        raise RulesError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from error
    except RecursionError as error:
        raise RulesError(f"{path} is nested too deeply.", "Remove the extra brackets.") from error
    except ValueError as error:
        hint = "write patterns in 'single quotes'" if language == "TOML" else "double each backslash in a pattern"
        raise RulesError(f"{path} is not valid {language}: {error}.", f"Fix that place. Mind to {hint}.") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(pairs) > MAX_KEYS:  # each unknown one would be described
        raise ValueError(f"an object has over {MAX_KEYS:,} keys")
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r} appears twice in one object")
        table[key] = value
    return table


def validate(model: type[Model], data: object, where: str) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        details = error.errors(include_url=False)[:MAX_ERRORS_SHOWN]
        problems = [f"{where}: {_describe(model, detail)}" for detail in details]
        raise RulesError("\n".join(problems), "Fix the file and run the command again.") from error


def _describe(model: type[BaseModel], detail: Any) -> str:
    field = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part[:80]}" for part in detail["loc"]).lstrip(".")
    match detail["type"]:
        case "extra_forbidden":
            known = _keys_at(model, detail["loc"][:-1])
            close = difflib.get_close_matches(str(detail["loc"][-1])[:80].lower(), known, n=1)
            problem = "unknown key. " + (f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(known)}.")
        case "missing":
            problem = "is required. Add it."
        case "model_type":
            problem = "should be a table of keys and values."
        case "string_too_long":
            problem = f"has {len(detail['input'])} characters. Shorten it to {detail['ctx']['max_length']}."
        case "too_long" if detail["ctx"].get("actual_length"):
            problem = f"has {detail['ctx']['actual_length']:,} items. Keep it to {detail['ctx']['max_length']:,}."
        case _:
            problem = detail["msg"].removeprefix("Value error, ").removeprefix("Input ").rstrip(".") + "."
    return f"{field}: {problem}" if field else problem


def _keys_at(model: type[BaseModel], location: tuple[str | int, ...]) -> list[str]:
    for part in location:
        if isinstance(part, str) and part in model.model_fields:
            model = next(_models_in(model.model_fields[part].annotation), model)
    return list(model.model_fields)


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
