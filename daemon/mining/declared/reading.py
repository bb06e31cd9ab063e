"""One section of a file, read sentence by sentence into drafts of rules."""

from contextlib import suppress
from typing import NamedTuple

from daemon.mining.declared import (
    areas,
    bans,
    branches,
    commands,
    lazy,
    leftovers,
    limits,
    messages,
    needs,
    samples,
    sequences,
    snippets,
)
from daemon.mining.declared.drafts import Draft, Limits, UnfitError
from daemon.mining.declared.neighbours import Neighbours
from daemon.mining.declared.outline import Passage, Section
from daemon.mining.declared.references import References
from daemon.mining.declared.sentences import MAX_SENTENCE, Clause, Parser, Sentence
from daemon.mining.declared.terms import CODE, COMMAND, JOIN, Term

_RUNNING = lazy.compile(
    r"(?:when|whenever|if|for) (?:you )?(?:(?:(?:run|use|call|invok)\w* |(?:[a-z]+ ){1,3}with )?(§c\d+)"
    r"|(?:(?:must|need to|have to) )?(?:force[- ])?(commit|push|pull|rebase|merge)(?:t?ing)?)"
)
_FLAGS = lazy.compile(rf"§f\d+(?:{JOIN}§f\d+)*(?: flags?)?")
_CHECKABLE = lazy.compile(r"§|commit|\bprs?\b|pull|subject|change|branch")
_NO_DIRECTIVE = lazy.compile(
    r"(?i)when (?:not )?to |th(?:e|is) project uses [^`]*$|\W*no .*\b(?:not available|unavailable|needed|required"
    r"|necessary|yet|exists?)\b|(?!can |could ).*\?$"
)


class Reading(NamedTuple):
    passage: Passage
    text: str
    drafts: list[Draft]
    why_not: str = ""


class Reader:
    def __init__(self, section: Section, parser: Parser) -> None:
        self._lexicon = parser.lexicon
        self.sentences = [parser.parse(section, passage) for passage in section.passages]
        self._around = Neighbours(self.sentences, parser.lexicon)
        self._references = References(self.sentences)

    def readings(self) -> list[Reading]:
        """One for each directive. Narrative gives none."""
        read = list(filter(None, map(self._read, range(len(self.sentences)))))
        read += [reading for sentence in self.sentences for reading in self._commented(sentence)]
        if shown := self._shown_as_wrong([draft for reading in read for draft in reading.drafts]):
            return [*(reading for reading in read if reading.drafts or reading.passage is not shown.passage), shown]
        return read

    def _read(self, at: int) -> Reading | None:
        sentence = self.sentences[at]
        if sentence.frame.quoted or _NO_DIRECTIVE.match(sentence.text[:MAX_SENTENCE]):
            return None
        if leftovers.is_a_glossary_row(sentence):
            is_first = not self.sentences[at - 1].passage.cells
            return Reading(sentence.passage, sentence.text, [], leftovers.GLOSSARY) if is_first else None
        drafts: list[Draft] = []
        reasons = []
        # Bans first: one says exactly what "always use X" only implies.
        for clause in sorted(sentence.clauses, key=lambda clause: not clause.is_ban):
            try:
                drafts += self._compile(at, clause, after_a_ban=bool(drafts))
            except UnfitError as error:
                reasons.append(str(error))
        if drafts:
            return Reading(sentence.passage, self._references.quote(at, drafts), drafts)
        if at and leftovers.is_worth_listing(sentence, was_tried=bool(reasons)):  # the first is the heading
            return Reading(sentence.passage, sentence.text, [], leftovers.why_not(sentence, reasons))
        return None

    def _compile(self, at: int, clause: Clause, after_a_ban: bool) -> list[Draft]:
        sentence, lexicon = self.sentences[at], self._lexicon
        opening = f"{sentence.frame.opening} {clause.opening}".strip()
        if ban := self._references.replaced(at, clause):
            return bans.read(ban, limits.read(opening, self._around.limits(at, clause), lexicon), lexicon)
        words = self._references.with_subject(at, clause)
        if not (clause.is_ban or opening or _CHECKABLE.search(words)):
            return []
        if len(sentence.text) > MAX_SENTENCE:
            raise UnfitError(f"It is longer than {MAX_SENTENCE} characters. Split it into sentences.")
        if not clause.is_ban and needs.EVERY_COMMAND.search(words):
            raise UnfitError("A check for it would fire on nearly every command.")
        if sentence.frame.conditional or self._around.follows_a_condition(at):
            raise UnfitError("A heading or the words before it hold it to some cases, which a check cannot tell apart.")
        given = self._around.limits(at, clause)
        if not clause.is_ban and (ordered := sequences.read(words, opening, given, lexicon)) is not None:
            return ordered
        if "§f" in clause.words and (running := _RUNNING.fullmatch(opening)):
            host = running[1] or lexicon.mark(f"git {running[2]}")
            words = _FLAGS.sub(rf"\g<0> with {host}", words, 1)
            opening, clause = "", clause._replace(words=words)
        given = limits.read(opening, given, lexicon)
        about_commits = any("commit" in label for label in sentence.labels)
        if (found := messages.read(clause.words, about_commits, given, lexicon)) is not None:
            return found
        if found := branches.read(clause.words, given, lexicon):
            return found
        if clause.is_ban:
            banned = bans.read(self._references.resolved(at, clause), given, lexicon)
            return list(map(self._around.spare_what_is_prescribed, banned))
        return [] if after_a_ban else needs.read(words, given, lexicon)

    def _commented(self, sentence: Sentence) -> list[Reading]:
        """The commands in a block whose own comment forbids them."""
        read = []
        if not (sentence.frame.conditional or sentence.frame.quoted or sentence.frame.opening):
            for command, comment in samples.forbidden(sentence.passage):
                with suppress(UnfitError):
                    draft = commands.ban([Term(COMMAND, command)], Limits())
                    read.append(Reading(sentence.passage, f"`{command}`: {comment}", [draft]))
        return read

    def _shown_as_wrong(self, compiled: list[Draft]) -> Reading | None:
        """What the section's samples mark as wrong, where its sentences have not said so already."""
        with_code = [sentence for sentence in self.sentences if sentence.passage.blocks]
        shown = [samples.shown(sentence.passage) for sentence in with_code]
        wrong, right = [line for s in shown for line in s.wrong], [line for s in shown for line in s.right]
        if not wrong or not right or any(s.frame.conditional or s.frame.opening for s in with_code):
            return None
        known = {name.removesuffix("()") for draft in compiled for name in draft.names}
        calls = samples.wrong_calls(wrong, right, [sentence.text for sentence in self.sentences])
        drafts = []
        with suppress(UnfitError):
            if terms := [Term(CODE, call) for call in calls if call.removesuffix("()") not in known]:
                # A sample shows the product's code. Tests often need the very call to set the scene.
                drafts.append(snippets.ban(terms, Limits(outside=[areas.TESTS])))
            for bad, good in [] if compiled else samples.wrong_commands(wrong, right):
                drafts.append(commands.ban([Term(COMMAND, bad)], Limits(allowed=[Term(COMMAND, good)])))
        directives = list(filter(leftovers.directs, self.sentences[1:]))
        naming = [s for s in directives if any(f"`{call.removesuffix('()')}" in s.text for call in calls)]
        source = (naming or directives or self.sentences)[0]
        return Reading(source.passage, source.text, drafts) if drafts else None
