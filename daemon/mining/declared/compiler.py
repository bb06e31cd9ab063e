"""Drafts become rules: each gets its origin and scope, and must pass its own examples."""

import json
import posixpath
import re
from bisect import bisect_left
from itertools import count
from typing import Any, NamedTuple

from msgspec.structs import replace
from pydantic import ValidationError

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import MAX_STATEMENT, MAX_TITLE, Rule
from daemon.mining.check import Check, Declaration, Harm, Prescription, Weighing, id_of
from daemon.mining.declared import guards, lazy, outline, prescriptions
from daemon.mining.declared.areas import escape
from daemon.mining.declared.drafts import Draft
from daemon.mining.declared.outline import Passage, Section
from daemon.mining.declared.reading import Reader, Reading
from daemon.mining.declared.sentences import Parser
from daemon.mining.documents import Document
from daemon.rulebook import cases

MAX_CHECKS = 1000

_STANDS_ALONE = lazy.compile(r"(?i)never|n't|not |no |always|must|before|after|instead|only|avoid|[\u3040-\u9fff]")
_FRAGMENT = lazy.compile(r"(?i)(?:do not|don't|never|avoid|correct|use|instead of)s?: ")
_TOO_MANY = f"The file has already given {MAX_CHECKS:,} checks. Split it."
_UNPLACED = "The paths in the file's front matter are empty, too long or too many. Correct them."
_UNPROVEN = "The check made from it did not pass its own examples."
_LOSES_DATA = lazy.compile(
    r"(?i)\b(?:destroy|wipe|data loss|irreversibl|cannot be undone|deletes? (?:\w+ )?(?:untracked|ignored|data))"
)


class Compiled(NamedTuple):
    checks: list[Check]
    left: list[Declaration]
    """The directives that could not become checks."""
    prescribed: list[Prescription]


def compile(document: Document) -> Compiled:
    sections, parser = outline.sections(document.text), Parser()
    collector = _Collector(document, document.guards | guards.described(sections))
    prescribed = []
    for section in sections:
        reader = Reader(section, parser)
        for reading in reader.readings():
            collector.add(section, reading)
        for given in prescriptions.read(reader.sentences, parser.lexicon):
            sentence = _declaration(document, section, given.line, given.text)
            prescribed.append(Prescription(sentence, given.commands, given.prefix))
    return Compiled(list(collector.checks.values()), collector.left, prescribed)


def shape(sentence: str) -> list[Rule]:
    """The rules in something that a person typed."""
    texts = outline.sentences(" ".join(outline.tidy(sentence).split()))
    passages = [Passage(text, 0, continues=at > 0) for at, text in enumerate(texts)]
    readings = Reader(Section((), [Passage("", 0), *passages]), Parser()).readings()
    return [rule for reading in readings for draft in reading.drafts if (rule := _proven(draft, reading.text))]


class _Collector:
    def __init__(self, document: Document, hooks: dict[str, str]) -> None:
        self.checks: dict[str, Check] = {}
        self.left: list[Declaration] = []
        self._document, self._hooks, self._scope = document, hooks, _scope(document)
        self._bodies: set[str] = set()
        self._titles: set[str] = set()

    def add(self, section: Section, reading: Reading) -> None:
        declaration = _declaration(self._document, section, reading.passage.line, reading.text)
        if not reading.drafts:
            self.left.append(replace(declaration, why_not=reading.why_not))
        elif len(self.checks) >= MAX_CHECKS:
            self.left.append(replace(declaration, why_not=_TOO_MANY))
            return
        for draft in reading.drafts:
            if (body := json.dumps(draft.body, sort_keys=True)) in self._bodies:
                continue  # the file says it twice
            self._bodies.add(body)
            if rule := _proven(draft, reading.text):
                enforcer = guards.enforcer(draft, _nearby(section, reading.passage), self._hooks)
                self._keep(rule, replace(declaration, enforced_by=enforcer), _harm(draft, section))
            else:
                self.left.append(replace(declaration, why_not=_UNPROVEN))

    def _keep(self, rule: Rule, declaration: Declaration, harm: Harm) -> None:
        ids = (id_of(declaration.repo or "", declaration.path, declaration.text, str(number)) for number in count())
        id = next(id for id in ids if id not in self.checks)
        try:
            rule = _placed(rule, _unique(rule.title, self._titles), declaration, self._scope)
        except ValidationError:
            self.left.append(replace(declaration, why_not=_UNPLACED))
            return
        weighing = Weighing(harm=harm, audience="repo")
        self.checks[id] = Check(id, "declared", rule, weighing, "declared", declaration=declaration)


def _statement(draft: Draft, sentence: str) -> str:
    """The owner's own words where they give the whole order, and otherwise the title with what they add."""
    sentence = re.sub(r":$", ".", sentence)
    subjects = [re.split(r"[ /]", name.strip("()/"))[-1].lower() for name in draft.names]
    gives_an_order = len(sentence.split()) > 3 and _STANDS_ALONE.search(sentence)
    is_one_of_many = "ordering" in draft.body and sentence.count("`") > 4
    if is_one_of_many or _FRAGMENT.match(sentence):
        whole = f"{draft.title}."
    elif gives_an_order and any(subject in sentence.lower() for subject in subjects):
        whole = sentence
    else:
        whole = f"{draft.title}. {sentence}"
    return whole if len(whole) <= MAX_STATEMENT else f"{draft.title}."


def _proven(draft: Draft, sentence: str) -> Rule | None:
    body = {
        "title": draft.title,
        "statement": _statement(draft, sentence),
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
        return (
            rf"(?:{job})\w*(?: \w+){{0,3}} (?:fail|error|broken|red\b)|(?:didn't|did not|did you|forgot to) "
            rf"(?:\S+ ){{0,3}}(?:{job})"
        )
    subject = "|".join(escape(name.removeprefix("git ")) for name in names if len(name) > 1)
    return (
        rf"\b(?:don't|do not|never|stop|why|not|shouldn't|instead of|forgot|missing)\b[^.\n]{{0,40}}(?:{subject})"
        if subject
        else None
    )


def _declaration(document: Document, section: Section, line: int, text: str) -> Declaration:
    written = document.written[line] if line < len(document.written) else None
    heading = section.headings[-1] if section.headings else ""
    return Declaration(document.repo, document.path, heading, text, *((written.commit, written.at) if written else ()))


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
    start = bisect_left(section.passages, passage.line, key=lambda other: other.line)
    after = section.passages[start : start + 4]
    return " ".join(
        [passage.text, *(other.text for other in after if other.continues and other.line <= passage.line + 1)]
    )


def _harm(draft: Draft, section: Section) -> Harm:
    """A short section that warns of lost data is about its own rule."""
    warns = len(section.passages) < 10 and any(_LOSES_DATA.search(passage.text) for passage in section.passages)
    named = warns and any(name in passage.text for name in draft.names for passage in section.passages)
    return "irreversible" if named and "matcher" in draft.body else draft.harm
