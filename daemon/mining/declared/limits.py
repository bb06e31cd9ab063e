# ruff: noqa: E501
"""The words around a directive that limit it. Every one must be understood, or the directive is not compiled."""

import re
from collections.abc import Callable

from daemon.mining.declared import areas
from daemon.mining.declared.areas import AREAS
from daemon.mining.declared.drafts import CONDITIONAL, Limits, UnfitError
from daemon.mining.declared.terms import CODE, COMMAND, FLAG, JOIN, PATH, TERM, TERMS, Lexicon

_PROJECT = r"(?:this|the|our|my) (?:whole |entire )?(?:repo(?:sitory)?|project|code ?base|monorepo|workspace|app)"
_EMPHASIS = (
    r"directly|ever|manually|by hand|here|at all(?: times| costs)?|anywhere(?: else)?|any ?more|again|yourself|please"
    r"|always|first|instead|either|too|as well|etc|period|full stop|no exceptions?|at any time|every time|each time"
    r"|(?:under|in) any circumstances?|for any(?:thing| reason)|for everything|no matter what|automatically|blindly"
    rf"|(?:in|for|on|from|to|into|across|throughout) {_PROJECT}|on your own(?: initiative)?|straight|locally|now on"
    r"|(?:in|to|from) (?:the |any |your |our |new |committed |source |checked-in )*(?:code|commits?|source|files)"
    r"|(?:to|into|in) (?:git|version control|source control)|from now on|going forward|ok|okay|thanks"
    r"|(?:from|in) (?:the |an? |your )?(?:agent |claude )?(?:shell|terminal|session|command line|cli)|or similar"
)
# These say what the thing is for anyway, so they do not narrow it.
_PURPOSE = (
    r"for (?:all |any )?(?:logging|logs|debugging|debug output|output|formatting|linting|testing|(?:running )?tests"
    r"|search(?:ing|es)?|(?:package|dependency) management|(?:installing |managing )?(?:dependencies|packages|deps)"
    r"|installs?|(?:http|api|network)(?: requests| calls)?|dates?(?: handling)?|(?:file )?paths|type checking|errors"
    r"|error handling|staging|builds|building|(?:file |code |text )search(?:es)?|python|timestamps|assertions)"
    r"|to (?:install|manage|add|stage|run|format|lint|search|log|build) ?(?:the |new |python |your )?"
    r"(?:packages|dependencies|deps|files|changes|tests|code|scripts|project)?"
    r"|to (?:skip|bypass|silence|suppress|get (?:around|past)|work around|make|hide|fix|resolve) .*"
    r"|as (?:the|your|a|our) (?:package manager|formatter|linter|test runner|type|workaround|shortcut)"
    r"|when (?:committing|pushing|staging(?: files| changes)?|(?:writing|editing|generating) code|searching"
    r"|(?:installing|adding) (?:packages|dependencies)|running (?:the )?tests)"
)
_REASON = (
    r"(?:because|since|as (?:it|they|this|that|we|the)|so|otherwise|or (?:else|you|it|the|ci)|even|not even|due to"
    r"|to (?:avoid|prevent|keep|ensure|catch|verify|check|confirm|preserve|regenerate|update|refresh|rebuild|sync|see)"
    r"|for (?:security|safety|consistency|performance|speed|readability)|including)\b.*"
    r"|(?<=, )which\b.*|(?:it|they|(?<=, )th(?:is|at)|we|ci)(?:'s|'re|'ll| is| are| will| can| \w+s)\b.*"
)
_PERSON = r"(?:the |a |an )?(?:user|human|maintainer|developer|owner|operator|i|me|we|you|someone)"
_CLEARLY = r"(?:(?:explicit|specific|direct|express|clear|prior|first|written)(?:ly)? )*"
_ASKING = r"(?:ask|request|instruct|told|tell|sa(?:y|id)|approv|confirm|permi|authori[sz]|direct|consent|sign-off|go-ahead|ok)"
CONSENT = (
    rf"(?:unless|until|except (?:when|if)|without|before) (?:being |getting |an? |my |it's |it is )?{_CLEARLY}"
    rf"(?:{_PERSON}(?:'s|'re|'ve| are| is| has| have)? )?(?:been )?{_CLEARLY}(?:{_ASKING}|checking with)[^,]*"
)
_BRANCH = r"(?:main|master|develop|dev|trunk|(?:staging|production|release)(?= branch)|§[wp]\d+)"
BRANCHES = rf"(?:the |origin[/ ])?({_BRANCH}(?:{JOIN}{_BRANCH})*)(?: branch(?:es)?)?"
_SHIPPED = r"(?:any |the )?(?:production|prod|library|lib|application|app|non-test|shipped|runtime) (?:code|paths?|files)(?: paths)?"
_EXCEPT = r"(?:except|other than|apart from|excluding|besides|but|unless)(?: for| it's| it is| you're| you are)?"
_PLACE = r"(?:in|inside|under|within|from|for|to|into)(?: of)?"


def _inside(limits: Limits, phrase: str, lexicon: Lexicon) -> None:
    if not (found := areas.named(phrase, lexicon)):
        raise UnfitError(CONDITIONAL)
    limits.inside = areas.within(limits.inside, found)


def _outside(limits: Limits, phrase: str, lexicon: Lexicon) -> None:
    terms = lexicon.terms(phrase)
    if terms and all(term.kind in (COMMAND, FLAG, CODE) for term in terms):
        limits.allowed += terms
    elif found := areas.named(phrase, lexicon):
        limits.outside += found
    else:
        raise UnfitError(CONDITIONAL)


def _branches(limits: Limits, phrase: str, lexicon: Lexicon) -> None:
    limits.branches += [term.text.removeprefix("origin/") for term in lexicon.terms(phrase)]
    limits.branches += [word for word in re.findall(r"(?<![§\w])[a-z]+", phrase) if word not in ("or", "and", "nor")]


def _terms(name: str) -> Callable[[Limits, str, Lexicon], None]:
    return lambda limits, phrase, lexicon: getattr(limits, name).extend(lexicon.terms(phrase))


def _set(name: str) -> Callable[[Limits, str, Lexicon], None]:
    return lambda limits, phrase, lexicon: setattr(limits, name, True)


_COMMANDS = rf"(§[cpw]\d+(?:{JOIN}§[cpw]\d+)*)"
_FLAGS = rf"(?:the |an? |an explicit )?(§[fk]\d+(?:{JOIN}§[fk]\d+)*)(?: (?:flags?|options?|set|enabled|argument|parameter|attribute|clause))?"
_PHRASES: list[tuple[str, Callable[[Limits, str, Lexicon], None] | None]] = [
    (CONSENT + "|unprompted|unasked", _set("unless_asked")),
    (r"(?:without|with no) (?:any )?(?:arguments|args)|on its own|by itself|alone", _set("bare")),
    (rf"(?:without|before|until|unless) (?:first |you(?:'ve| have)? )?(?:running|run|ran|doing|having run) {_COMMANDS}", _terms("after")),
    (rf"without (?:passing |specifying |using |adding |setting )?{_FLAGS}", _terms("lacking")),
    (rf"(?:without|before|until|unless) (?:an? )?(?:\w+ ){{0,3}}?(§c\d+(?:{JOIN}§c\d+)*)"
     r"(?: (?:pass(?:es|ing)?|succeeds?|(?:is|are) (?:green|clean)|ha(?:s|ve) (?:passed|been run|run)))?", _terms("after")),
    (rf"(?:if|when|while) {_COMMANDS} (?:fails|is failing|is red)", _terms("after")),
    (rf"(?:with|using) {_FLAGS}", _terms("having")),
    (rf"{_EXCEPT} with {_FLAGS}", _terms("allowed")),
    (rf"(?:in favou?r of|(?:and |just )?use) ({TERMS})", _terms("allowed")),
    (rf"(?:{_EXCEPT}(?: {_PLACE})?|outside(?: of)?) ({AREAS})", _outside),
    (rf"{_PLACE} {_SHIPPED}|in production(?= ?$|,)", lambda limits, *_: limits.outside.append(areas.TESTS)),
    (_EMPHASIS, None),
    (_PURPOSE, None),
    (rf"(?:(?:while|when) on|on|onto) {BRANCHES}", _branches),
    (rf"(?:{_PLACE}|when (?:working (?:in|on|with)|editing|writing)) ({AREAS})", _inside),
    (_REASON, None),
]  # fmt: skip
_GRAMMAR = [(re.compile(rf"[ ,]*(?:{pattern})(?![\w'-])"), apply) for pattern, apply in _PHRASES]

_PERMITS = re.compile(
    r"\b(?:(?:is|are|'s|'re) (?:\w+ ){0,2}(?:fine|ok|okay|allowed|permitted|acceptable|exempt|safe|welcome|editable)"
    r"|may|can (?:still )?(?:use|be|edit|run|call)|feel free|exceptions?|except|(?:does not|doesn't) apply"
    r"|allowed|only (?:when|if))\b|\b(?:ok|fine)$"
)
_ABOUT_THE_RULE = re.compile(
    r"(?:the )?(?:only |one |sole )?except|(?:it|this|that|they)\b|.* (?:it|them|this)\b|only "
)
_DENIES = re.compile(r"\b(?:no|not|never|without) (?:\w+ )?(?:except|allowed|permitted|ok|fine|safe|accept)|may not")
_OFFERS = re.compile(r"(?:always |instead,? |just )?(?:use|run|prefer|call|import|go through)\b|.*\binstead$")
_AREA = re.compile(rf"(?<![\w§]){AREAS}(?!\w| (?:files? )?(?:that|which|with|whose)\b)")


def read(words: str, limits: Limits, lexicon: Lexicon) -> Limits:
    """The limits so far, with what these words add."""
    limits, at = limits.copy(), 0
    words = words.rstrip(" ,")
    while at < len(words):
        found, apply = next(((m, apply) for rx, apply in _GRAMMAR if (m := rx.match(words, at))), (None, None))
        if not found:
            raise UnfitError(CONDITIONAL)
        if apply:
            apply(limits, found[found.lastindex or 0], lexicon)
        at = found.end()
    return limits


def permits(clause: str) -> bool:
    return bool(_PERMITS.search(clause)) and not _DENIES.search(clause)


def allow(clause: str, limits: Limits, lexicon: Lexicon) -> None:
    """Take in a clause near a directive, which may offer another way or make an exception."""
    terms = lexicon.terms(clause)
    if not permits(clause):
        if _OFFERS.match(clause):
            limits.allowed += terms
        return
    limits.allowed += [term for term in terms if term.kind != PATH]
    places = [
        area for phrase in _AREA.findall(re.sub(r"§[^p]\d+", "_", clause)) for area in areas.named(phrase, lexicon)
    ]
    limits.outside += [area for area in places if not area.is_file_type or "`" in area.name]
    if re.search(rf"(?:if|when|with|after) .*\b{_ASKING}", clause):
        limits.unless_asked = True
    elif not places and (
        (_ABOUT_THE_RULE.match(clause) and not terms)
        or (re.search(rf"{TERM}.* (?:if|when) ", clause) and _ABOUT_THE_RULE.match(clause))
    ):
        raise UnfitError("It has an exception that a check cannot tell apart.")
