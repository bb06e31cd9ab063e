"""The many ways to word a directive, brought down to `never VERB ...` and `always VERB ...`."""

import re
from collections.abc import Callable

from daemon.mining.declared import areas, lazy
from daemon.mining.declared.areas import AREAS
from daemon.mining.declared.terms import JOIN, TERM, TERMS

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
    "opening": "open", "staging": "commit", "throwing": "throw", "piping": "pipe",
    "invoking": "run", "starting": "start", "stashing": "stash", "removing": "delete", "updating": "update",
    "setting": "set",
}  # fmt: skip
GERUND = "|".join(_DOING)
WHO = r"(?:(?:you|thou|we|i|claude|(?:the |ai |coding )*(?:agents?|assistants?|ai)|contributors|developers) )"

_PARTICIPLE = "|".join(_DONE)
_MUST_NOT = (
    r"(?:(?:must|should|shall|shalt|may) (?:not|never)|mustn't|shouldn't"
    r"|(?:is|are) (?:not|never) (?:allowed |permitted |supposed )?to|(?:is|are) (?:forbidden|prohibited) (?:to|from))"
)
_SUBJECT = (
    rf"((?:[\w'-]+ ){{0,4}}?{AREAS}(?: (?:in|under) {AREAS})?(?: like {TERMS})?|it|they|th(?:ese|is)(?: \w+)?)"
    r"(?: (?:is|are) [^,]{1,60}?,? (?:and|so it|so they)(?: (?:is|are)(?= off| read| ban| forb))?)?"
)
_BANNED = (
    r"(?:all |both )?(?:strictly |absolutely |completely )?(?:off the table|banned|forbidden|prohibited"
    r"|disallowed|to be avoided|a no-no"
    r"|(?:not|never) (?:allowed|permitted|acceptable|accepted|ok|okay|an option|the answer|something we (?:do|use)))"
)
_LOCKED = (
    r"(?:strictly )?(?:read-only|off[- ]limits|frozen|write-protected|protected(?= files?| from)|immutable"
    r"|a no-go|out of bounds)\b(?! by)"
)
_APPROVAL = (
    r"(?:(?:the|an?|explicit|prior|user(?:'s)?|human|me|for|with|my|permission|approval|confirmation"
    r"|first|written|from) )*"
)
_CONSENT = r"(?:approval|permission|confirmation|sign-off|go-ahead|consent|ok\b)"
_ASKED = r".*\b(?:ask|request|told|tell|instruct|approv|confirm|says?\b).*"
_PEOPLE = r"(?:me|us|(?:the |a )?(?:users?|humans?|maintainers?|ci|release (?:job|workflow|pipeline|manager)))"
_IN = r"(?:in|inside|from|within|under)"
_ONLY_THERE = (
    r"(?:(?:is|are) (?:only (?:allowed|permitted|used|read)|(?:allowed|permitted|used|read) only)|belongs? only"
    r"|only belongs?|(?:may|must|should|can) (?:only (?:ever )?be \w+|be \w+ only|only appear|appear only))"
)
_FILLER = (
    r"please|pls|plz|btw|hey|also|and|but|so|then|just|ok|okay|no,|important|note that|remember,|absolutely"
    r"|strictly|let's|seriously"
    r"|from now on|going forward|(?:can|could) (?:you|we)|i'd (?:rather|prefer(?: that)?) (?:you|we)|whatever you do"
    r"|it(?: is|'s) (?:very )?(?:important|critical|essential|vital|mandatory|required) (?:that|to)|for the love"
    r" of \w+|again,|finally,"
)
_STEPS = rf"(§[cpw]\d+(?:{JOIN}§[cpw]\d+)*)"
_SHIP = r"(?:commit|push|merge|open a (?:pr|pull request))"

_Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]
_OPENINGS: list[_Rewrite] = [
    (rf"(?:(?:{_FILLER}),? )+", ""),
    (
        (
            r"(?:make sure|be sure|ensure|be careful|take care|remember) (?:that )?(?:you |to )?"
            r"(?=never|not |don't|do not)"
        ),
        "",
    ),
    (r"not to |try (?:not|never) to |i (?:don't|do not|never) want you (?:to )?", "never "),
    (
        (
            rf"{WHO}?(?:(?:{_MUST_NOT}|do not|don't|dont|never)(?:,? (?:ever|never),?)*|not(?= [a-z]+ §)"
            r"|not(?= §c\d+(?:$|, not §))) "
        ),
        "never ",
    ),
    (rf"(?:under no circumstances?|at no point),? (?:should |may |must |are )?{WHO}?(?:to )?", "never "),
    (
        rf"(?:it is|it's) {_BANNED} to |(?:you|agents) (?:cannot|can't) (?=use|run|edit|modify|push)(?=.* here$)",
        "never ",
    ),
    (
        r"(?:always )?(?:avoid|refrain from|(?:stop|quit)(?= \w+ing)|no more|(?:stay away from|steer clear of)) ",
        "never ",
    ),
    (r"(?=(?:is|are) (?:therefore )?(?:not|never|banned|forbidden)\b)\w+ (?:therefore )?", "it is "),
    (r"there (?:must|should) (?:be no|(?:not|never) be(?: any)?) ", "never "),
    (r"nothing (?:gets|is|may be|should be) (commit|push|merge)t?e?d ", r"never \1 "),
    (r"avoid(?: it| this)?$", "never use it"),
    (
        (
            r"(?:make sure|ensure) (?:that )?(.+?) (?:never gets?|(?:is|are) (?:never|not)) (?=committed|edited"
            r"|modified|run)"
        ),
        r"\1 must not be ",
    ),
    (r"(?:leave|omit) (.+) (?:out of|off|from) (?=(?:the |your )?(?:commit|pr))", r"never \1 in "),
    (r"hands off$", "never touch it"),
    (r"never from (?=§)", "never import "),
    (r"(?:you|we) (?:cannot|can't) (?=(?:commit|push) (?:unless|until|without))", "never "),
    (r"never make them$", "never edit it"),
    (r"resist the (?:urge|temptation) to ", "never "),
    (r"never (?:want|wanna) (?:you )?to (?:see )?|never want (?:any )?", "never "),
    (
        r"(?:never forget|remember|be sure|make sure|ensure) to |(?:make sure|ensure) (?:that )?you(?:'ve| have)? ",
        "always ",
    ),
    (rf"{WHO}(?:(?:must|should|need to|have to|always|are required to) )+|must (?:always )?|always always ", "always "),
    (r"(?:we|th(?:is|e) (?:project|repo|repository|codebase|monorepo)) (only )?(?:uses?|prefers?) ", r"\1use "),
    (r"(?:no|zero) (?!need|one|longer|reason|matter|(?:commit|push|rebase|stash|amend)\w*$)", "never "),
    (r"(?:(?:keep your )?hands off(?: of)?|stay out of|keep out of) ", "never touch "),
    (rf"(?:always )?(?:ask|check|confirm|get|wait) {_APPROVAL}before (?:you )?(.+)", r"never \1 unless asked"),
    (rf"only (.+?) (?:when|if|after|on|with) {_ASKED}", r"never \1 unless asked"),
    (rf"leave (.+) to {_PEOPLE}$", r"never \1 unless asked"),
]
_ORDERS: list[_Rewrite] = [
    (
        rf"(?:always )?(?:run )?{_STEPS}(?: first,? (?:and )?(?:only )?then (?:run )?(§c\d+)"
        rf"|(?: first)?,? (?:and )?(?:only )?then ({_SHIP}))$",
        r"run \1 before \2\3",
    ),
    (
        r"never (?:change|edit|modify|touch) (.+) without (?:also )?(?:(updat)ing|(runn)ing) (.+)",
        lambda found: f"{'update' if found[2] else 'run'} {found[4]} after changing {found[1]}",
    ),
    (
        rf"({GERUND}) ({AREAS}) (?:means|requires) (?:that )?(?:you )?(?:also )?(?:have to |must |need to )?(.+)",
        r"\3 after changing \2",
    ),
    (rf"keep ({AREAS}) (?:in sync|up to date|current) (?=when|after)", r"update \1 "),
    (rf"{_STEPS} first, (§c\d+) (?:second|after|last)$", r"run \1 before \2"),
    (r"(commit|push|pr)e?s (?:requires?|needs?) (?=(?:an? )?(?:\w+ )?§c)", r"never \1 without "),
    (r"(.+?) (?:must|should|has to) (?:always )?be preceded by (.+)", r"run \2 before \1"),
    (rf"{_STEPS} (?:must |should |always )*(?:comes?|go(?:es)?|be run|run) (?:first, )?before ", r"run \1 before "),
    (
        rf"(?:only (.+?)|(?:an? )?(.+?) (?:only|(?:is|are) only allowed|(?:may|must|should) only (?:be )?run))"
        rf" (?:after|once|when|if) (?:running |reviewing |checking |you(?:'ve| have)? run |a (?:\w+ )?)?(?={_STEPS})",
        r"never \1\2 until ",
    ),
    (
        (
            rf"never ({_SHIP})(?: [a-z]+){{0,2}} (?:that|which) (?:fails?|breaks?|(?:does|do|has|have)(?: not"
            r"|n't) pass(?:ed)?) "
        ),
        r"never \1 until ",
    ),
    (rf"never (?:skip|forget|omit) (?:running )?(?={_STEPS} (?:before|after) )", "run "),
    (
        rf"({AREAS}) and ({AREAS}) (?:must|should) (?:always )?(?:be )?(?:\w+ together|(?:stay|kept) in sync)$",
        r"keep \2 in sync with \1",
    ),
]
_WHOLE_CLAUSES: list[_Rewrite] = [
    (rf"(?!never)(.+?) only (?:when|if|after|on|with) {_ASKED}", r"never \1 unless asked"),
    (rf"(.+?) (?:always )?(?:requires?|needs?) {_APPROVAL}{_CONSENT}.*", r"never \1 unless asked"),
    (rf"(.+?) (?:is|are) (?:for {_PEOPLE} only|(?:reserved|only) for {_PEOPLE}|ci-only|human-only)$", r"never \1"),
    (
        rf"(?:calls to |uses? of )?({TERMS})(?: calls)? belongs? {_IN} (.+?),? (?:and nowhere else|only)$",
        r"never use \1 outside \2",
    ),
    (r"(?:(?:run|use) )?(§c\d+) only with (?=§f)|only (?:run|use) (§c\d+) with (?=§f)", r"never run \1\2 without "),
    (rf"nothing outside (?:of )?({AREAS}) (?:may|should|can) (.+)", r"never \2 outside \1"),
    (
        rf"({TERMS}) {_MUST_NOT} (?:end up|land|go) in(?:to)? (?:git|the repo\w*|version control|a commit)",
        r"never commit \1",
    ),
    (rf"only {_PEOPLE} (?:may |can |should )?(?:run|use)s? (?={TERM})", "never run "),
    (rf"only ({AREAS}) (?:may|can|should|(?:is|are) allowed to) (.+)", r"never \2 outside \1"),
    (rf"({AREAS}) is the only \w+ (?:that (?:may|can|should)|allowed to) (.+)", r"never \2 outside \1"),
    (rf"(?:only ([a-z]+ {TERMS})|([a-z]+ {TERMS}) only) {_IN} (.+)", r"never \1\2 outside \3"),
    (rf"({TERMS})(?: calls| blocks| code)? {_ONLY_THERE} {_IN} (.+)", r"never use \1 outside \2"),
    (
        rf"{_SUBJECT} (?:{_MUST_NOT}(?: ever)? (?:be|get)|(?:is|are) never(?= \w+ (?:by hand|manually)| committed))"
        rf" (?:\w+ly )?({_PARTICIPLE})\b(?:{JOIN}(?:{_PARTICIPLE})\b)*",
        lambda found: f"never {_DONE[found[2]]} {found[1]}",
    ),
    (
        rf"never (?:({TERMS}) )?(?:ever )?be (?:\w+ly )?({_PARTICIPLE})\b",
        lambda found: f"never {_DONE[found[2]]} {found[1] or 'it'}",
    ),
    (rf"({TERMS})(?: calls)? (?:{_MUST_NOT} (?:appear|go|end up)|(?:has|have) no place)\b", r"never use \1"),
    (
        rf"(?:[a-z]+s (?:in|under) )?({AREAS}) (?:{_MUST_NOT}|cannot|can't|never(?= import))"
        r" ((?:import|use|call|contain|depend|read|access|reference)\b.+)",
        r"in \1, never \2",
    ),
    (rf"(?:nothing|never (?:code|files?)) (?:in|under) ({AREAS}) (?:may|should|can) (.+)", r"in \1, never \2"),
    (rf"{_SUBJECT} (?:is|are) (?:\w+ and )?{_LOCKED}|(?:treat|consider) (.+?) (?:as )?{_LOCKED}", r"never touch \1\2"),
    (
        rf"(?:the )?(?:use of )?(.+?) (?:(?:is|are) {_BANNED}|(?:must|should) be avoided)(?: by (?:\w+ )?policy)?",
        r"never \1",
    ),
    (rf"(.+?) (?:isn't|aren't) (?:allowed|permitted)|({TERMS}) {_BANNED}$", r"never \1\2"),
    (r"leave (.+) (?:alone|untouched|as is)", r"never touch \1"),
    (
        (
            r"(?:keep (.+)|(.+) (?:(?:must|should) (?:stay|be kept)|stays?)) out of (?:git|version control|commits"
            r"|the repo\w*)"
        ),
        r"never commit \1\2",
    ),
    (rf"keep ({TERMS}) out of ", r"never use \1 in "),
    (
        rf"{_SUBJECT} (?:must|should|has to|needs? to) (?:always |only )?be ({_PARTICIPLE})\b",
        lambda found: f"always {_DONE[found[2]]} {found[1]}",
    ),
]
_BANS: list[_Rewrite] = [
    (r"never (?:automatically|proactively) (.+)", r"never \1 unless asked"),
    (
        (
            r"never (?:(?:manually|directly|ever|just(?= §)|try to|try(?= \w+ing)|attempt to|suggest(?: or)?"
            r"|run or suggest(?= §c)|(?:the )?use of) )+"
        ),
        "never ",
    ),
    (
        r"never (?:add|introduce|write) (?:any )?(?:new |more )?(?:usages?|uses?|calls?|references?) (?:of|to) ",
        "never use ",
    ),
    (r"never (?:log|print|debug) (?:with|using|via) (?=§[kw])|never (?:[a-z-]+ )?[a-z]+ing with (?=§k)", "never use "),
    (rf"never ({GERUND})\b", lambda found: f"never {_DOING[found[1]]}"),
    (rf"never (?:skip|bypass|silence|suppress|disable) (?:[a-z-]+ ){{1,4}}(?:with|using|via) (?={TERM})", "never use "),
]
_STAGES = [[(areas.pattern(rx), plain) for rx, plain in stage] for stage in (_OPENINGS, _ORDERS, _WHOLE_CLAUSES, _BANS)]
# Most clauses are narrative, and this spares them the costly patterns.
_MAY_DIRECT = lazy.compile(
    r"\b(?:only|is|are|must|should|shall|may|can|keep|leave|treat|consider|need|requir|has|have|never|then|before"
    r"|banned|forbidden|not|first|belong|stay|means)"
)


def rewritten(clause: str) -> str:
    for stage in _STAGES:
        if stage is _STAGES[1] and not _MAY_DIRECT.search(clause):
            break
        for pattern, plain in stage:
            if found := pattern.match(clause):
                clause = (found.expand(plain) if isinstance(plain, str) else plain(found)) + clause[found.end() :]
    return clause
