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
# By the text at which a parser stops.
_STUMBLES = {
    ("```",): "Remove the Markdown fence around it.",
    ("//", "/*", "#"): "Remove the comment. Only TOML has them, after a #.",
    ("]", "}", ","): "Look for a comma too many there.",
    ("“", "”", "‘", "’", "'"): 'Use straight double quotes (") there.',
    ("\xa0",): "Replace the no-break space there with a plain one.",
    ("\r",): "Save it with LF or CRLF line ends.",
}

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
        problem = str(error).partition(";")[0]  # Python's advice on long numbers is for programmers
        raise RulesError(f"{path} is not valid {language}: {problem}.", _remedy(language, problem, data)) from error


def _remedy(language: str, problem: str, data: bytes) -> str:
    """The parsers say where they stopped, but seldom why."""
    text = data.decode("utf-8-sig", "replace")
    if not text.strip():
        return "It is empty."
    if re.search(r"(?i)escape|hex value", problem):
        return "Write patterns in 'single quotes'." if language == "TOML" else "Double each backslash in a pattern."
    line = re.search(r"line (\d+),? column (\d+)", problem)
    rest = "".join(text.split("\n")[int(line[1]) - 1 :][:1])[int(line[2]) - 1 :] if line else ""
    return next((remedy for starts, remedy in _STUMBLES.items() if rest.startswith(starts)), "Fix that place.")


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
        case "string_too_short" if detail["ctx"]["min_length"] == 1:
            problem = "is empty. Fill it in."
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
