"""One section of a file, read sentence by sentence into drafts of rules."""

import re
from contextlib import suppress
from typing import NamedTuple

from daemon.mining.declared import areas, bans, clauses, commands, limits, messages, needs, samples, sequences, snippets
from daemon.mining.declared.drafts import CONDITIONAL, NOTHING_NAMED, Draft, Limits, UnfitError
from daemon.mining.declared.neighbours import Neighbours
from daemon.mining.declared.outline import Passage, Section
from daemon.mining.declared.sentences import MAX_SENTENCE, Clause, Parser, Sentence
from daemon.mining.declared.terms import CODE, COMMAND, Term

_DIRECTIVE = re.compile(r"(?:never|always|use|prefer|only|keep|ensure|make sure) \S|.*\b(?:must|should)\b")
_IMPERATIVE = re.compile(rf"(?:{clauses.VERBS}) ")
_CHECKABLE = re.compile(r"§|commit|\bprs?\b|pull|subject|change")
_NO_DIRECTIVE = re.compile(
    r"(?i)\W*no .*\b(?:not available|unavailable|needed|required|necessary|yet|exists?)\b|(?!can |could ).*\?$"
)


class Reading(NamedTuple):
    passage: Passage
    text: str
    drafts: list[Draft]
    why_not: str = ""


class Reader:
    def __init__(self, section: Section, parser: Parser) -> None:
        self._lexicon = parser.lexicon
        self._sentences = [parser.parse(section, passage) for passage in section.passages]
        self._around = Neighbours(self._sentences, parser.lexicon)

    def readings(self) -> list[Reading]:
        """One for each directive. Narrative gives none."""
        read = list(filter(None, map(self._read, range(len(self._sentences)))))
        if shown := self._shown_as_wrong([draft for reading in read for draft in reading.drafts]):
            return [*(reading for reading in read if reading.drafts or reading.passage is not shown.passage), shown]
        return read

    def _read(self, at: int) -> Reading | None:
        sentence = self._sentences[at]
        if sentence.frame.quoted or _NO_DIRECTIVE.match(sentence.text[:MAX_SENTENCE]):
            return None
        drafts: list[Draft] = []
        reasons = []
        # Bans first: one says exactly what "always use X" only implies.
        for clause in sorted(sentence.clauses, key=lambda clause: not clause.is_ban):
            try:
                drafts += self._compile(at, clause, after_a_ban=bool(drafts))
            except UnfitError as error:
                reasons.append(str(error))
        is_imperative = reasons and any(_IMPERATIVE.match(clause.words) for clause in sentence.clauses)
        says_enough = at > 0 and len(sentence.text.split()) > 2  # the first is the heading
        if drafts or (says_enough and (is_imperative or _directs(sentence))):
            return Reading(sentence.passage, sentence.text, drafts, next(iter(reasons), NOTHING_NAMED))
        return None

    def _compile(self, at: int, clause: Clause, after_a_ban: bool) -> list[Draft]:
        sentence, lexicon = self._sentences[at], self._lexicon
        opening = f"{sentence.frame.opening} {clause.opening}".strip()
        if not (clause.is_ban or opening or _CHECKABLE.search(clause.words)):
            return []
        if len(sentence.text) > MAX_SENTENCE:
            raise UnfitError(f"It is longer than {MAX_SENTENCE} characters. Split it into sentences.")
        if sentence.frame.conditional or self._around.follows_a_condition(at):
            raise UnfitError(CONDITIONAL)
        given = self._around.limits(at, clause)
        if not clause.is_ban and (ordered := sequences.read(clause.words, opening, given, lexicon)) is not None:
            return ordered
        given = limits.read(opening, given, lexicon)
        about_commits = any("commit" in label for label in sentence.labels)
        if (found := messages.read(clause.words, about_commits, given, lexicon)) is not None:
            return found
        if clause.is_ban:
            banned = bans.read(self._around.resolved(at, clause), given, lexicon)
            return list(map(self._around.spare_what_is_prescribed, banned))
        return [] if after_a_ban else needs.read(clause.words, given, lexicon)

    def _shown_as_wrong(self, compiled: list[Draft]) -> Reading | None:
        """What the section's samples mark as wrong, where its sentences have not said so already."""
        with_code = [sentence for sentence in self._sentences if sentence.passage.blocks]
        shown = [samples.shown(sentence.passage) for sentence in with_code]
        wrong, right = [line for s in shown for line in s.wrong], [line for s in shown for line in s.right]
        if not wrong or not right or any(s.frame.conditional or s.frame.opening for s in with_code):
            return None
        known = {name.removesuffix("()") for draft in compiled for name in draft.names}
        calls = samples.wrong_calls(wrong, right, [sentence.text for sentence in self._sentences])
        drafts = []
        with suppress(UnfitError):
            if terms := [Term(CODE, call) for call in calls if call.removesuffix("()") not in known]:
                # A sample shows the product's code. Tests often need the very call to set the scene.
                drafts.append(snippets.ban(terms, Limits(outside=[areas.TESTS])))
            for bad, good in [] if compiled else samples.wrong_commands(wrong, right):
                drafts.append(commands.ban([Term(COMMAND, bad)], Limits(allowed=[Term(COMMAND, good)])))
        source = next(filter(_directs, self._sentences[1:]), self._sentences[0])
        return Reading(source.passage, source.text, drafts) if drafts else None


def _directs(sentence: Sentence) -> bool:
    return any(_DIRECTIVE.match(clause.words) for clause in sentence.clauses)
