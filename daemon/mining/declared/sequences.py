"""The grammar of "X before Y", "after changing A, run B" and "a change to A needs B"."""

import re

from daemon.mining.declared import areas, lazy, limits, orders
from daemon.mining.declared.areas import AREAS
from daemon.mining.declared.drafts import NOTHING_NAMED, UNCLEAR, Draft, Limits, UnfitError
from daemon.mining.declared.terms import JOIN, TERM, Lexicon

_PR = r"(?:an? |the |any |your |every |each )?(?:prs?|pull requests?|merge requests?)"
_WORK = (
    r"(?: (?:any |your |the |an? |all )?(?:code )?(?:changes?|code|work|anything|task|branch|feature|turn|them|it))?"
)
_COMMIT = r"(?:(?:making|creating|make|create) )?(?:an? |any |every |each |the )?(?:git )?commit(?:s|ting|ing)?"
# No call marks the end of a task. The commit is the nearest thing that a hook sees.
_FINISH = (
    rf"(?:finish(?:ing)?|complet(?:e|ing)|hand(?:ing)? ?(?:off|back|over)|wrapping up){_WORK}"
    rf"|(?:consider|declar|mark|call|report)(?:e|ing)?(?: it|{_WORK})(?: as)? (?:done|complete|finished)"
)
_MOMENTS = {
    rf"{_COMMIT}{_WORK}|{_FINISH}|\w+ (?:is|are|gets?) committed|checking in{_WORK}": "git commit",
    r"(?:creat|start)(?:e|ing) a (?:new )?branch|branching": "git checkout -b",
    r"rebas(?:e|ing)": "git rebase",
    r"run(?:ning)? (?:the |any )?tests": orders.TESTING,
    r"(?:tagging|you tag)(?: a release)?": "git tag",
    r"(?:asking for|requesting)(?: a)? review": "gh pr create",
    rf"(?:an? |any |every |each )?push(?:es|ing)?{_WORK}(?: to (?:the )?(?:remote|origin|github))?": "git push",
    (
        rf"(?:(?:open|creat|submitt?|rais|send|fil|mak)(?:e|ing)? )?{_PR}(?: with §c\d+)?|submit(?:ting)?{_WORK}"
        r"(?: for review)?"
    ): "gh pr create",
    rf"merg(?:e|ing)(?: {_PR})?": "gh pr merge",
}
_MOMENT = (
    rf"(?:{'|'.join(_MOMENTS)}|(?:(?:running|run|using|calling|any|every|each|an?) )*§c\d+"
    rf"|[a-z]+ing(?: [a-z]+){{0,3}} (?:with|via|using|like) §c\d+)"
)
_BEFORE = lazy.compile(
    rf"\b(?:before|prior to|ahead of) (?:you |we )?({_MOMENT}(?:{JOIN}(?:before )?{_MOMENT})*)(?![\w-])"
)
_CHANGE = r"(?:chang|edit|modif|touch|updat|add|alter|mak|remov|renam|writ|creat)(?:e|es|ed|y|ies|ied|ing|ying|s)?"
_EDITS = r"(?:(?:any|every|each|all|an?|your|code|file) )*(?:changes?|edits?|modifications?)"
_CHANGED = rf"(?:(?:[a-z]+ ){{1,3}}like )?({AREAS}(?: (?:in|under) {AREAS})?)"
_AFTER = areas.pattern(
    r"\b(?:(?:after|whenever|when|if|once|any ?time|every time|each time) (?:you(?:'ve| have)? |we )?"
    rf"(?:(?:finished|are done) )?(?:(?:making|made|make) (?!{_EDITS}))?"
    rf"(?:{_CHANGE}(?:{JOIN}{_CHANGE})* (?:{_CHANGED}(?: changes)?|(?:any |the )?(?:code|files?)(?! changes?))"
    rf"|(?:{_CHANGE} )?{_EDITS}(?: (?:to|in|of|under) (?:{_CHANGED}|(?:the )?(?:code|repo(?:sitory)?)))?"
    rf"|(?:(?:any|each|every) )?{_CHANGED} (?:changes?|(?:is|are|was|were|gets?|ha(?:s|ve)(?: been)?) (?:changed"
    r"|modified|edited|updated|touched)))"
    rf"|for (?:any|every|each) change (?:to|in|under) {_CHANGED}"
    rf"|on (?:any|every|each) {_CHANGED} (?:that )?you (?:touch|edit|change|modif)\w*"
    rf"|on (?:any |all |the )?(?:modified|changed|edited) {_CHANGED})(?![\w-])"
)
_NEEDS = areas.pattern(
    rf"(?:{_EDITS} (?:to|in|of|under) ({AREAS})|({AREAS}) changes?|(?:every|each|all) (?:{_PR}|commits?|changes?))"
    r" (?:must |should |also |always )*(?:needs?|requires?|comes? with|be accompanied by|be followed by|includes?|have"
    r"|ships? with|be (?:reflected|mirrored|documented|recorded) in|(?=update|add|bump|pass)) ?(.+)"
)
_DONE = lazy.compile(
    r"\b(?:(?:when|once|after) (?:you(?:'re| are|'ve| have)? )?(?:done|finish(?:ed|ing)?)(?: (?:with )?(?:a"
    r"|the|your) \w+)?"
    r"(?: making (?:a series of )?(?:code )?changes)?|at the end of (?:any|every|each|a|the) task)(?=$|,)"
)
_SHIPS = areas.pattern(
    r"\b(before (?:you )?(?:commit|push)(?:t?ing)?) "
    rf"(?:{_EDITS} (?:to|in|under) ({AREAS})|({AREAS})(?: changes?)?)(?![\w-])"
)
_IN_STEP = areas.pattern(rf"keep ({AREAS}) in (?:sync|step) with ({AREAS})")
_STEP = r"§[cpw]\d+(?: to [a-z ]+?(?=, §| and §))?"
_STEPS = rf"({_STEP}(?:(?:{JOIN}|,? (?:and )?then | followed by )(?:run )?{_STEP})*)"
_JOB = (
    r"run|re-?generate|re-?build|format|lint|test|check|verify|validate|update|sync|build|type-?check|refresh|generate"
    r"|take|back up|preview|review|scan|compile|rebase|fetch|pull"
)
_RUN = lazy.compile(
    r"(?:(?:run|running|re-?run|execute|do|use|pass|call|make sure|ensure|verify|check) (?:that |both |an? )?"
    r"|(?:get )?a (?:clean|green|passing|successful) "
    r"|(?:the|your|all) [a-z]+ (?:must|should|has to|needs to) pass "
    rf"|(?:{_JOB}|ensure|make sure)(?: [a-z'-]+){{0,12}}? (?:with|using|via|by running|like|through|running) "
    rf"|(?:[a-z]+ ){{1,3}}like )?{_STEPS}"
    r"(?: (?:must |should |has to |needs to )?(?:all |both )?(?:pass(?:es)?|succeeds?|(?:is|are|be) (?:green"
    r"|clean|passing"
    r"|required|mandatory|happy|run)|(?:runs?|comes? back|exits?) (?:clean(?:ly)?|green|0|zero)|run"
    r"|(?:reports?|shows?|has) (?:no|zero) \w+)(?: (?:cleanly|with(?:out| no| zero) \w+))?)?"
)
# Why to run it, and what to do with the result.
_BESIDES = lazy.compile(
    r",? (?:and (?:fix|commit|make sure|ensure|check|review|address|resolve|read|confirm|verify|include)|to [a-z-]+)\b"
    r"(?:(?! (?:if|unless|when|only|except)\b)[^;])*| automatically"
)
# Any other wording of a duty, if it names only commands and nothing in it could be a condition.
_OBLIGES = lazy.compile(
    r"(?:[a-z' -]* )?(?:must|should|ha(?:s|ve) to|needs? to) [a-z' -]*?(§c\d+(?:(?:,|,? and) §c\d+)*)[a-z' -]*"
)
_HEDGES = lazy.compile(
    r"\b(?:if|when|unless|only|except|or|not|never|no|for|in|on|that|which|ci|hooks?|pipeline|\w*may\w*"
    r"|probably|ideally"
    r"|usually|large|big|major|users?|maintainers?|reviewers?|already|automatically)\b"
)
_ENDS = lazy.compile(r" ?(?:$|[;,])")
_UPDATE = areas.pattern(
    r"(?:(?:update|updating|bump|bumping|edit|change|add|adding|create|write|include|document (?:it|them) in"
    r"|make the same change (?:in|to)|mirror (?:it|the change) in) )?"
    r"(?:(?:an? |the )?(?:matching |corresponding |new )?(?:entry|line|note|update|change|version|bump|it"
    r"|them|one|file)s?"
    rf" (?:to|in|of|under) )?(?:an? (?:matching|corresponding) )?({AREAS})(?: (?:in|under) ({AREAS}))?"
    r"(?: (?:entry|update))?(?: (?:to match|accordingly|in the same (?:commit|pr|change)))*"
)


def moments(words: str) -> list[str]:
    """The phrases in it such as "before committing" and "after changing A"."""
    return [found[0] for pattern in (_BEFORE, _AFTER) if (found := pattern.search(words))]


def read(clause: str, opening: str, given: Limits, lexicon: Lexicon) -> list[Draft] | None:
    """None if it says nothing about order."""
    clause, opening = (_DONE.sub("before commit", words) for words in (clause.removeprefix("always "), opening))
    clause, opening = (_SHIPS.sub(r"\1 after changing \2\3", words) for words in (clause, opening))
    if needs := _NEEDS.match(clause):
        moment = "before a pr" if re.match(rf"\w+ {_PR}", clause) else "before commit"
        opening += f" after changing {needs[1] or needs[2]}" if needs[1] or needs[2] else f" {moment}"
        clause = needs[3]
    elif in_step := _IN_STEP.match(clause):
        clause = f"update {in_step[1]} after changing {in_step[2]}{clause[in_step.end() :]}"
    words = f"{clause} ; {opening}"
    before, after = _BEFORE.search(words), _AFTER.search(words)
    if not before and not after:
        return None
    action = " ".join(_AFTER.sub("", _BEFORE.sub("", words)).split()).replace(" ,", ",").removeprefix("also ")
    gate = orders.gate(_commands(before[1], lexicon) if before else ["git commit"])
    given = Limits(outside=given.outside)
    for phrase in (
        re.split(rf"(?<=s) (?:in|under) (?={TERM})", after[after.lastindex]) if after and after.lastindex else ()
    ):
        given = limits.read(f"in {phrase}", given, lexicon)
    if before and gate.example == orders.TESTING:
        gate = orders.gate(orders.test_commands(lexicon.terms(action)))
    if (run := _RUN.match(action)) and _are_commands(run[1], action, lexicon):
        tail = re.sub(rf"^ to (?={AREAS})", " in ", action[run.end() :])
        bounds = limits.read(_BESIDES.sub("", tail).replace(";", ""), given, lexicon)
        steps = orders.steps(lexicon.terms(run[1]))
        choices = [steps] if re.search(r" or |/", run[1]) else [[step] for step in steps]
        return [orders.require(choice, gate, bounds) for choice in choices]
    if (update := _UPDATE.match(action)) and (needs or not re.match(AREAS, action)):
        bounds = limits.read(action[update.end() :].replace(";", ""), given, lexicon)
        partners = areas.named(update[2] or update[1], lexicon)
        groups = [[partner] for partner in partners] if " and " in update[1] else [partners]
        return [orders.pair(group, gate, bounds) for group in groups]
    stand_alone = all(_ENDS.match(words, moment.end()) for moment in (before, after) if moment)
    if stand_alone and not _HEDGES.search(action) and (loose := _OBLIGES.fullmatch(action.strip(" ;,"))):
        return [orders.require([step], gate, given) for step in orders.steps(lexicon.terms(loose[1]))]
    raise UnfitError(UNCLEAR if re.search(TERM, action) else NOTHING_NAMED)


def _are_commands(steps: str, action: str, lexicon: Lexicon) -> bool:
    is_script = any(term.text.endswith(".sh") for term in lexicon.terms(steps))
    return is_script or "§c" in steps or bool(re.search(r"^(?:re-?)?run|^execute| pass", action))


def _commands(phrase: str, lexicon: Lexicon) -> list[str]:
    parts = [part.removeprefix("before ") for part in re.split(JOIN, phrase)]
    said = [command for part in parts for words, command in _MOMENTS.items() if re.fullmatch(words, part)]
    return list(dict.fromkeys([*said, *(term.text for term in lexicon.terms(phrase))])) or ["git commit"]
