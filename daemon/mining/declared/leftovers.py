"""A sentence that made no check: whether it is a directive at all, and why it did not compile."""

import re

from daemon.mining.declared import clauses, lazy
from daemon.mining.declared.drafts import NOTHING_NAMED, UNCLEAR
from daemon.mining.declared.sentences import MAX_SENTENCE, Sentence

GLOSSARY = "It opens a table of terms. A check cannot tell a name that you chose from one that other code requires."

_DIRECTIVE = lazy.compile(r"(?:never|always|use|prefer|only|keep|ensure|make sure) \S|.*\b(?:must|should)\b")
_ORDERS = lazy.compile(
    r"(?i)\b(?:never|must|should|always|use|avoid|don't|do not|prefer|keep|ensure|make sure|allowed|permitted|forbidden"
    r"|banned)\b"
)
_IMPERATIVE = lazy.compile(rf"(?:{clauses.VERBS}) ")
_INSISTS = lazy.compile(r"(?i)\b(?:never|always|avoid|don't|do not|not|instead of|prefer|only|every|all)\b")
# These use the words of an order to say how things are.
_DESCRIBES = lazy.compile(
    r"(?i)(?:^|: )(?:always|never) (?!need|embed|proceed|exceed|feed|seed)\w+ed\b"
    r"|\b(?:is|are) (?:always|never) \"?\w+ed\"? (?:until|when|to|by the)\b"
    r"|\b(?:is|are) \w+ed (?:but|and) (?:do not|don't) "
    r"|^when [^,:;]*(?:don't|do not)[^,:;]*$|^so if |^we use\b[^`]*$|^`[A-Z_]+`: "
    r"|\bmust be (?:in (?:your |the )?\W?PATH|installed|running)\b"
)
# How to do something, for those who want to.
_HOW_TO = lazy.compile(
    r"(?i)(?:[\w -]{1,30}: )?(?:to \w+ [^,]*, |use \S+(?: \S+){0,3} (?:to|if|for)\b|use `-[^`]*`(?: flag)?$)"
)
_NAMES = lazy.compile(r"§[^q]")
_IDENTIFIER = lazy.compile(r"`[A-Za-z]\w*`")


def directs(sentence: Sentence) -> bool:
    """A bare "no X" or "only X" that made no check lists a feature as often as it bans one."""
    return bool(_ORDERS.search(sentence.text)) and any(_DIRECTIVE.match(clause.words) for clause in sentence.clauses)


def is_worth_listing(sentence: Sentence, was_tried: bool) -> bool:
    text, own = sentence.text, sentence.passage.text[:MAX_SENTENCE]
    is_a_lead_in = text.endswith(":") and "`" not in text and len(text.split()) < 9
    is_a_how_to = _HOW_TO.match(own) and not _INSISTS.search(text)
    if is_a_lead_in or is_a_how_to or len(own.split()) < 3 or _DESCRIBES.search(own):
        return False
    return directs(sentence) or (was_tried and any(_IMPERATIVE.match(clause.words) for clause in sentence.clauses[:1]))


def why_not(sentence: Sentence, reasons: list[str]) -> str:
    """The most telling reason that is true of the whole sentence, since each is about one clause."""
    said = " ".join(clause.whole for clause in sentence.clauses)
    names = bool(_NAMES.search(said))
    if names or re.search(r"commit|push|\bprs?\b|pull request|branch", said) or len(sentence.text) > MAX_SENTENCE:
        plain = UNCLEAR if names else NOTHING_NAMED
        return next((reason for reason in reasons if reason not in (NOTHING_NAMED, UNCLEAR)), plain)
    return NOTHING_NAMED


def is_a_glossary_row(sentence: Sentence) -> bool:
    is_of_terms = any(re.search(r"terminolog|glossary|vocabulary", label) for label in sentence.labels)
    has_code = "`" in _IDENTIFIER.sub("", sentence.passage.text)
    return bool(sentence.passage.cells) and is_of_terms and not has_code and any(c.is_ban for c in sentence.clauses)
