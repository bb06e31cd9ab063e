"""A masked sentence cut into labels, clauses and the phrases that open them."""

import re

from daemon.mining.declared import lazy
from daemon.mining.declared.rewrites import GERUND, WHO, rewritten
from daemon.mining.declared.terms import TERM, TERMS

VERBS = (
    "use|run|call|prefer|install|format|lint|test|build|import|write|log|search|manage|add|throw|raise|edit|update|pass"
    "|execute|invoke|start|stage|commit|push|create|make|keep|put|go through|access|read|modify|change|regenerate"
    "|include|stick to|stick with|reach for|return|compare|type-check|favou?r|choose|go with|set|type"
)
_NEGATION = r"never|do not|don't|dont|avoid|must not|mustn't|should not|shouldn't"
_STARTS = rf"(?:{_NEGATION}|always|please|instead(?! of)|only use|(?:just |we )?(?:{VERBS}) )"
_BREAK = lazy.compile(
    r"(?:; | ?[—–] ?| --? | ?(?:→|->|=>) ?)(?!unless|except|until|without|only (?:if|when|in)|if |when "
    r"|(?:not|never) §)"
    rf"|,? (?:and|but|so|then) (?=(?:must never|{_NEGATION}|always)\b(?! §))|, (?:but|so) (?={_STARTS}|§|it|they)"
    r"|, which (?=(?:must|should) (?:not|never) be )|,? but (?=(?:fine|ok|allowed) )"
    r"|(?<!read-only),? and (?=(?:is|are) (?:therefore )?(?:not|never|banned|forbidden)\b)|, (?=only (?:§c|use ))"
)
_COMMA = lazy.compile(
    rf", (?:and (?!lint |test |build |format |log ))?(?!never §)(?={_STARTS}|no (?:§|force|amend|rebas)"
    rf"|{TERM} (?:is|are|rather than|instead of) )"
)
_INTERJECTION = lazy.compile(
    r", (?:ever|under any circumstances?|for any reason|i repeat,? (?:do not|never)|at any time|please|however),"
)
_VERB_LIST = lazy.compile(rf"^(?:{_NEGATION}) (?:[a-z-]+, ){{1,4}}")
_ASIDE = lazy.compile(r" ?\(([^()]*)\)")
_LIMITING = lazy.compile(
    r"(?:and )?(?:not|never(?= §)|except|unless|in|on|or|instead of|rather|without|with|outside|only|if|when"
    r"|for|until|other than|apart from|excluding|besides|against|during|while|inside|under|within)\b"
)
_INSTANCES = lazy.compile(rf"(?:(?:e\.g\.?|i\.e\.?|like|such as|via),? )?({TERMS})(?:, \.\.\.)?")
_OPENING = lazy.compile(
    r"(?:if|when|whenever|while|before|after|in|inside|within|under(?! no)|outside|for|on|during|unless|once|until|to"
    r"|prior to|any ?time|every time|each time|except|at the end of|optionally|ideally|sometimes|usually"
    r"|as an?(?! (?:rule|general|ai|agent|assistant|coding|result|reminder)\b))\b"
)
_OWN_VERB = lazy.compile(r"\w+ you \w+")
_MAIN_CLAUSE = lazy.compile(
    rf",? (?:then )?(?=(?:{WHO}(?:must|should|need)|{_NEGATION}|always|make sure|ensure|also|please)\b)"
    rf"|, (?:then )?(?=(?:{VERBS}|re-?run|every|all|no|we|bump|\w+ (?:the|it|with|a))\b|{TERM} (?:must|should|is))"
    r"| (?=(?:run|update|use) §)"
)
_NOISE = lazy.compile(r"(?:,? (?:etc\b\.?|and so on)|[^\w§\s,;:()'/&+#.?—–→>=-]|\ufe0f)+")
_OPEN_ENDED = lazy.compile(
    r"(, (?:do not|don't|never) (?:edit|modify|touch|run|use|commit)$)|(?<=[a-z]{4})(?<!required)(?<!always)"
    r" before (?:you |each |every )?\w+$"
)
_CROSS = lazy.compile(r"\W{0,8}[❌🚫⛔✗✘]\W*?(?=[\w§])")
_ASKED_FIRST = lazy.compile(r"^(?:did you )?(?:chang|edit|touch|modif)(?:e|ed|ied|y|ing)? ([^?]{1,80})\?")
_TURNED_BAN = lazy.compile(rf"^({TERMS}) ?[:?—–-] ?(?:never|just don't|don't|no|forbidden|banned)(?=$|[,.;])")
_NEXT_BAN = lazy.compile(r"(?<=\d),? (?:or|nor) (?=(?:run|use|edit|modify|delete|remove|commit|call|import|pass|add) )")
_LABEL = lazy.compile(r"([^:;(—]{1,80}(?:\([^()]*\))?) ?: ")

_INSTEAD = (
    r"(?:,? (?:and |but )?(?:not|never(?= §))|,? instead of|,? rather than|,? in place of| over(?= (?:[a-z-]+ ){0,2}§))"
)
_CONTRAST = lazy.compile(
    rf"(?:always |only )?(?:({VERBS}) (?!.*\b(?:must|should|may|does|do|is|are) not\b)"
    rf"|(?={TERM}(?: only)?{_INSTEAD}))(.+?){_INSTEAD} (?:with |via |using "
    r"|through |from )?(.+)"
)
_CONTRAST_FIRST = lazy.compile(rf"(?:instead of|rather than) (.+?), ({VERBS}) (.+)|replace ({TERMS}) with (.+)")
_NAMES_A_TOOL = lazy.compile(
    r"^(?:it's|it is|(?:the|our) (?:[a-z]+ )?(?:runner|manager|formatter|linter|framework|tool|client"
    rf"|library) is) ({TERM})"
    r"(?: here)?(?=, (?:not|never) §)"
)
_QUALIFIED = lazy.compile(r" (?:for|in|when|if|on|to|where|whenever|during|inside|within|under)\b.*?(?= with §|$)")


def labelled(masked: str) -> list[str]:
    """The labels before a colon, and last what they introduce."""
    if crossed := _CROSS.match(masked):
        masked = "bad: " + masked[crossed.end() :]
    ticked = re.sub(r" ?[✅✓✔]\ufe0f? ?(?=§)", "; use ", _INTERJECTION.sub("", masked))
    # A digit that came to touch a mark would change its number.
    quiet = _NOISE.sub(lambda noise: " " * ticked[noise.end() : noise.end() + 1].isdigit(), ticked)
    text = " ".join(quiet.split()).strip(" .:;>-")
    text = _TURNED_BAN.sub(r"never \1", _ASKED_FIRST.sub(r"after changing \1,", text))
    labels: list[str] = []
    while found := _LABEL.match(text):
        labels.append(found[1].strip())
        text = text[found.end() :]
    if labels and re.fullmatch(TERMS, text) and (open_ended := _OPEN_ENDED.search(labels[-1])):
        return [
            *labels[:-1],
            f"{labels[-1]} {text}"
            if open_ended[1]
            else f"{labels[-1][: open_ended.start()]} with {text}{open_ended[0]}",
        ]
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
    if cut := _MAIN_CLAUSE.search(clause, subject.end() if (subject := _OWN_VERB.match(clause)) else 0):
        return clause[: cut.start()], clause[cut.end() :]
    return clause.partition(", ")[::2]


def plain(clause: str) -> list[str]:
    """One clause may say two things: "use X, not Y" offers one and bans the other."""
    clause = re.sub(rf" and (?={TERM} (?:instead of|rather than) )", ", use ", clause)
    clause = re.sub(r"(?<=not §c)(\d+), not (?=§c)", r"\1 or ", clause)
    clause = re.sub(
        r"^make (?:your |all )?(?:changes|edits) (?:in|to) (§p\d+), (?:never|not) (?:in|to) ", r"edit \1, not ", clause
    )
    clause = re.sub(r"^not (?=§c\d+ or §c)", "never ", clause)
    clause = _NAMES_A_TOOL.sub(r"use \1", clause)
    if turned := _CONTRAST_FIRST.match(clause):
        clause = f"{turned[2] or 'use'} {turned[3] or turned[5]} instead of {turned[1] or turned[4]}"
    clause = re.sub(rf"^(prefer {TERMS}) to (?={TERM})", r"\1 over ", clause)
    clause = _VERB_LIST.sub(lambda verbs: verbs[0].replace(", ", " or "), clause).replace(" or or ", " or ")
    parts = (said for part in _COMMA.split(clause) for said in _contrasted(rewritten(part)))
    return [said for part in parts for said in _each_ban(part)]


def _each_ban(clause: str) -> list[str]:
    """ "Never run X or delete Y unless asked" is two bans, and what follows the last limits both."""
    clause = re.sub(r"^never (?!amend|rebase|commit|push|stash)[a-z ]+ or (?=force[- ]push$)", "never ", clause)
    first, *others = _NEXT_BAN.split(clause) if clause.startswith("never ") else [clause]
    if not others:
        return [clause]
    tail = re.sub(r".*§[a-z]\d+", "", others[-1]) if "§" in others[-1] else ""
    if "§" not in others[-1] or re.search(r" (?:in|on|with|without|unless|outside|except|if|when) .*§", others[-1]):
        return [clause]
    return [first + tail, *(f"never {other}{tail}" for other in others[:-1]), f"never {others[-1]}"]


def _contrasted(clause: str) -> list[str]:
    if not (found := _CONTRAST.match(clause)):
        return re.split(r",? (?:and )?(?=never §)", clause) if clause[:6] != "never " else [clause]
    verb, offered, banned = found.groups()
    qualifier = limit[0] if (limit := _QUALIFIED.search(offered)) else ""
    verb = "edit" if verb in ("edit", "modify", "change") else verb if verb in ("run", "import", "call") else "use"
    own_verb = re.match(rf"(?:{GERUND}) ", banned)
    return [f"use {offered}", rewritten(f"never {'' if own_verb else verb + ' '}{banned}{qualifier}")]
