"""A rule as others may see it. Its check is never altered: one that gives something away is not shared."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import MAX_STATEMENT, MAX_TITLE, Case, Examples, Rule
from daemon.findings.exports import private
from daemon.findings.exports.quotes import Typed, words
from daemon.mining.people.drafts import within
from daemon.rulebook import cases, marks

_WORDING = ("did", "what", "when", "do", "why")
_PROSE = (*_WORDING, "title", "statement", "claude_md", "source", "source_ref", "when_not", "categories", "scope_repos")
# What our miners build made-up examples from.
_NEUTRAL = frozenset(words("example changed echo cat grep src notes other help which md txt x go ahead with git push"))


class PrivateError(Exception):
    """The message reads on from "Left out, since"."""


def shareable(rule: Rule, typed: Iterable[str] | None) -> Rule:
    """`typed` is what a rule was drawn from, and may not repeat. With None, its wording and examples may stay."""
    body = rule.body()
    for name in ("examples", "supersedes_rule_id"):
        body.pop(name, None)
    _drop_private_hints(body, mined=typed is not None)
    for text in _texts({name: value for name, value in body.items() if name not in _PROSE}):
        if found := private.held_by(text):
            raise PrivateError(f"its check holds {found}")
    if typed is not None:
        _reword(body, Typed(typed), is_note=rule.lane == "note")
    if path := marks.declared_in(rule):
        _cite_from_the_top(body, path)
    body |= {name: private.throughout(body[name]) for name in _PROSE if name in body}
    body |= {"title": within(private.line(body["title"]), MAX_TITLE), "statement": body["statement"][:MAX_STATEMENT]}
    if not (body["title"] and body["statement"].strip()):
        raise PrivateError("its wording has no visible text")
    shared = Rule.model_validate(body)
    known = None if typed is None else _NEUTRAL.union(*map(words, _texts(body)))
    return shared.model_copy(update={"examples": _examples(shared, rule.examples or Examples(), known)})


def _drop_private_hints(body: dict[str, Any], *, mined: bool) -> None:
    """These only help to weigh a rule. A mined quote_rx is made of the person's words."""
    if mined or private.held_by(body.get("quote_rx", "")):
        body.pop("quote_rx", None)
    if private.held_by(body.get("matcher", {}).get("predicts_rx", "")):
        del body["matcher"]["predicts_rx"]


def _reword(body: dict[str, Any], typed: Typed, *, is_note: bool) -> None:
    title, statement = body["title"], typed.removed_from(body["statement"])
    # A checked rule's title names its check, even where the person happened to put it the same way.
    if typed.runs_through(title) or (is_note and typed.holds(title)):
        title = ""
    if not statement and (is_note or not title):
        raise PrivateError("it is worded as you typed it (--quotes allows that)")
    body["title"] = title or within(statement, MAX_TITLE)
    body["statement"] = statement or f"{title.rstrip('.')}."
    for name in _WORDING:
        if typed.holds(body.get(name, "")):
            del body[name]


def _cite_from_the_top(body: dict[str, Any], path: str) -> None:
    if os.path.isabs(path):
        body["source_ref"] = os.path.basename(path) + body["source_ref"].removeprefix(path)


def _examples(rule: Rule, examples: Examples, known: frozenset[str] | None) -> Examples | None:
    """With `known`, only those that say nothing that the rule itself does not, so that none is a real command."""
    rules = RuleSet({"": rule})

    def kept(found: list[Case], should_fire: bool) -> Iterator[Case]:
        for case in found:
            steps = private.throughout([step.model_dump(exclude_none=True) for step in case])
            if known is None or all(known.issuperset(words(text)) for text in _texts(steps)):
                (clean,) = cases.Cases.model_validate([steps]).root
                if bool(cases.fired(rules, clean)) == should_fire:
                    yield clean

    fires, silent = list(kept(examples.fires, True)), list(kept(examples.silent, False))
    return Examples(fires=fires, silent=silent) if fires or silent else None


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
