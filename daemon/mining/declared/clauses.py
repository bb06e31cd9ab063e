# ruff: noqa: E501
"""A masked sentence as clauses in two plain forms: `never VERB ...` for a ban, and the imperative for the rest."""

import re

from daemon.mining.declared.areas import AREAS
from daemon.mining.declared.terms import TERM, TERMS

VERBS = (
    "use|run|call|prefer|install|format|lint|test|build|import|write|log|search|manage|add|throw|raise|edit|update|pass"
    "|execute|invoke|start|stage|commit|push|create|make|keep|put|go through|access|read|modify|change|regenerate|include"
)
_NEGATION = r"never|do not|don't|dont|avoid|must not|mustn't|should not|shouldn't"
_STARTS = rf"(?:{_NEGATION}|always|please|instead(?! of)|just|only use|(?:{VERBS}) )"
_BREAK = re.compile(
    r"(?:; | ?[—–] ?| --? | ?(?:→|->|=>) ?)(?!unless|except|until|without|only (?:if|when|in)|if |when |not §)"
    rf"|,? (?:and|but|so|then) (?=(?:{_NEGATION}|always)\b)|, (?:but|so) (?={_STARTS}|§|it|they)"
)
_COMMA = re.compile(rf", (?:and )?(?={_STARTS}|no §|{TERM} (?:is|are) )")
_ASIDE = re.compile(r" ?\(([^()]*)\)")
_LIMITING = re.compile(
    r"not |except|unless|in |on |or |instead of|rather|without|with |outside|only |if |when |for |until"
)
_INSTANCES = re.compile(rf"(?:(?:e\.g\.?|i\.e\.?|like|such as|via),? )?({TERMS})(?:, \.\.\.)?")
OPENING = re.compile(
    r"(?:if|when|whenever|while|before|after|in|inside|within|under|outside|for|on|during|unless|once|until|to|prior to"
    r"|any ?time|every time|each time|except)\b"
)
_NOISE = re.compile(r"[^\w§\s,;:()'/&+#.?—–→>=-]|\ufe0f")
_CROSS = re.compile(r"\W*[❌🚫⛔✗✘]\W*?(?=[\w§])")

_WHO = r"(?:(?:you|we|i|claude|(?:the |ai |coding )*(?:agents?|assistants?|ai)|contributors|developers) )"
_MODAL_NOT = r"(?:(?:must|should|shall|may) (?:not|never)|mustn't|shouldn't|(?:is|are) not (?:allowed|permitted) to)"
_SUBJECT = (
    rf"((?:[\w'-]+ ){{0,4}}?{AREAS}(?: (?:in|under) {AREAS})?(?: [a-z]+){{0,2}}?|it|they|these(?: \w+)?|this \w+)"
)
_DONE = {
    "used": "use", "run": "run", "called": "call", "edited": "edit", "modified": "edit", "changed": "edit",
    "touched": "edit", "hand-edited": "edit", "committed": "commit", "checked in": "commit", "imported": "import",
    "deleted": "delete", "removed": "delete", "read": "read", "executed": "run", "added": "add", "invoked": "run",
    "updated": "update", "passed": "pass", "accessed": "use", "pushed": "commit", "staged": "commit",
}  # fmt: skip
_DOING = {
    "using": "use", "running": "run", "calling": "call", "editing": "edit", "modifying": "edit", "changing": "edit",
    "touching": "edit", "committing": "commit", "importing": "import", "deleting": "delete", "reading": "read",
    "adding": "add", "pushing": "push", "passing": "pass", "writing": "write", "leaving": "leave", "creating": "create",
    "executing": "run", "amending": "amend", "rebasing": "rebase", "merging": "merge", "skipping": "skip",
    "bypassing": "bypass", "installing": "install", "introducing": "add", "mentioning": "mention", "including": "include",
    "putting": "put", "force pushing": "force push", "force-pushing": "force push", "hand-editing": "edit",
    "opening": "open", "staging": "commit", "throwing": "throw",
}  # fmt: skip
GERUND = "|".join(_DOING)
_PARTICIPLE = "|".join(_DONE)
_BANNED = r"(?:strictly |absolutely )?(?:banned|forbidden|prohibited|disallowed|(?:not|never) (?:allowed|permitted))"
_INSTEAD = r"(?:,? (?:and |but )?not|,? instead of|,? rather than|,? in place of|(?<=\d) over|(?<=\w) over(?= §))"
_PERMISSION = r"(?:(?:the |a |an |explicit |user |human |me |for |with |my )*(?:permission|approval|confirmation|user|human|me) ?)*"

_REWRITES = [
    (r"(?:(?:please|also|and|but|so|then|just|again|ok|okay|no,|important|note that|remember,|absolutely|strictly|let's|from now on|going forward|(?:can|could) (?:you|we)),? )+", ""),
    (rf"{_WHO}?(?:(?:{_MODAL_NOT}|do not|don't|dont|never)(?:,? (?:ever|never),?)*|not(?= [a-z]+ §)) ", "never "),
    (rf"under no circumstances?,? (?:should |may |must )?{_WHO}?|(?:avoid|refrain from|stop(?= \w+ing)|no more) ", "never "),
    (r"never (?:want|wanna) (?:you )?to (?:see )?|never want (?:any )?", "never "),
    (r"(?:never forget|remember|be sure|make sure|ensure) to |(?:make sure|ensure) (?:that )?you (?:have )?", "always "),
    (rf"{_WHO}(?:(?:must|should|need to|have to|always) )+|must (?:always )?|always always ", "always "),
    (r"(?:we|this (?:project|repo(?:sitory)?|codebase|monorepo)|the (?:project|repo)) (only )?(?:uses?|prefers?) ", r"\1use "),
    (r"(?:no|zero) (?!need|one|longer|reason|matter|(?:commit|push|rebase|stash|amend)\w*$)", "never "),
    (rf"(?:always )?(?:ask|check|confirm|get|wait for) {_PERMISSION}(?:first )?before (?:you )?(.+)", r"never \1 unless asked"),
    (r"(.+) (?:requires?|needs?) (?:explicit |user |human |prior |my )*(?:approval|permission|confirmation).*", r"never \1 unless asked"),
    (r"only (.+?) (?:when|if|after) (.*(?:ask|request|told|tell|instruct|approv|confirm).*)", r"never \1 unless asked"),
    (r"(.+?) only (?:when|if|after|on|with) (.*(?:ask|request|told|tell|instruct|approv|confirm).*)", r"never \1 unless asked"),
    (rf"only ({AREAS}) (?:may|can|should|(?:is|are) allowed to) (.+)", r"never \2 outside \1"),
    (rf"(?:only ([a-z]+ {TERMS})|([a-z]+ {TERMS}) only) (?:in|inside|from|within|under) (.+)", r"never \1\2 outside \3"),
    (rf"({TERMS})(?: calls)? (?:(?:is|are) (?:only (?:allowed|permitted)|(?:allowed|permitted) only)|(?:may|must|should|can) (?:only be \w+|be \w+ only|only appear|appear only)|belongs? only) (?:in|inside|from|within|under) (.+)", r"never use \1 outside \2"),
    (rf"{_SUBJECT} (?:{_MODAL_NOT}(?: ever)? be|(?:is|are) (?:not|never) to be) (?:manually |directly )?({_PARTICIPLE})\b", lambda m: f"never {_DONE[m[2]]} {m[1]}"),
    (rf"({TERMS}) {_MODAL_NOT} (?:appear|go|end up)\b", r"never use \1"),
    (rf"({AREAS}) (?:{_MODAL_NOT}|cannot|can't) ((?:import|use|call|contain|depend|read|access|reference)\b.+)", r"in \1, never \2"),
    (rf"(?:nothing|no code|no files?) (?:in|under) ({AREAS}) (?:may|should|can) (.+)", r"in \1, never \2"),
    (rf"{_SUBJECT} (?:is|are) (?:\w+ and )?(?:read-only|off[- ]limits|frozen|protected|immutable)\b(?! by)", r"never touch \1"),
    (rf"(?:the )?(?:use of )?(.+?) (?:is|are) {_BANNED}", r"never \1"),
    (r"leave (.+) (?:alone|untouched|as is)|(?:hands off|stay out of|keep out of) ", r"never touch \1"),
    (r"keep (.+) out of (?:git|version control|commits|the repo\w*)", r"never commit \1"),
    (rf"{_SUBJECT} (?:must|should|has to|needs? to) (?:always )?be ({_PARTICIPLE})\b", lambda m: f"always {_DONE[m[2]]} {m[1]}"),
    (r"never (?:(?:manually|directly|ever|just|blindly|automatically|try to|attempt to|suggest|(?:the )?use of) )+", "never "),
    (rf"never ({GERUND})\b", lambda m: f"never {_DOING[m[1]]}"),
]  # fmt: skip
_GRAMMAR = [(re.compile(f"^(?:{pattern})"), plain) for pattern, plain in _REWRITES]
_CONTRAST = re.compile(
    rf"(?:always |only )?(?:({VERBS}) |(?={TERM}{_INSTEAD}))(.+?){_INSTEAD} (?:with |via |using |through |from )?(.+)"
)
_CONTRAST_FIRST = re.compile(rf"(?:instead of|rather than) (.+?), ({VERBS}) (.+)|replace ({TERMS}) with (.+)")
_QUALIFIED = re.compile(r" (?:for|in|when|if|on|to|where|whenever|during|inside|within|under)\b.*")


def labelled(masked: str) -> tuple[list[str], str]:
    """The labels before a colon, and what they introduce."""
    if crossed := _CROSS.match(masked):
        masked = "bad: " + masked[crossed.end() :]
    text = " ".join(_NOISE.sub(" ", re.sub(r",? (?:etc\b\.?|and so on)", "", masked)).split()).strip(" .:>-")
    labels = []
    while found := re.match(r"([^:;(—]{1,80}(?:\([^()]*\))?) ?: ", text):
        labels.append(found[1].strip())
        text = text[found.end() :]
    return labels, text


def split(text: str) -> list[str]:
    asides: list[str] = []

    def lift(aside: re.Match[str]) -> str:
        if instances := _INSTANCES.fullmatch(aside[1]):
            return f" like {instances[1]}"
        if _LIMITING.match(aside[1]):
            return f" {aside[1]}"
        asides.append(aside[1])
        return ""

    parts = _BREAK.split(_ASIDE.sub(lift, text).replace(": ", "; "))
    parts = [*parts, *(part for aside in asides for part in _BREAK.split(aside))]
    return [
        re.sub(r" (?:[—–]|--?) |[—;.](?= |$)|—", " ", part).replace("  ", " ").strip(" ,") for part in parts if part
    ]


def opening(clause: str) -> tuple[str, str]:
    """The phrase such as "before committing" that a clause opens with, and the rest."""
    if not OPENING.match(clause):
        return "", clause
    cut = re.search(
        rf",? (?:then )?(?=(?:{_WHO}(?:must|should|need)|{_NEGATION}|always|make sure|ensure|also|please)\b)|, (?:then )?(?=(?:{VERBS}|re-?run|every|all|no|we|bump|\w+ (?:the|it|with|a))\b|{TERM} (?:must|should|is))| (?=(?:run|update) §)",
        clause,
    )
    phrase, _, rest = (clause[: cut.start()], "", clause[cut.end() :]) if cut else clause.partition(", ")
    return phrase, rest


def plain(clause: str) -> list[str]:
    """One clause may say two things: "use X, not Y" offers one and bans the other."""
    if turned := _CONTRAST_FIRST.match(clause):
        clause = f"{turned[2] or 'use'} {turned[3] or turned[5]} instead of {turned[1] or turned[4]}"
    return [said for part in _COMMA.split(clause) for said in _contrasted(_rewritten(part))]


def _rewritten(clause: str) -> str:
    for pattern, replacement in _GRAMMAR:
        clause = pattern.sub(replacement, clause, count=1)  # type: ignore[call-overload]
    return clause


def _contrasted(clause: str) -> list[str]:
    if not (found := _CONTRAST.match(clause)):
        return [clause]
    verb, offered, banned = found.groups()
    qualifier = limit[0] if (limit := _QUALIFIED.search(offered)) else ""
    verb = "edit" if verb in ("edit", "modify", "change") else verb if verb in ("run", "import", "call") else "use"
    own_verb = re.match(rf"(?:{GERUND}) ", banned)
    return [f"use {offered}", _rewritten(f"never {'' if own_verb else verb + ' '}{banned}{qualifier}")]
