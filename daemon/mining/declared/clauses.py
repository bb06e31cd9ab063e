"""A masked sentence cut into labels, clauses and the phrases that open them."""

import re

from daemon.mining.declared.rewrites import GERUND, WHO, rewritten
from daemon.mining.declared.terms import TERM, TERMS

VERBS = (
    "use|run|call|prefer|install|format|lint|test|build|import|write|log|search|manage|add|throw|raise|edit|update|pass"
    "|execute|invoke|start|stage|commit|push|create|make|keep|put|go through|access|read|modify|change|regenerate"
    "|include|stick to|stick with|reach for|return|compare|type-check"
)
_NEGATION = r"never|do not|don't|dont|avoid|must not|mustn't|should not|shouldn't"
_STARTS = rf"(?:{_NEGATION}|always|please|instead(?! of)|only use|(?:just |we )?(?:{VERBS}) )"
_BREAK = re.compile(
    r"(?:; | ?[—–] ?| --? | ?(?:→|->|=>) ?)(?!unless|except|until|without|only (?:if|when|in)|if |when "
    r"|(?:not|never) §)"
    rf"|,? (?:and|but|so|then) (?=(?:{_NEGATION}|always)\b(?! §))|, (?:but|so) (?={_STARTS}|§|it|they)"
)
_COMMA = re.compile(rf", (?:and )?(?!never §)(?={_STARTS}|no §|{TERM} (?:is|are) )")
_VERB_LIST = re.compile(rf"^(?:{_NEGATION}) (?:[a-z-]+, ){{1,4}}")
_ASIDE = re.compile(r" ?\(([^()]*)\)")
_LIMITING = re.compile(
    r"(?:and )?(?:not|never(?= §)|except|unless|in|on|or|instead of|rather|without|with|outside|only|if|when"
    r"|for|until)\b"
)
_INSTANCES = re.compile(rf"(?:(?:e\.g\.?|i\.e\.?|like|such as|via),? )?({TERMS})(?:, \.\.\.)?")
_OPENING = re.compile(
    r"(?:if|when|whenever|while|before|after|in|inside|within|under(?! no)|outside|for|on|during|unless|once|until|to"
    r"|prior to|any ?time|every time|each time|except)\b"
)
_MAIN_CLAUSE = re.compile(
    rf",? (?:then )?(?=(?:{WHO}(?:must|should|need)|{_NEGATION}|always|make sure|ensure|also|please)\b)"
    rf"|, (?:then )?(?=(?:{VERBS}|re-?run|every|all|no|we|bump|\w+ (?:the|it|with|a))\b|{TERM} (?:must|should|is))"
    r"| (?=(?:run|update) §)"
)
_NOISE = re.compile(r",? (?:etc\b\.?|and so on)|[^\w§\s,;:()'/&+#.?—–→>=-]|\ufe0f")
_CROSS = re.compile(r"\W{0,8}[❌🚫⛔✗✘]\W*?(?=[\w§])")
_LABEL = re.compile(r"([^:;(—]{1,80}(?:\([^()]*\))?) ?: ")

_INSTEAD = r"(?:,? (?:and |but )?(?:not|never(?= §))|,? instead of|,? rather than|,? in place of| over(?= §))"
_CONTRAST = re.compile(
    rf"(?:always |only )?(?:({VERBS}) |(?={TERM}(?: only)?{_INSTEAD}))(.+?){_INSTEAD} (?:with |via |using "
    r"|through |from )?(.+)"
)
_CONTRAST_FIRST = re.compile(rf"(?:instead of|rather than) (.+?), ({VERBS}) (.+)|replace ({TERMS}) with (.+)")
_QUALIFIED = re.compile(r" (?:for|in|when|if|on|to|where|whenever|during|inside|within|under)\b.*?(?= with §|$)")


def labelled(masked: str) -> list[str]:
    """The labels before a colon, and last what they introduce."""
    if crossed := _CROSS.match(masked):
        masked = "bad: " + masked[crossed.end() :]
    text = " ".join(_NOISE.sub("", re.sub(r" ?[✅✓✔]", "; use ", masked)).split()).strip(" .:;>-")
    labels = []
    while found := _LABEL.match(text):
        labels.append(found[1].strip())
        text = text[found.end() :]
    return [*labels, text]


def split(text: str) -> list[str]:
    """Brackets that limit or give instances stay in place. Others become clauses of their own."""
    asides: list[str] = []

    def lift(aside: re.Match[str]) -> str:
        if instances := _INSTANCES.fullmatch(aside[1]):
            return f" like {instances[1]}"
        if _LIMITING.match(aside[1]):
            return f" {aside[1]}"
        asides.append(aside[1])
        return ""

    parts = _BREAK.split(_ASIDE.sub(lift, text).replace(": ", "; "))
    parts += [part for aside in asides for part in _BREAK.split(aside)]
    return [" ".join(re.sub(r" --? |[—–;]|\.(?= |$)", " ", part).split()).strip(",") for part in parts if part]


def opening(clause: str) -> tuple[str, str]:
    """The phrase such as "before committing" that a clause opens with, and the rest."""
    if not _OPENING.match(clause):
        return "", clause
    if cut := _MAIN_CLAUSE.search(clause):
        return clause[: cut.start()], clause[cut.end() :]
    return clause.partition(", ")[::2]


def plain(clause: str) -> list[str]:
    """One clause may say two things: "use X, not Y" offers one and bans the other."""
    if turned := _CONTRAST_FIRST.match(clause):
        clause = f"{turned[2] or 'use'} {turned[3] or turned[5]} instead of {turned[1] or turned[4]}"
    clause = _VERB_LIST.sub(lambda verbs: verbs[0].replace(", ", " or "), clause).replace(" or or ", " or ")
    return [said for part in _COMMA.split(clause) for said in _contrasted(rewritten(part))]


def _contrasted(clause: str) -> list[str]:
    if not (found := _CONTRAST.match(clause)):
        return re.split(r",? (?:and )?(?=never §)", clause) if clause[:6] != "never " else [clause]
    verb, offered, banned = found.groups()
    qualifier = limit[0] if (limit := _QUALIFIED.search(offered)) else ""
    verb = "edit" if verb in ("edit", "modify", "change") else verb if verb in ("run", "import", "call") else "use"
    own_verb = re.match(rf"(?:{GERUND}) ", banned)
    return [f"use {offered}", rewritten(f"never {'' if own_verb else verb + ' '}{banned}{qualifier}")]
