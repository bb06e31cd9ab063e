# ruff: noqa: E501
"""The grammar of "X before Y", "after changing A, run B" and "a change to A needs B"."""

import re

from daemon.mining.declared import areas, limits, orders
from daemon.mining.declared.areas import AREAS
from daemon.mining.declared.drafts import CONDITIONAL, NOTHING_NAMED, Draft, Limits, UnfitError
from daemon.mining.declared.terms import JOIN, TERM, Lexicon

_PR = r"(?:an? |the |any |your |every |each )?(?:prs?|pull requests?|merge requests?)"
_WORK = r"(?: (?:any |your |the |a |all )?(?:changes?|code|work|anything|task|branch|feature))?"
_MOMENTS = {
    rf"(?:(?:making|creating|make|create) )?(?:an? |any |every |each |the )?(?:git )?commit(?:s|ting|ing)?{_WORK}": "git commit",
    rf"(?:an? |any |every |each )?push(?:es|ing)?{_WORK}(?: to (?:the )?(?:remote|origin|github))?": "git push",
    rf"(?:(?:open|creat|submitt?|rais|send|fil|mak)(?:e|ing)? )?{_PR}|submit(?:ting)?{_WORK}|(?:requesting|asking for) (?:a )?review": "gh pr create",
    rf"merg(?:e|ing)(?: {_PR})?": "gh pr merge",
    # No call marks the end of a task. The commit is the nearest thing that a hook sees.
    rf"(?:finish(?:ing)?|complet(?:e|ing)|handing (?:off|back|over)|wrapping up){_WORK}"
    rf"|(?:consider|declar|mark|call|report)(?:e|ing)?(?: it|{_WORK})(?: as)? (?:done|complete|finished)": "git commit",
}  # fmt: skip
_MOMENT = rf"(?:{'|'.join(_MOMENTS)}|(?:(?:running|run|using|calling|any|every|each|an?) )*§c\d+)"
BEFORE = re.compile(
    rf"\b(?:before|prior to|ahead of) (?:you |we )?({_MOMENT}(?:{JOIN}(?:before )?{_MOMENT})*)(?![\w-])"
)
_CHANGE = r"(?:chang|edit|modif|touch|updat|add|alter|mak|remov|renam|writ|creat)(?:e|es|ed|y|ies|ied|ing|ying|s)?"
_EDITS = r"(?:(?:any|every|each|all|an?|your|code|file) )*(?:changes?|edits?|modifications?)"
AFTER = re.compile(
    rf"\b(?:after|whenever|when|if|once|any ?time|every time|each time) (?:you(?:'ve| have)? |we )?"
    rf"(?:(?:{_CHANGE} )?{_EDITS}(?: (?:to|in|of|under) ({AREAS}))?"
    rf"|{_CHANGE}(?:{JOIN}{_CHANGE})* (?:({AREAS})|(?:any |the )?(?:code|files?))"
    rf"|({AREAS}) (?:changes?|(?:is|are) (?:changed|modified|edited|updated)))(?: changes)?(?![\w-])"
)
_NEEDS = re.compile(
    rf"(?:{_EDITS} (?:to|in|of|under) ({AREAS})|({AREAS}) changes?|(?:every|each|all) (?:{_PR}|commits?|changes?))"
    r" (?:must |should |also |always )*(?:needs?|requires?|comes? with|be accompanied by|be followed by|includes?|have"
    r"|ships? with|be (?:reflected|mirrored|documented|recorded) in|(?=update|add|bump|pass)) ?(.+)"
)
_IN_STEP = re.compile(rf"(?:always )?keep ({AREAS}) in (?:sync|step) with ({AREAS})")
_STEP = r"§[cpw]\d+(?: to [a-z ]+?(?=,| and))?"
_STEPS = rf"({_STEP}(?:(?:{JOIN}|,? (?:and )?then | followed by )(?:run )?{_STEP})*)"
_MEANS = r"(?:with|using|via|by running|like|through|running)"
_RUN = re.compile(
    rf"(?:(?:run|running|re-?run|execute|do|use|pass|call|make sure|ensure|verify|check) (?:that |both |an? )?"
    rf"|(?:(?:run|re-?generate|re-?build|format|lint|test|check|verify|validate|update|sync|build|type-?check|refresh|fix|ensure|make sure|generate)"
    rf"(?: [a-z'-]+){{0,12}}? {_MEANS} )|(?:[a-z]+ ){{1,3}}like )?{_STEPS}"
    r"(?: (?:must |should |has to |needs to )?(?:all |both )?(?:pass(?:es)?|succeeds?|(?:is|are|be) (?:green|clean|required|mandatory)|runs? clean(?:ly)?)(?: (?:cleanly|with(?:out| no| zero) \w+))?)?"
    r"(?:,? and (?:fix|commit|make sure|ensure|check|review|address|resolve|read|confirm|verify|include)\b.*)?"
)
_UPDATE = re.compile(
    r"(?:(?:update|updating|bump|bumping|edit|change|add|adding|create|write|include|document (?:it|them) in) )?"
    rf"(?:(?:an? |the )?(?:matching |corresponding |new )?(?:entry|line|note|update|change|version|bump|it|them|one|file)s? (?:to|in|of|under) )?"
    rf"(?:an? (?:matching|corresponding) )?({AREAS})(?: (?:in|under) ({AREAS}))?(?: (?:entry|update))?"
    r"(?: (?:to match|accordingly|in the same (?:commit|pr|change)))*"
)


def read(clause: str, opening: str, given: Limits, lexicon: Lexicon) -> list[Draft] | None:
    """None if it says nothing about order."""
    clause = clause.removeprefix("always ")
    if needs := _NEEDS.match(clause):
        changed = needs[1] or needs[2]
        opening += (
            f" after changing {changed}"
            if changed
            else " before a pr"
            if re.match(rf"\w+ {_PR}", clause)
            else " before commit"
        )
        clause = needs[3]
    elif in_step := _IN_STEP.match(clause):
        clause = f"update {in_step[1]} after changing {in_step[2]}{clause[in_step.end() :]}"
    words = f"{clause}, {opening}"
    before, after = BEFORE.search(words), AFTER.search(words)
    if not before and not after:
        return None
    action = " ".join(AFTER.sub("", BEFORE.sub("", words)).split()).replace(" ,", ",").removeprefix("also ")
    gate = orders.gate(_moments(before[1], lexicon) if before else ["git commit"])
    given = given.copy()
    if after and after.lastindex:
        if not (changed_areas := areas.named(after[after.lastindex], lexicon)):
            raise UnfitError(CONDITIONAL)
        given.inside = areas.within(given.inside, changed_areas)
    run = _RUN.match(action)
    if run and ("§c" in run[1] or re.match(r"(?:re-?)?run|execute", action)):
        bounds = limits.read(action[run.end() :], given, lexicon)
        steps = orders.steps(lexicon.terms(run[1]))
        groups = [steps] if re.search(r" or |/", run[1]) else [[step] for step in steps]
        return [orders.require(group, gate, bounds) for group in groups]
    if (update := _UPDATE.match(action)) and (needs or not re.match(AREAS, action)):
        bounds = limits.read(action[update.end() :], given, lexicon)
        partners = areas.named(update[2] or update[1], lexicon)
        groups_of = [[partner] for partner in partners] if " and " in update[1] else [partners]
        return [orders.pair(group, gate, bounds) for group in groups_of]
    raise UnfitError(CONDITIONAL if re.search(TERM, action) else NOTHING_NAMED)


def _moments(phrase: str, lexicon: Lexicon) -> list[str]:
    parts = [part.removeprefix("before ") for part in re.split(JOIN, phrase)]
    said = [command for part in parts for words, command in _MOMENTS.items() if re.fullmatch(words, part)]
    return list(dict.fromkeys([*said, *(term.text for term in lexicon.terms(phrase))])) or ["git commit"]
