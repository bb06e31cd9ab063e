"""The commands that a section tells the agent to run, in a sentence, a list, a table or a code block."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from daemon.mining.declared import lazy, needs, samples
from daemon.mining.declared.sentences import MAX_SENTENCE, Sentence
from daemon.mining.declared.terms import COMMAND, Lexicon

_TO_RUN = lazy.compile(r"(?:^|, |\b(?:run|use|execute|call|try|with|via|using|running|through|is|or|and|then) )(§c\d+)")
_WARNS = lazy.compile(
    r"(?i)\b(?:no longer|used to|deprecated|obsolete|broken|(?:does|will|would)(?: not|n't) work|won't work)\b"
    r"|` (?:fails|errors|hangs|crashes)\b"
)


class Given(NamedTuple):
    line: int
    text: str
    commands: tuple[str, ...] = ()
    prefix: str = ""


def read(sentences: list[Sentence], lexicon: Lexicon) -> Iterator[Given]:
    said = [sentence for sentence in sentences if not sentence.frame.quoted]
    bans = " ".join(clause.words for sentence in said for clause in sentence.clauses if clause.is_ban)
    banned = {term.text for term in lexicon.terms(bans)}
    for sentence in (each for each in said if len(each.text) <= MAX_SENTENCE and not _WARNS.search(each.text)):
        if not sentence.frame.ban:
            shown = ((line, command) for line, command in samples.offered(sentence.passage) if command not in banned)
            yield from (Given(line, f"`{command}`", (command,)) for line, command in shown)
        orders = [clause.words for clause in sentence.clauses if not clause.is_ban]
        if every := next(filter(None, map(needs.EVERY_COMMAND.search, orders)), None):
            yield Given(sentence.passage.line, sentence.text, prefix=lexicon.unmask(every[1]).strip("`"))
        elif commands := [text for words in orders for text in _named(words, sentence, lexicon) if text not in banned]:
            yield Given(sentence.passage.line, sentence.text, tuple(dict.fromkeys(commands)))


def _named(words: str, sentence: Sentence, lexicon: Lexicon) -> Iterator[str]:
    for found in _TO_RUN.finditer(words):
        (term,) = lexicon.terms(found[1])
        # A program's name alone is as often part of a description: "written with `python`".
        stands_alone = (found.start() == 0 and sentence.passage.listed) or words == found[1]
        is_ordered = re.search(r"\b(?:run|use|execute)\b", words[: found.end()])
        if term.kind == COMMAND and (" " in term.text or is_ordered or (stands_alone and "`" in sentence.text)):
            yield term.text
