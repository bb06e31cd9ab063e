"""A rule on its way into the book, and the part of it that may be stored."""

from typing import Any, NamedTuple

from daemon.engine.schema import MAX_STATEMENT, MAX_TITLE, Examples, Rule
from daemon.hosts.loose import without_surrogates
from daemon.ingest.secrets import redact
from daemon.rulebook import citations
from daemon.rulebook.book import PERSONAL
from store.rule_events import Cited, Mode, Source

WRITTEN = "written"

_PROSE = ("title", "statement", "examples", "did", "what", "claude_md", "source", "source_ref", "when", "do", "why")


class Quote(NamedTuple):
    text: str
    at: int
    source: Source


class Draft(NamedTuple):
    rule: Rule
    origin: str = WRITTEN
    candidate: str = ""
    suggested_mode: Mode = "advise"
    quotes: tuple[Quote, ...] = ()
    drawn_from: tuple[Source, ...] = ()
    """The sessions that it was mined from, whose text its wording and examples may hold."""
    book: str = PERSONAL

    def parted(self, id: str) -> tuple[Rule, list[Cited]]:
        """The rule, and what must go when sessions are erased."""
        cited = [Cited(id, "quote", quote.text, (quote.source,), quote.at) for quote in self.quotes]
        if not self.drawn_from:
            return self.rule, cited
        # A miner's silent examples may come from sessions that it does not name.
        examples = self.rule.examples or Examples()
        cited += [Cited(id, "fires", citations.as_text(case), None) for case in examples.fires]
        cited += [Cited(id, "silent", citations.as_text(case), None) for case in examples.silent]
        return self.rule.model_copy(update={"examples": None}), cited


def written(rule: Rule) -> Draft:
    """A file's mode is only a suggestion."""
    return Draft(rule, suggested_mode="block" if rule.mode == "gate" else rule.mode)


def storable(rule: Rule) -> Rule:
    """In advise mode, and with no secret in its words or examples."""
    body = rule.body()
    body |= {name: cleaned(body[name]) for name in _PROSE if name in body}
    # A secret's marker can be longer than the secret.
    body |= {"title": body["title"][:MAX_TITLE], "statement": body["statement"][:MAX_STATEMENT], "mode": "advise"}
    return Rule.model_validate(body)


def cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: cleaned(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(cleaned, value))
    return redact(without_surrogates(value)) if isinstance(value, str) else value
