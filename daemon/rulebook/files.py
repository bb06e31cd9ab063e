"""Rule files: JSON or TOML, one rule or a list."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from daemon import __version__, userfiles
from daemon.engine.schema import MAX_STATEMENT, Rule
from daemon.hosts.loose import field, without_surrogates
from store.errors import RulesError

MAX_RULES = 5000


def load(path: Path) -> list[Rule]:
    data = userfiles.read(path)
    if isinstance(data, dict) and data.keys() in ({"rules"}, {"rule"}):  # TOML has no bare list
        data = next(iter(data.values()))
    if not isinstance(data, list):
        return [parse(data, str(path))]
    if len(data) > MAX_RULES:
        raise RulesError(f"{path} holds {len(data)} rules.", f"Keep a file to {MAX_RULES}.")
    return [parse(body, f"{path}, rule {number}") for number, body in enumerate(data, start=1)]


def load_some(path: Path) -> list[Rule]:
    if not (rules := load(path)):
        raise RulesError(f"{path} holds no rule.", "Put a rule in it, with a title, a statement and a check.")
    return rules


def parse(body: Any, where: str) -> Rule:
    needed = field(body, "min_hook_version")
    rule = _as_advice(body, needed, where) if _is_newer(needed) else userfiles.validate(Rule, body, where)
    if joined := next((name for name in (*rule.scope_repos, *rule.scope_branches) if ", " in name), None):
        raise RulesError(f"{where}: the scope {joined!r} would match nothing.", 'List the names, as in ["a", "b"].')
    text = json.dumps(rule.body(), ensure_ascii=False)  # a lone surrogate escape is valid JSON, but cannot be stored
    return rule if (mended := without_surrogates(text)) == text else Rule.model_validate_json(mended)


def _is_newer(version: str) -> bool:
    def numbers(text: str) -> list[int]:
        return [int(part) for part in f"{text}.0.0".split(".")[:3]]

    try:
        return numbers(version.removeprefix("v")) > numbers(__version__)
    except ValueError:
        return False  # the schema says what is wrong with it


def _as_advice(body: dict[str, Any], needed: str, where: str) -> Rule:
    """Keep what we understand of a rule from a newer version. If its check is beyond us, it becomes a note."""
    body = {**body, "mode": "advise"}
    try:
        Rule.model_validate(body)
    except ValidationError as error:
        for problem in error.errors():
            if problem["type"] == "extra_forbidden":
                body = _without(body, problem["loc"])
    body.pop("examples", None)  # they test what we cannot do
    try:
        rule = Rule.model_validate(body)
    except ValidationError:
        kept: dict[str, Any] = {
            key: body[key] for key in ("title", "statement", "what", "scope_repos", "min_hook_version") if key in body
        }
        rule = userfiles.validate(Rule, {**kept, "delivery": "session_context"}, where)
    notice = f" (Advice only: this rule needs rules {needed}.)"
    return rule.model_copy(update={"statement": rule.statement[: MAX_STATEMENT - len(notice)] + notice})


def _without(table: Any, location: tuple[str | int, ...]) -> Any:
    if not isinstance(table, dict):
        return table
    first, rest = location[0], location[1:]
    return {
        key: _without(value, rest) if key == first else value for key, value in table.items() if rest or key != first
    }


def needs_newer(rule: Rule) -> bool:
    return _is_newer(rule.min_hook_version or "0")
