"""The words around a directive that limit it. Every one must be understood, or the directive is not compiled."""

import re
from collections.abc import Callable

from daemon.mining.declared import areas
from daemon.mining.declared.areas import AREAS
from daemon.mining.declared.drafts import CONDITIONAL, Limits, UnfitError, not_understood
from daemon.mining.declared.terms import CODE, COMMAND, FLAG, JOIN, TERMS, Lexicon

ASKING = (
    r"(?:ask|request|instruct|told|tell|sa(?:y|id)|approv|confirm|permi|authori[sz]|consent|sign-off|go-ahead|ok\b)"
)
_BRANCH = r"(?:main|master|develop|dev|trunk|(?:staging|production|release)(?= branch)|§[wp]\d+)"
BRANCHES = rf"(?:the |origin[/ ])?({_BRANCH}(?:{JOIN}{_BRANCH})*)(?: branch(?:es)?)?"

_PROJECT = (
    r"(?:this|the|our|my) (?:repo(?:sitory)?|project|code ?base|monorepo|workspace|app"
    r"|checkout|tree|environment)"
)
_EMPHASIS = (
    r"directly|ever(?: again)?|manually|by hand|here|at all(?: times| costs)?|anywhere(?! else)|any ?more|yourself"
    r"|please|always|first|instead|either|too|as well|period|full stop|no exceptions?|at any time|every time|each time"
    r"|(?:under|in) any circumstances?|for any(?:thing| reason)|for everything|no matter what|straight|locally|ok|okay"
    rf"|(?:in|for|on|from|to|into|across|throughout) {_PROJECT}(?: root)?|from now on|going forward|thanks|or similar"
    r"|by (?:an? |the )?(?:ai |coding )?(?:agents?|assistants?|claude|you)|for (?:manual|hand|direct) "
    r"(?:edits|editing|changes)"
    r"|for (?:agents|you|claude)|whatsoever|again|in any form|by any means|in general|at the end|afterwards"
    r"|beforehand|behind|(?:lying )?around$|on (?:your changes|tasks)"
    r"|(?:in|to|from) (?:the |any |your |our |new |committed |source |checked-in )*(?:code|commits?|source"
    r"|files|queries)"
    r"|(?:to|into|in) (?:git|version control|source control)|(?:and|or) (?:any )?(?:other|similar) \w+(?: managers?)?$"
    r"|(?:from|in|on) (?:the |an? |your |this )?(?:agent |claude |local )?(?:shell|terminal|session|command line"
    r"|machine|laptop|host(?: machine)?|sandbox)"
)
_JOB = (
    r"(?:all |any |python |js )*(?:logging|logs|debugging|debug (?:output|logging)|output|formatting|linting|python"
    r"|search(?:ing|es)?(?: code| files)?|(?:package|dependency) (?:management|operations)|installs?|type checking"
    r"|(?:installing |managing )?(?:dependencies|packages|deps)|(?:http|api|network)(?: requests| calls)?|errors"
    r"|dates?(?: handling)?|(?:file )?paths|path (?:handling|manipulation)|error handling|staging|builds|building"
    r"|(?:file |code |text )search(?:es)?|timestamps|assertions|diagnostics)"
)
# These say what the thing is for anyway, so they do not narrow it.
_PURPOSE = (
    rf"for {_JOB}(?:{JOIN}{_JOB})*|to (?:skip|bypass|silence|suppress|get (?:around|past)|work around|hide) [^,]*"
    r"|to (?:install|manage|add|stage|run|format|lint|search|log|build|discard|move|rename|delete|remove|debug)"
    r"(?: (?:the|new|python|your|packages|dependencies|deps|files|changes|tests|code|scripts|project|anything|things))*"
    r"|as (?:the|your|a|our) (?:package manager|formatter|linter|test runner|type|workaround|shortcut)"
    r"|when (?:committing|pushing|staging(?: files| changes)?|(?:writing|editing|generating) code|searching"
    r"|(?:installing|adding) (?:packages|dependencies)|running (?:the )?tests)"
)
# After a comma, a clause with a subject of its own and no word that could limit anything is a remark.
_REMARK = (
    r"(?<=, )(?!(?:in|on|at|for|from|with|without|outside|inside|under|within|during|before|after|until|while|where|to"
    r"|and|or|as|once|most|some|\w+ing|\w+ly)\b)"
    r"(?!.*\b(?:if|when|unless|except|only|but|save|apart|aside|provided|fine|ok|allowed|yours|at least)\b)"
    r"[a-z']+(?: \S+){2,}"
)
_REASON = (
    r"(?:because|since|as (?:it|they|this|that|we|the)|so|otherwise|or (?:else|you|it|the|ci)|even|not even|due to"
    r"|to (?:avoid|prevent|keep|ensure|preserve|catch)|including|(?<=, )which"
    r"|for (?:security|safety|consistency|performance|speed|readability)"
    r"|(?:it|they|(?<=, )(?:this|that|the \w+)|we|ci)(?:'s|'re|'ll| is| are| will| can| \w+s))\b(?!.*\b"
    r"(?:unless|except)\b).*"
)
# The rest of a list, in words. Leaving it out narrows the rule, so long as nothing in it could limit the whole list.
_OTHER_ITEMS = (
    r"(?:or|nor) (?:any(?:thing)? (?:else|other|similar|variation|variant)|the like|similar|equivalents?)\b"
    r"(?!.*\b(?:if|when|unless|except|in|on|without|outside|while)\b).*"
    r"|(?:(?<=, )|(?:or|nor) )(?!.*\b(?:if|when|unless|except|in|on|at|for|to|with|without|outside|inside"
    r"|while|where|that"
    r"|most|only|but|until|before|after|during|from|of|\w+ly)\b)(?:[a-z-]+ ){0,2}[a-z-]+(?:(?:,? or|,? and|,)(?:"
    r" (?!(?:or|and)\b)[a-z-]+){1,3})+$"
)
_PERSON = r"(?:the |a |an )?(?:user|human|maintainer|developer|owner|operator|i|me|we|you|someone)"
_CLEARLY = r"(?:(?:explicit|specific|direct|express|clear|prior|first|written|manual|human|user|\w+ly),? )*"
_CONSENT = (
    rf"(?:unless|until|except (?:when|if)|without|before) (?:being |getting |an? |my |it's |it is )?{_CLEARLY}"
    rf"(?:{_PERSON}(?:'s|'re|'ve| are| is| has| have)? )?(?:been )?{_CLEARLY}(?:{ASKING}|checking with|directed)[^,]*"
    r"|unprompted|unasked|automatically|on your own(?: initiative)?"
)
_SHIPPED = (
    r"(?:any |the )?(?:production|prod|library|lib|application|app|non-test|shipped|runtime) (?:code|paths?|files)"
)
_EXCEPT = r"(?:except|other than|apart from|excluding|besides|but|unless)(?: for| it's| it is| you're| you are)?"
_PLACE = r"(?:in|inside|under|within|from|for|to|into)(?: of)?"
_COMMANDS = rf"(§[cpw]\d+(?:{JOIN}§[cpw]\d+)*)"
_PASSES = (
    r"(?: (?:pass(?:es|ing)?|succeeds?|(?:is|are) (?:green|clean)|ha(?:s|ve) (?:both |all )?(?:passed"
    r"|succeeded|been run|run)|run))?"
)
_UNTIL = r"(?:without|before|until|unless)"
EXTRAS = (
    rf"(?:the |an? |an explicit )?(?P<extra>§[fkw]\d+(?:{JOIN}§[fkw]\d+)*)"
    r"(?: (?:flags?|options?|set|enabled|argument|parameter|attribute|clause|prop|comment))?"
)

_Apply = Callable[[Limits, str, Lexicon], None]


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


def _elsewhere(limits: Limits, phrase: str, lexicon: Lexicon) -> None:
    """Anywhere but the place that the text has just named."""
    if not limits.mentioned:
        raise UnfitError(CONDITIONAL)
    limits.outside += limits.mentioned


def _shipped(limits: Limits, phrase: str, lexicon: Lexicon) -> None:
    limits.outside += [areas.TESTS] + [areas.NOT_SHIPPED] * ("non-test" not in phrase)
    limits.outside += [areas.PROGRAMS] * ("lib" in phrase)


def _branches(limits: Limits, phrase: str, lexicon: Lexicon) -> None:
    limits.branches += [term.text.removeprefix("origin/") for term in lexicon.terms(phrase)]
    limits.branches += [word for word in re.findall(r"(?<![§\w])[a-z]+", phrase) if word not in ("or", "and", "nor")]


def _terms(name: str) -> _Apply:
    return lambda limits, phrase, lexicon: getattr(limits, name).extend(lexicon.terms(phrase))


def _set(name: str, value: object) -> _Apply:
    return lambda limits, phrase, lexicon: setattr(limits, name, value)


_PHRASES: list[tuple[str, _Apply | None]] = [
    (_CONSENT, _set("unless_asked", True)),
    (
        r"(?:without|with no) (?:any )?(?:arguments|args)|on its own|by itself"
        r"|without (?:naming |specifying |giving )?an? (?:package|gem|crate|path|file|target|test)(?: name| argument)?",
        _set("bare", True),
    ),
    (
        (
            rf"{_UNTIL} (?:first |you(?:'ve| have)? )?(?:running|run|ran|doing|having run) "
            rf"(?:(?:[a-z]+ ){{1,3}}like )?{_COMMANDS}"
        ),
        _terms("after"),
    ),
    (r"and (?:it|they) pass(?:es)?|successfully", None),
    (rf"without (?:passing |specifying |using |adding |setting )?{EXTRAS}", _terms("lacking")),
    (rf"{_UNTIL} (?:an? )?(?:\w+ ){{0,3}}?(§c\d+(?:{JOIN}§c\d+)*){_PASSES}", _terms("after")),
    (rf"(?:until|unless) {_COMMANDS}(?= pass| succ| is| are| ha){_PASSES}", _terms("after")),
    (rf"with (?:an? )?(?:failing|red) {_COMMANDS}", _terms("after")),
    (rf"(?:if|when|while) {_COMMANDS} (?:fails|is failing|is red)", _terms("after")),
    (rf"(?:with|using) {EXTRAS}", _terms("having")),
    (rf"{_EXCEPT} with {EXTRAS}", _terms("allowed")),
    (rf"(?:in favou?r of|(?:and |just )?use) ({TERMS})", _terms("allowed")),
    (rf"(?:{_EXCEPT}(?: {_PLACE})?|outside(?: of)?) ({AREAS})", _outside),
    (rf"{_PLACE} {_SHIPPED}(?: paths)?|in production(?=$|,)", _shipped),
    (r"for (?:testing|(?:running |unit )?tests)", _set("likely", [areas.TESTS])),
    (r"(?:on|for|across|over) the (?:whole|entire) (?:repo(?:sitory)?|project|code ?base|suite)", _set("bare", True)),
    (r"(?:anywhere )?else(?:where)?", _elsewhere),
    (_EMPHASIS, None),
    (_PURPOSE, lambda limits, phrase, lexicon: setattr(limits, "purpose", phrase.strip(" ,"))),
    (rf"(?:(?:while|when) on|on|onto) {BRANCHES}", _branches),
    (rf"(?:{_PLACE}|when (?:working (?:in|on|with)|editing|writing)) ({AREAS})", _inside),
    (rf"{_PLACE} (?:[a-z-]+ ){{1,4}}like (§p\d+(?:{JOIN}§p\d+)*)", _inside),
    (_OTHER_ITEMS, None),
    (_REASON, None),
    (_REMARK, None),
]
_GRAMMAR = [(areas.pattern(rf"[ ,]*(?:{pattern})(?![\w'-])"), apply) for pattern, apply in _PHRASES]


def read(words: str, limits: Limits, lexicon: Lexicon) -> Limits:
    """The limits so far, with what these words add."""
    limits, at = limits.copy(), 0
    words = words.rstrip(" ,?")
    while at < len(words):
        found, apply = next(((m, apply) for rx, apply in _GRAMMAR if (m := rx.match(words, at))), (None, None))
        if not found:
            raise not_understood(lexicon.unmask(words[at:]))
        if apply:
            apply(limits, found[found.lastindex or 0], lexicon)
        at = found.end()
    return limits
