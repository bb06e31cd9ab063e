"""The sentence whose obeying makes a command fail, and what it should say."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from daemon.engine import programs, shell
from daemon.mining.check import Declaration
from daemon.mining.declared import clauses, needs, outline
from daemon.mining.declared.sentences import MAX_SENTENCE
from daemon.mining.declared.terms import Lexicon, Term


def blamed(declarations: Iterable[Declaration], failed: str, repair: str) -> tuple[Declaration, str] | None:
    """Given a command that keeps failing and the one that then worked, the sentence that prescribes the first."""
    if not (changed := _changed(failed, repair)):
        return None
    bad, good = changed
    for declaration in declarations:
        lexicon = Lexicon()
        text = outline.tidy(declaration.text)
        for part in clauses.split(clauses.labelled(lexicon.mask(text[:MAX_SENTENCE]))[-1]):
            for clause in clauses.plain(clauses.opening(part)[1]):
                if not clause.startswith("never ") and (fixed := _corrected(text, clause, lexicon, bad, good)):
                    return declaration, fixed
    return None


def _changed(failed: str, repair: str) -> tuple[list[str], list[str]] | None:
    """The simple command that the repair changed, before and after."""
    before, after = (
        [c.source.words for c in shell.parse(text, programs.wrappers()).commands if c.argvs]
        for text in (failed, repair)
    )
    pairs = [(bad, good) for bad in before[:20] if bad not in after for good in after[:20] if good not in before]
    return max(pairs, key=lambda pair: SequenceMatcher(None, pair[0][:40], pair[1][:40]).ratio(), default=None)


def _corrected(text: str, clause: str, lexicon: Lexicon, bad: list[str], good: list[str]) -> str | None:
    if every := needs.EVERY_COMMAND.search(clause):
        prefix = lexicon.terms(every[1])[0].text.split() if "§" in every[1] else [every[1]]
        if bad[: len(prefix)] != prefix or good[: len(prefix) + 1] == bad[: len(prefix) + 1] or len(bad) == len(prefix):
            return None
        failing, program = " ".join(bad[: len(prefix) + 1]), bad[len(prefix)]
        return f"{text.rstrip('.: ')}, except `{program}`: `{failing}` fails, so run `{' '.join(good[:3])}`."
    for term in lexicon.terms(clause):
        if replacement := _replacement(term, bad, good):
            return re.sub(rf"(?<![\w-]){re.escape(term.text)}(?![\w-])", lambda _: replacement or "", text)
    return None


def _replacement(term: Term, bad: list[str], good: list[str]) -> str | None:
    """What the named command became, if the repair changed it and not just what came after it."""
    named = term.text.split()
    if not named or bad[: len(named)] != named or good[: len(named)] == named:
        return None
    rest = bad[len(named) :]
    if rest and good[-len(rest) :] != rest:
        return None
    return " ".join(good[: len(good) - len(rest)]) or None
