# ruff: noqa: E501
"""The grammar of "always X": a flag, a wrapper or a tool for a command, and code that must come with other code."""

import re

from daemon.mining.declared import areas, commands, limits, snippets, tools
from daemon.mining.declared.areas import AREAS, LANGUAGES, TESTS
from daemon.mining.declared.drafts import Draft, Limits, UnfitError
from daemon.mining.declared.snippets import Snippet
from daemon.mining.declared.terms import COMMAND, FLAG, JOIN, TERM, Lexicon, Term

_EXTRAS = rf"(?:the |an? |an explicit )?(?P<extra>§[fk]\d+(?:{JOIN}§[fk]\d+)*)(?: (?:flags?|options?|argument|parameter|attribute|set|clause))?"
_HOSTS = rf"(?:every |all |any |each |new )*(?P<host>§[ckw]\d+(?:{JOIN}§[ckw]\d+)*)(?: (?:commands?|calls?|invocations?|runs?|statements?|tags?|elements?|requests?))?"
_MUST = r"(?:must|should|has to|needs to|need to)(?: always)?"
_CARRIES = r"(?:be|have|include|use|pass|set|specify|carry|get|contain|be (?:given|called with|run with|created))"
_TOGETHER = [
    re.compile(pattern)
    for pattern in (
        rf"(?:always )?(?:run|use|call|invoke) {_HOSTS} (?:only )?with {_EXTRAS}",
        rf"(?:always )?(?:pass|add|use|include|set|specify|give|append) {_EXTRAS} (?:to|with|on|for|in|when (?:you )?(?:running|run|using|calling|invoking)) {_HOSTS}",
        rf"{_HOSTS} (?:{_MUST} {_CARRIES}|(?:always )?(?:needs?|requires?)) {_EXTRAS}",
    )
]
_THROUGH = re.compile(
    rf"(?:always )?(?:(?:run|invoke|call|execute) {_HOSTS} (?:through|via|with|using|under|as|inside)|prefix (?P<prefixed>{TERM})(?: commands?)? with) (?P<way>§c\d+)"
)
_ALWAYS_THIS = re.compile(
    r"(?:always|only) (?:use|run|(?:commit|push|pull|install|test|run tests) with) (§c\d+)|use (§c\d+) (?:only|exclusively|for (?:all|every)\w*(?: package management| packages| dependencies)?)|(§c\d+) only"
)
_DRAFTS = re.compile(
    r"(?:always )?(?:open|create) (?:all |new )?(?:prs|pull requests) (?:as|in) (?:a )?drafts?(?: mode)?"
)
_EVERYWHERE = [
    re.compile(pattern)
    for pattern in (
        rf"always (?:use|call|add|include|put) (?P<extra>{TERM}) (?:in|to|at the (?:top|start) of) (?P<place>{AREAS})",
        rf"(?:always )?(?:start|begin) (?P<place>{AREAS}) with (?P<extra>{TERM})",
        rf"(?P<place>{AREAS})(?: functions?)? (?:{_MUST} (?:call|use|include|have|contain|declare|(?:start|begin) with)|needs?|starts? with) (?P<extra>{TERM})",
    )
]
_SHEBANG = Snippet(r"\A#!.*sh\b", "#!/bin/bash")
_GO_TEST = Snippet(r"^func Test\w*\(t \*testing\.T\)", "func TestTotal(t *testing.T) {")
_OPENERS = {"php": Snippet(r"\A<\?php", "<?php"), "go": Snippet(r"^package \w+", "package main"), "sh": _SHEBANG}
EVERY_COMMAND = re.compile(
    r"(?:prefix|prepend|wrap|precede|start|run) (?:\w+ ){0,3}commands? (?:with|in|through|via) (§[cwp]\d+|[a-z]+$)"
)


def read(clause: str, given: Limits, lexicon: Lexicon) -> list[Draft] | None:
    """None if it demands nothing that this grammar knows."""
    if EVERY_COMMAND.search(clause):
        raise UnfitError("A check for it would fire on nearly every command.")
    for pattern in _TOGETHER:
        if found := pattern.match(clause):
            return _together(found, limits.read(clause[found.end() :], given, lexicon), lexicon)
    if found := _THROUGH.match(clause):
        bounds, way = limits.read(clause[found.end() :], given, lexicon), lexicon.terms(found["way"])[0].text
        hosts = lexicon.terms(found["host"] or found["prefixed"])
        bounds.allowed.insert(0, Term(COMMAND, way if hosts[0].text in way else f"{way} {hosts[0].text}"))
        return [commands.ban(hosts, bounds)]
    if found := _ALWAYS_THIS.match(clause):
        return _only_this(lexicon.terms(found[0])[0], limits.read(clause[found.end() :], given, lexicon))
    if found := _DRAFTS.match(clause):
        return _only_this(Term(COMMAND, "gh pr create --draft"), limits.read(clause[found.end() :], given, lexicon))
    for pattern in _EVERYWHERE:
        if found := pattern.match(clause):
            return _everywhere(found, limits.read(clause[found.end() :], given, lexicon), lexicon)
    return None


def _together(found: re.Match[str], bounds: Limits, lexicon: Lexicon) -> list[Draft]:
    hosts, extras = lexicon.terms(found["host"]), lexicon.terms(found["extra"])
    ban = commands.ban if hosts[0].kind == COMMAND or extras[0].kind == FLAG else snippets.ban
    drafts = []
    for group in [extras] if " or " in found["extra"] else [[extra] for extra in extras]:
        bounds = bounds.copy()
        bounds.lacking = group
        drafts.append(ban(hosts, bounds))
    return drafts


def _only_this(term: Term, bounds: Limits) -> list[Draft] | None:
    """What "always use X" rules out: X without its flag or its wrapper, or a rival package manager."""
    words = commands.words_of(term.text)
    inner = commands.unwrapped(words)
    if inner != words:
        bounds.allowed.insert(0, term)
        return [commands.ban([Term(COMMAND, inner[0])], bounds)]
    if len(words) > 2 and words[-1].startswith("-") and not any(word.startswith("-") for word in words[:-1]):
        if words[-1] == "--force-with-lease":  # it is for forcing, and not for every push
            bounds.allowed.insert(0, term)
            return [commands.ban([Term(COMMAND, "git push --force")], bounds)]
        bounds.lacking = [Term(FLAG, words[-1])]
        return [commands.ban([Term(COMMAND, " ".join(words[:-1]))], bounds)]
    for rivals in tools.RIVALS:
        if term.text in rivals:
            others = [f"{name} {sub}" for name, subs in rivals.items() if name != term.text for sub in subs.split()]
            draft = commands.ban([Term(COMMAND, other) for other in others], bounds)
            did = f"installed packages with another tool than `{term.text}`"
            return [draft._replace(title=f"Install packages with {term.text}", did=did)]
    return None


def _everywhere(found: re.Match[str], bounds: Limits, lexicon: Lexicon) -> list[Draft]:
    places, needed = areas.named(found["place"], lexicon), lexicon.terms(found["extra"])[0]
    bounds.only("inside", "outside")
    if places == [TESTS] and needed.text.startswith("t."):
        bounds.inside = areas.within(bounds.inside, [areas.of_path("*_test.go")])
        return [snippets.require(_GO_TEST, "test", needed, bounds)]
    ending = "sh" if needed.text.startswith("set -") else places[0].example.rpartition(".")[2] if places else ""
    if len(places) != 1 or ending not in _OPENERS:
        raise UnfitError("An edit shows only part of a file, so a check cannot tell that something is missing from it.")
    bounds.inside = areas.within(
        bounds.inside, [LANGUAGES["shell"]] if "`" not in places[0].name and ending == "sh" else places
    )
    return [snippets.require(_OPENERS[ending], "script" if ending == "sh" else "file", needed, bounds)]
