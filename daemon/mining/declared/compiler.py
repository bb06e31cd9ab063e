# ruff: noqa: E501
"""Drafts become rules: each gets its origin and scope, and must pass its own examples."""

import json
import posixpath
import re
from typing import Any, NamedTuple

from msgspec.structs import replace
from pydantic import ValidationError

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import MAX_STATEMENT, MAX_TITLE, Rule
from daemon.mining.check import Check, Declaration, Harm, Weighing, id_of
from daemon.mining.declared import guards, outline
from daemon.mining.declared.areas import escape
from daemon.mining.declared.drafts import Draft
from daemon.mining.declared.outline import Passage, Section
from daemon.mining.declared.reading import Reading, SectionReader
from daemon.mining.declared.terms import Lexicon
from daemon.mining.documents import Document
from daemon.rulebook import cases

_UNPROVEN = "The check made from it did not pass its own examples."
_LOSES_DATA = re.compile(
    r"(?i)\b(?:destroy|wipe|data loss|irreversibl|cannot be undone|deletes? (?:\w+ )?(?:untracked|ignored|data))"
)


class Compiled(NamedTuple):
    checks: list[Check]
    left: list[Declaration]
    """The directives that could not become checks."""


def compile(document: Document) -> Compiled:
    compiled, lexicon, scope = Compiled([], []), Lexicon(), _scope(document)
    seen: set[str] = set()
    titles: set[str] = set()
    sections = outline.sections(document.text)
    hooks = document.guards | guards.described(sections)
    for section in sections:
        readings = list(SectionReader(section, lexicon).readings())
        done = {id(reading.passage) for reading in readings if reading.drafts}
        for reading in readings:
            declaration = _declaration(document, section, reading)
            if not reading.drafts and id(reading.passage) not in done:
                compiled.left.append(replace(declaration, why_not=reading.why_not))
            for number, draft in enumerate(reading.drafts):
                if (key := json.dumps(draft.body, sort_keys=True)) in seen:
                    continue
                seen.add(key)
                if not (rule := _proven(draft, reading.text)):
                    compiled.left.append(replace(declaration, why_not=_UNPROVEN))
                    continue
                nearby = _nearby(section, reading.passage)
                own = replace(declaration, enforced_by=guards.enforcer(draft, nearby, hooks))
                rule = _placed(rule, _unique(rule.title, titles), own, scope)
                weighing = Weighing(harm=_harm(draft, section), audience="repo" if document.repo else "org", needs=3)
                check_id = id_of(document.repo or "", document.path, reading.text, str(number))
                while any(check.id == check_id for check in compiled.checks):  # the same words under another heading
                    check_id = id_of(check_id)
                compiled.checks.append(Check(check_id, "declared", rule, weighing, "declared", declaration=own))
    return compiled


def shape(sentence: str) -> list[Rule]:
    """The rules in something that a person typed."""
    texts = outline.sentences(" ".join(outline.tidy(sentence).split()))
    passages = [Passage(text, 0, continues=at > 0) for at, text in enumerate(texts)]
    readings = SectionReader(Section((), [Passage("", 0), *passages]), Lexicon()).readings()
    return [rule for reading in readings for draft in reading.drafts if (rule := _proven(draft, reading.text))]


def _proven(draft: Draft, sentence: str) -> Rule | None:
    is_whole = (
        len(sentence.split()) > 3
        and " | " not in sentence
        and re.search(r"(?i)never|n't|not|no |always|must|before|after|instead|only|avoid|[^\x00-\x7f]", sentence)
    )
    statement = sentence if is_whole else f"{draft.title}." + f" {sentence}" * (len(sentence.split()) > 4)
    body = {
        "title": draft.title,
        "statement": statement if len(statement) <= MAX_STATEMENT else f"{draft.title}.",
        "did": draft.did,
        "quote_rx": _complaint(draft),
        "examples": {"fires": draft.fires, "silent": draft.silent},
        **{key: _said(value) for key, value in draft.body.items() if value},
    }
    try:
        rule = Rule.model_validate(body)
    except ValidationError:
        return None
    return rule if all(trial.passed for trial in cases.try_examples(RuleSet({"": rule}), "")) else None


def _said(value: Any) -> Any:
    return {key: part for key, part in value.items() if part} if isinstance(value, dict) else value


def _complaint(draft: Draft) -> str | None:
    """A person's words about this very rule: its subject, next to a word of reproach."""
    names = [name.strip("()*") for name in draft.names[:4]]
    if "required_command_rx" in draft.body.get("ordering", {}):
        jobs = [re.split(r"[ :]", re.sub(r"^\S+ (?:run )?", "", name))[0] for name in names]
        job = "|".join("fmt|gofmt|format" if job in ("fmt", "format") else escape(job) for job in jobs)
        return rf"(?:{job})\w*(?: \w+){{0,3}} (?:fail|error|broken|red\b)|(?:didn't|did not|did you|forgot to) (?:\S+ ){{0,3}}(?:{job})"
    subject = "|".join(escape(name.removeprefix("git ")) for name in names if len(name) > 1)
    return (
        rf"\b(?:don't|do not|never|stop|why|not|shouldn't|instead of|forgot|missing)\b[^.\n]{{0,40}}(?:{subject})"
        if subject
        else None
    )


def _declaration(document: Document, section: Section, reading: Reading) -> Declaration:
    written = document.written[reading.passage.line] if reading.passage.line < len(document.written) else None
    heading = section.headings[-1] if section.headings else ""
    return Declaration(
        document.repo, document.path, heading, reading.text, *((written.commit, written.at) if written else ())
    )


def _scope(document: Document) -> list[str]:
    globs = [spelling for glob in outline.globs(document.text) for spelling in _expanded(glob)]
    if any(glob in ("*", "**", "**/*") for glob in globs):
        globs = []
    return [posixpath.join(document.folder, glob) for glob in globs] or [document.folder] * bool(document.folder)


def _expanded(glob: str) -> list[str]:
    found = re.search(r"\{([^{}]*)\}", glob)
    return (
        [glob[: found.start()] + choice.strip() + glob[found.end() :] for choice in found[1].split(",")]
        if found
        else [glob]
    )


def _placed(rule: Rule, title: str, declaration: Declaration, scope: list[str]) -> Rule:
    at = f"@{declaration.commit}" if declaration.commit else ""
    body = rule.body() | {
        "title": title,
        "claude_md": {"heading": declaration.heading, "text": declaration.text},
        "source_ref": f"{declaration.path}{at}#{declaration.heading}",
        "scope_repos": [declaration.repo] if declaration.repo else [],
        "scope_paths": rule.scope_paths or scope,
    }
    if rule.lane == "command":
        body["scope_folders"] = "not_scratch"
    return Rule.model_validate(body)


def _unique(title: str, taken: set[str]) -> str:
    unique, number = title, 1
    while unique in taken:
        number += 1
        unique = f"{title[: MAX_TITLE - 6]} ({number})"
    taken.add(unique)
    return unique


def _nearby(section: Section, passage: Passage) -> str:
    after = [other for other in section.passages if other.line >= passage.line][:4]
    return " ".join(
        [passage.text, *(other.text for other in after if other.continues and other.line <= passage.line + 1)]
    )


def _harm(draft: Draft, section: Section) -> Harm:
    """A short section that warns of lost data is about its own rule."""
    warns = len(section.passages) < 10 and any(_LOSES_DATA.search(passage.text) for passage in section.passages)
    named = any(name in passage.text for name in draft.names for passage in section.passages)
    return "irreversible" if warns and named and "matcher" in draft.body else draft.harm
