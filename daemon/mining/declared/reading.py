"""One section of a file, read sentence by sentence into drafts of rules."""

from contextlib import suppress
from typing import NamedTuple

from daemon.mining.declared import (
    areas,
    bans,
    branches,
    clauses,
    commands,
    lazy,
    limits,
    messages,
    needs,
    samples,
    sequences,
    snippets,
)
from daemon.mining.declared.drafts import CONDITIONAL, NOTHING_NAMED, Draft, Limits, UnfitError
from daemon.mining.declared.neighbours import Neighbours
from daemon.mining.declared.outline import Passage, Section
from daemon.mining.declared.references import References
from daemon.mining.declared.sentences import MAX_SENTENCE, Clause, Parser, Sentence
from daemon.mining.declared.terms import CODE, COMMAND, JOIN, Term

_DIRECTIVE = lazy.compile(r"(?:never|always|use|prefer|only|keep|ensure|make sure) \S|.*\b(?:must|should)\b")
_FEATURE = lazy.compile(
    r"(?i)(?!.*\b(?:never|must|should|always|use|avoid|don't|do not|prefer|keep|ensure|make sure|allowed"
    r"|permitted|forbidden|banned)\b)"
)
_IMPERATIVE = lazy.compile(rf"(?:{clauses.VERBS}) ")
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
        self._sentences = [parser.parse(section, passage) for passage in section.passages]
        self._around = Neighbours(self._sentences, parser.lexicon)
        self._references = References(self._sentences)

    def readings(self) -> list[Reading]:
        """One for each directive. Narrative gives none."""
        read = list(filter(None, map(self._read, range(len(self._sentences)))))
        read += [reading for sentence in self._sentences for reading in self._commented(sentence)]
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
        is_imperative = reasons and any(_IMPERATIVE.match(clause.words) for clause in sentence.clauses[:1])
        is_a_lead_in = sentence.text.endswith(":") and "`" not in sentence.text and len(sentence.text.split()) < 7
        says_enough = at > 0 and len(sentence.passage.text.split()) > 2 and not is_a_lead_in  # the first is the heading
        if drafts or (says_enough and (is_imperative or _directs(sentence))):
            return Reading(
                sentence.passage, self._references.quote(at, drafts), drafts, next(iter(reasons), NOTHING_NAMED)
            )
        return None

    def _compile(self, at: int, clause: Clause, after_a_ban: bool) -> list[Draft]:
        sentence, lexicon = self._sentences[at], self._lexicon
        opening = f"{sentence.frame.opening} {clause.opening}".strip()
        if ban := self._references.replaced(at, clause):
            return bans.read(ban, limits.read(opening, self._around.limits(at, clause), lexicon), lexicon)
        words = self._references.with_subject(at, clause)
        if not (clause.is_ban or opening or _CHECKABLE.search(words)):
            return []
        if len(sentence.text) > MAX_SENTENCE:
            raise UnfitError(f"It is longer than {MAX_SENTENCE} characters. Split it into sentences.")
        if sentence.frame.conditional or self._around.follows_a_condition(at):
            raise UnfitError(CONDITIONAL)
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
        directives = list(filter(_directs, self._sentences[1:]))
        naming = [s for s in directives if any(f"`{call.removesuffix('()')}" in s.text for call in calls)]
        source = (naming or directives or self._sentences)[0]
        return Reading(source.passage, source.text, drafts) if drafts else None


def _directs(sentence: Sentence) -> bool:
    """A bare "no X" or "only X" that made no check lists a feature as often as it bans one."""
    return not _FEATURE.match(sentence.text) and any(_DIRECTIVE.match(clause.words) for clause in sentence.clauses)
