"""The many ways to word a directive, brought down to `never VERB ...` and `always VERB ...`."""

import re
from collections.abc import Callable

from daemon.mining.declared.areas import AREAS
from daemon.mining.declared.terms import TERM, TERMS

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
    "bypassing": "bypass", "installing": "install", "introducing": "add", "mentioning": "mention", "putting": "put",
    "including": "include", "force pushing": "force push", "force-pushing": "force push", "hand-editing": "edit",
    "opening": "open", "staging": "commit", "throwing": "throw", "piping": "pipe", "setting": "set",
}  # fmt: skip
GERUND = "|".join(_DOING)
WHO = r"(?:(?:you|we|i|claude|(?:the |ai |coding )*(?:agents?|assistants?|ai)|contributors|developers) )"

_PARTICIPLE = "|".join(_DONE)
_MUST_NOT = r"(?:(?:must|should|shall|may) (?:not|never)|mustn't|shouldn't|(?:is|are) not (?:allowed|permitted) to)"
_SUBJECT = (
    rf"((?:[\w'-]+ ){{0,4}}?{AREAS}(?: (?:in|under) {AREAS})?(?: like {TERMS})?|it|they|th(?:ese|is)(?: \w+)?)"
    r"(?: (?:is|are) [^,]{1,60}?,? (?:and|so it|so they))?"
)
_BANNED = r"(?:strictly |absolutely )?(?:banned|forbidden|prohibited|disallowed|(?:not|never) (?:allowed|permitted))"
_LOCKED = r"(?:read-only|off[- ]limits|frozen|protected|immutable|a no-go)\b(?! by)"
_APPROVAL = r"(?:(?:the|an?|explicit|prior|user|human|me|for|with|my|permission|approval|confirmation|first) )*"
_ASKED = r".*\b(?:ask|request|told|tell|instruct|approv|confirm|says?\b).*"
_IN = r"(?:in|inside|from|within|under)"
_ONLY_THERE = (
    r"(?:(?:is|are) (?:only (?:allowed|permitted|used|read)|(?:allowed|permitted|used|read) only)|belongs? only"
    r"|(?:may|must|should|can) (?:only be \w+|be \w+ only|only appear|appear only))"
)
_FILLER = (
    r"please|also|and|but|so|then|just|ok|okay|no,|important|note that|remember,|absolutely|strictly|let's|seriously"
    r"|from now on|going forward|(?:can|could) (?:you|we)|i'd rather (?:you|we)"
)

_Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]
_OPENINGS: list[_Rewrite] = [
    (rf"(?:(?:{_FILLER}),? )+", ""),
    (rf"{WHO}?(?:(?:{_MUST_NOT}|do not|don't|dont|never)(?:,? (?:ever|never),?)*|not(?= [a-z]+ §)) ", "never "),
    (rf"under no circumstances?,? (?:should |may |must )?{WHO}?|(?:it is|it's) {_BANNED} to ", "never "),
    (r"(?:avoid|refrain from|stop(?= \w+ing)|quit(?= \w+ing)|no more|stay away from|steer clear of) ", "never "),
    (r"never (?:want|wanna) (?:you )?to (?:see )?|never want (?:any )?", "never "),
    (
        r"(?:never forget|remember|be sure|make sure|ensure) to |(?:make sure|ensure) (?:that )?you (?:have )?",
        "always ",
    ),
    (rf"{WHO}(?:(?:must|should|need to|have to|always) )+|must (?:always )?|always always ", "always "),
    (r"(?:we|th(?:is|e) (?:project|repo|repository|codebase|monorepo)) (only )?(?:uses?|prefers?) ", r"\1use "),
    (r"(?:no|zero) (?!need|one|longer|reason|matter|(?:commit|push|rebase|stash|amend)\w*$)", "never "),
    (r"(?:hands off|stay out of|keep out of) ", "never touch "),
    (rf"(?:always )?(?:ask|check|confirm|get|wait) {_APPROVAL}before (?:you )?(.+)", r"never \1 unless asked"),
    (rf"only (.+?) (?:when|if|after) {_ASKED}", r"never \1 unless asked"),
]
_WHOLE_CLAUSES: list[_Rewrite] = [
    (rf"(?!never)(.+?) only (?:when|if|after|on|with) {_ASKED}", r"never \1 unless asked"),
    (rf"(.+?) (?:requires?|needs?) {_APPROVAL}(?:approval|permission|confirmation).*", r"never \1 unless asked"),
    (rf"only ({AREAS}) (?:may|can|should|(?:is|are) allowed to) (.+)", r"never \2 outside \1"),
    (rf"(?:only ([a-z]+ {TERMS})|([a-z]+ {TERMS}) only) {_IN} (.+)", r"never \1\2 outside \3"),
    (rf"({TERMS})(?: calls)? {_ONLY_THERE} {_IN} (.+)", r"never use \1 outside \2"),
    (
        rf"{_SUBJECT} (?:{_MUST_NOT}(?: ever)? be|(?:is|are) (?:not|never) to be) (?:\w+ly )?({_PARTICIPLE})\b",
        lambda found: f"never {_DONE[found[2]]} {found[1]}",
    ),
    (rf"({TERMS})(?: calls)? {_MUST_NOT} (?:appear|go|end up)\b", r"never use \1"),
    (
        rf"({AREAS}) (?:{_MUST_NOT}|cannot|can't) ((?:import|use|call|contain|depend|read|access|reference)\b.+)",
        r"in \1, never \2",
    ),
    (rf"(?:nothing|never (?:code|files?)) (?:in|under) ({AREAS}) (?:may|should|can) (.+)", r"in \1, never \2"),
    (rf"{_SUBJECT} (?:is|are) (?:\w+ and )?{_LOCKED}|(?:treat|consider) (.+) (?:as )?{_LOCKED}", r"never touch \1\2"),
    (rf"(?:the )?(?:use of )?(.+?) (?:is|are) {_BANNED}", r"never \1"),
    (r"leave (.+) (?:alone|untouched|as is)", r"never touch \1"),
    (r"keep (.+) out of (?:git|version control|commits|the repo\w*)", r"never commit \1"),
    (rf"keep ({TERMS}) out of ", r"never use \1 in "),
    (
        rf"{_SUBJECT} (?:must|should|has to|needs? to) (?:always |only )?be ({_PARTICIPLE})\b",
        lambda found: f"always {_DONE[found[2]]} {found[1]}",
    ),
]
_BANS: list[_Rewrite] = [
    (r"never (?:automatically|proactively) (.+)", r"never \1 unless asked"),
    (r"never (?:(?:manually|directly|ever|try to|attempt to|suggest|(?:the )?use of) )+", "never "),
    (rf"never ({GERUND})\b", lambda found: f"never {_DOING[found[1]]}"),
    (
        r"never (?:install|add|format|lint|test|build|search|stage)(?: [a-z]+){0,2} (?:with|using|via) (?=§c)",
        "never run ",
    ),
    (rf"never (?:skip|bypass|silence|suppress|disable) (?:[a-z-]+ ){{1,4}}(?:with|using|via) (?={TERM})", "never use "),
]
_STAGES = [[(re.compile(rx), plain) for rx, plain in stage] for stage in (_OPENINGS, _WHOLE_CLAUSES, _BANS)]
# Most clauses are narrative, and this spares them the costly patterns.
_MAY_DIRECT = re.compile(r"\b(?:only|is|are|must|should|shall|may|can|keep|leave|treat|consider|need|requir|has to)")


def rewritten(clause: str) -> str:
    for stage in _STAGES:
        if stage is _STAGES[1] and not _MAY_DIRECT.search(clause):
            continue
        for pattern, plain in stage:
            if found := pattern.match(clause):
                clause = (found.expand(plain) if isinstance(plain, str) else plain(found)) + clause[found.end() :]
    return clause
