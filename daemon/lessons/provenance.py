"""Whose words a reader's text is. Only the person's can be the source of a rule."""

import re
from functools import cached_property

from daemon.ingest import signals
from daemon.lessons import wording
from store.reading_events import Place
from store.sessions import Session
from store.steps import Edit, Prompt, Reply, Say

_COPIED = 0.7
_BACKED = 0.34
_FOLDERS = re.compile(r"(?<![\w:/.-])(?:[\w.-]*/)+")


class Provenance:
    def __init__(self, session: Session) -> None:
        self._entries = [entry for entry in session.entries if entry.own]
        self._turns = [(Place(e.key, e.at), e.step.text) for e in self._entries if type(e.step) is Say]

    @cached_property
    def _searched(self) -> list[tuple[Place, str]]:
        """A digest leaves out what was pasted, so a quote may run across the gap."""
        return [(place, wording.plain(form)) for place, text in self._turns for form in (text, signals.own_words(text))]

    def turn(self, number: int) -> Place:
        return self._turns[number - 1][0]

    def place_of(self, quote: str) -> Place | None:
        """The last turn that holds it. An ellipsis stands for words left out."""
        parts = [part.strip(" \"'") for part in wording.plain(quote).split("...")]
        for place, text in reversed(self._searched) if any(map(str.isalnum, quote)) else ():
            at = 0
            for part in parts:
                if (at := text.find(part, at)) < 0:
                    break
                at += len(part)
            else:
                return place
        return None

    def planted(self, text: str) -> str | None:
        """Where it was copied from, if that was not the person."""
        text = _FOLDERS.sub("", text)  # a long path would match any listing, and outweigh the person's words
        if any(wording.share(text, signals.own_words(turn)[:1200]) >= _BACKED for _, turn in self._turns):
            return None
        steps = [entry.step for entry in self._entries]
        sources = {
            "tool output": (entry.result.output for entry in self._entries if entry.result),
            "a file": (step.added for step in steps if type(step) is Edit),
            "the agent's text": (step.text for step in steps if isinstance(step, Reply | Prompt)),
            "pasted text": (turn for _, turn in self._turns),
        }
        return next((name for name, texts in sources.items() if wording.passage_with(text, texts, _COPIED)), None)
