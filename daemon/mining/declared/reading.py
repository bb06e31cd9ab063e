# ruff: noqa: E501
"""One section of a file, read sentence by sentence into drafts of rules."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from daemon.engine import patterns
from daemon.mining.declared import areas, bans, clauses, commands, limits, messages, needs, samples, sequences, snippets
from daemon.mining.declared.drafts import CONDITIONAL, NOTHING_NAMED, Draft, Limits, UnfitError
from daemon.mining.declared.frames import Frame
from daemon.mining.declared.outline import Passage, Section
from daemon.mining.declared.terms import CODE, COMMAND, JOIN, TERM, Lexicon, Term
from daemon.mining.declared.translate import to_english

MAX_SENTENCE = 600

_DIRECTIVE = re.compile(r"(?:never|always|use|prefer|only|keep|ensure|make sure) \S+ ?|.*\b(?:must|should)\b")
_PRONOUN = re.compile(
    r"^(never [a-z -]+?) (?:it|them|they|(?:this|that|these|those)(?: (?:files?|folders?|director(?:y|ies)|commands?|ones?))?"
    r"|(?:anything|files) (?:in |under )?(?:there|here|it))(?= |,|$)"
    r"|^(never (?:edit|modify|touch|commit|hand-edit|run|use))(?=$| by hand| manually| directly$)"
)
_SUBJECT = re.compile(rf"(?:[a-z-]+ ){{0,5}}?({TERM}(?:{JOIN}{TERM})*)")
_ABSENT = re.compile(r"(?i)\W*no .*\b(?:not available|unavailable|needed|required|necessary|yet|exists?)\b")
_EXCEPTION = re.compile(r"(?i)\W*(?:the )?(?:only |one )?exceptions?\b")


class Reading(NamedTuple):
    passage: Passage
    text: str
    drafts: list[Draft]
    why_not: str


class _Sentence(NamedTuple):
    passage: Passage
    text: str
    frame: Frame
    clauses: list[tuple[str, str]]
    """Each with the phrase that opens it."""
    around: str
    """The masked labels, lead-ins and heading, the nearest first, separated by semicolons."""


class SectionReader:
    def __init__(self, section: Section, lexicon: Lexicon) -> None:
        self._section, self._lexicon = section, lexicon
        self._labels: dict[str, list[str]] = {}
        self._sentences = [self._parse(passage) for passage in section.passages]
        self._exceptions = [s for s in self._sentences if _EXCEPTION.match(s.text)]

    def readings(self) -> Iterator[Reading]:
        """One for each directive. Narrative gives none."""
        read = [self._read(at) for at in range(len(self._sentences))]
        yield from filter(None, read)
        yield from self._shown_as_wrong([draft for reading in read if reading for draft in reading.drafts])

    def _labels_of(self, text: str) -> list[str]:
        if text not in self._labels:
            labels, rest = clauses.labelled(to_english(self._lexicon.mask(text[:MAX_SENTENCE])))
            self._labels[text] = [*labels, rest]
        return self._labels[text]

    def _parse(self, passage: Passage) -> _Sentence:
        is_heading = passage is self._section.passages[0]
        above = [*self._section.headings[: -1 if is_heading else None], *passage.leads]
        labels = [label for text in above for label in self._labels_of(text)]
        frame = Frame()
        for label in labels:
            frame = frame.under(label)
        text = shown = samples.row(passage) if passage.cells else passage.text
        if (shell := samples.commands(passage)) and (is_heading or text.endswith(":")):
            text, shown = self._with_commands(text, frame, shell) or (text, shown)
        *own, body = self._labels_of(text)
        said: list[tuple[str, str]] = []
        listed = passage.listed or bool(passage.cells)
        for label in own:
            inner = frame.under(label)
            if inner.ban or inner.opening != frame.opening or inner.conditional or inner.quoted:
                frame, listed = inner, True
            else:
                said += self._clauses(label, frame if listed and "§" in label else Frame())
                listed = listed and "§" not in label
        said += self._clauses(body, frame if listed else Frame()) if len(text) <= MAX_SENTENCE else []
        return _Sentence(
            passage, passage.text if passage.cells else shown, frame, said, ";".join(reversed([*labels, *own]))
        )

    def _with_commands(self, text: str, frame: Frame, shell: list[str]) -> tuple[str, str] | None:
        """A sentence that a block of commands completes: as the grammar reads it, and as it is shown."""
        last, named = self._labels_of(text)[-1], ", ".join(f"`{line}`" for line in shell[:8])
        inner, start = frame.under(last), text.rstrip(":")
        if inner.ban or inner.opening != frame.opening:
            return f"{start}: {named}", f"{start}: {named}"
        if sequences.AFTER.search(last) or sequences.BEFORE.search(last):
            return f"{start} with {named}", f"{start}: {named}"
        if inner.opening and not (inner.conditional or re.search(r"\b(?:or|can|may|if|to)\b", last)):
            return f"Run {named}", f"{start}: {named}"
        return None

    def _clauses(self, text: str, frame: Frame) -> list[tuple[str, str]]:
        said, opening = [], ""
        for at, part in enumerate(clauses.split(text)):
            own, rest = clauses.opening(part)
            opening = own or opening
            for clause in clauses.plain(rest if at else frame.applied(rest)):
                inner, clause = clauses.opening(clause)
                said.append((f"{opening} {inner}".strip(), clause))
        return said

    def _read(self, at: int) -> Reading | None:
        sentence = self._sentences[at]
        if sentence.frame.quoted or (
            sentence.text.endswith("?") and not sentence.text.lower().startswith(("can ", "could "))
        ):
            return None
        drafts: list[Draft] = []
        why_not = ""
        # A ban says exactly what "always use X" only implies.
        for number, (opening, clause) in sorted(
            enumerate(sentence.clauses), key=lambda c: not c[1][1].startswith("never ")
        ):
            try:
                drafts += self._compile(at, number, opening, clause, bool(drafts))
            except UnfitError as error:
                why_not = why_not or str(error)
        if not drafts and not any(
            _DIRECTIVE.match(clause) or (why_not and re.match(clauses.VERBS, clause)) for _, clause in sentence.clauses
        ):
            return None
        if not drafts and (sentence.passage is self._section.passages[0] or len(sentence.text.split()) < 3):
            return None
        return Reading(sentence.passage, sentence.text, drafts, why_not or NOTHING_NAMED)

    def _compile(self, at: int, number: int, opening: str, clause: str, banned: bool) -> list[Draft]:
        sentence, lexicon = self._sentences[at], self._lexicon
        opening = f"{sentence.frame.opening} {opening}".strip()
        is_ban = clause.startswith("never ")
        if not (is_ban or opening or re.search(r"§|commit|pr\b|prs|pull|subject|change", clause)):
            return []
        if sentence.frame.conditional or self._follows_a_condition(at):
            raise UnfitError(CONDITIONAL)
        if is_ban and _ABSENT.match(sentence.text):
            return []
        given = self._given(at, number)
        if not is_ban and (ordered := sequences.read(clause, opening, Limits(), lexicon)) is not None:
            return ordered
        given = limits.read(opening, given, lexicon)
        if (found := messages.read(clause, "commit" in sentence.around, given, lexicon)) is not None:
            return found
        if is_ban:
            clause = _PRONOUN.sub(lambda m: f"{m[1] or m[2]} {self._antecedent(at, number)}", clause)
            return [self._spare_what_is_prescribed(draft) for draft in bans.read(clause, given, lexicon)]
        return [] if banned else needs.read(clause, given, lexicon) or []

    def _follows_a_condition(self, at: int) -> bool:
        before = self._sentences[at - 1]
        return self._sentences[at].passage.continues and any(
            Frame().under(o).conditional for o, _ in before.clauses[:1] if o
        )

    def _given(self, at: int, number: int) -> Limits:
        """What the rest of the sentence, its neighbours and the section's exceptions allow."""
        sentence, given = self._sentences[at], Limits()
        near = [" ".join(said).strip() for other, said in enumerate(sentence.clauses) if other != number]
        for other in self._sentences[at + 1 : at + 3]:
            if other.passage.continues or sentence.passage.text in other.passage.leads[-1:]:
                near += [" ".join(said).strip() for said in other.clauses]
            elif other is self._sentences[at + 1]:
                near += [
                    clause for _, clause in other.clauses if limits.permits(clause) and not clause.startswith("never")
                ]
        if sentence.passage.continues:
            near += [clause for _, clause in self._sentences[at - 1].clauses if not limits.permits(clause)]
        for exception in self._exceptions:
            if exception is not sentence:
                after = self._sentences[self._sentences.index(exception) + 1 :][:1]
                whole = [exception, *(s for s in after if s.passage.continues)]
                near.append("except " + " ".join(" ".join(said) for s in whole for said in s.clauses))
        for clause in near:
            if not clause.startswith("never "):
                limits.allow(clause, given, self._lexicon)
        named = self._lexicon.terms(" ".join([*(clause for _, clause in sentence.clauses), sentence.around]))
        given.topic = [Term(COMMAND, term.text.split(" -")[0]) for term in named if term.kind == COMMAND]
        return given

    def _antecedent(self, at: int, number: int) -> str:
        """What "it" or "this file" stands for: the subject of the nearest clause that has one."""
        sentence = self._sentences[at]
        earlier = [clause for _, clause in sentence.clauses[:number]]
        if sentence.passage.continues:
            earlier += [clause for _, clause in self._sentences[at - 1].clauses]
        for clause in [*earlier, *sentence.around.split(";")[:2]]:
            if (subject := _SUBJECT.match(clause)) and not re.match(rf"(?:always )?(?:{clauses.VERBS}|see)\b", clause):
                return subject[1]
        raise UnfitError(NOTHING_NAMED)

    def _spare_what_is_prescribed(self, draft: Draft) -> Draft:
        """The same section may show the banned code as the right way for another folder."""
        matcher = draft.body.get("matcher", {})
        if not (rx := matcher.get("content_rx")) or matcher.get("content_not_rx"):
            return draft
        for sentence in self._sentences:
            lines = samples.shown(sentence.passage)
            if (place := re.fullmatch(rf"in ({areas.AREAS})", sentence.frame.opening)) and patterns.found(
                rx, "\n".join(lines.right + lines.unmarked)
            ):
                spared = [matcher.get("path_not_rx"), areas.either(areas.named(place[1], self._lexicon))]
                matcher["path_not_rx"] = "|".join(filter(None, spared))
        return draft

    def _shown_as_wrong(self, compiled: list[Draft]) -> Iterator[Reading]:
        shown = [samples.shown(passage) for passage in self._section.passages if passage.blocks]
        wrong, right = [line for s in shown for line in s.wrong], [line for s in shown for line in s.right]
        directives = [s for s in self._sentences if any(_DIRECTIVE.match(clause) for _, clause in s.clauses)]
        if not wrong or not right or any(s.frame.conditional and s.passage.blocks for s in self._sentences):
            return
        source = next((s for s in directives if s is not self._sentences[0]), self._sentences[0])
        known = {name.removesuffix("()") for draft in compiled for name in draft.names}
        calls = samples.wrong_calls(wrong, right, [passage.text for passage in self._section.passages])
        drafts = []
        try:
            if terms := [Term(CODE, call) for call in calls if call.removesuffix("()") not in known]:
                # A sample shows the product's code. Tests often need the very call to set the scene.
                drafts.append(self._spare_what_is_prescribed(snippets.ban(terms, Limits(outside=[areas.TESTS]))))
            if not compiled:
                pairs = samples.wrong_commands(wrong, right)
                drafts += [
                    commands.ban([Term(COMMAND, bad)], Limits(allowed=[Term(COMMAND, good)])) for bad, good in pairs
                ]
        except UnfitError:
            pass
        if drafts:
            yield Reading(source.passage, source.text, drafts, "")
