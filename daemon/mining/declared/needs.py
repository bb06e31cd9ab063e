"""The grammar of "always X": a flag, a wrapper or a tool for a command, and code that must come with other code."""

import re

from daemon.mining.declared import areas, commands, lazy, limits, snippets, spelling, tools
from daemon.mining.declared.areas import AREAS, LANGUAGES, TESTS
from daemon.mining.declared.drafts import Draft, Limits, UnfitError
from daemon.mining.declared.limits import EXTRAS
from daemon.mining.declared.snippets import Snippet
from daemon.mining.declared.terms import COMMAND, FLAG, JOIN, TERM, Lexicon, Term

EVERY_COMMAND = lazy.compile(
    r"(?:prefix|prepend|wrap|precede|start|run) (?:(?:all|every|each|any|your|the|shell|bash|terminal|cli) )*commands?"
    r" (?:with|in|through|via) (§[cwp]\d+|[a-z]+$)"
)

_HOSTS = (
    rf"(?:every |all |any |each |new )*(?:(?:[a-z]+ ){{1,2}}like )?(?P<host>§[ckw]\d+(?:{JOIN}§[ckw]\d+)*)"
    r"(?: (?:commands?|calls?|invocations?|runs?|statements?|tags?|elements?|requests?|blocks?))?"
)
_MUST = r"(?:must|should|has to|needs to|need to)(?: always)?"
_CARRIES = r"(?:be|have|include|use|pass|set|specify|carry|get|contain|be (?:given|called with|run with|created))"
_GIVE = r"(?:always )?(?:pass|add|use|include|set|specify|give|append)"
_TO = (
    r"(?:to|with|on|for|in|when (?:you )?(?:running|run|using|calling|invoking)"
    r"|(?:whenever|every time) you (?:run|use|call|invoke))"
)
_THROUGH = r"(?:through|via|with|using|under|as|inside)"
_THIS = r"(?P<way>§c\d+)"
_SPOKEN = {
    (
        r"(?:always )?(?:open|create) (?:all |new )?(?:prs|pull requests) (?:as|in) "
        r"(?:a )?drafts?(?: mode)?"
    ): "gh pr create -d",
    r"(?:(?:always )?sign[- ]off (?:on )?(?:all |every |your )*commits?|(?:all |every )?commits? must be signed[- ]off)"
    rf"(?: (?:with|using|like) {TERM})?": "git commit -s",
}
_WHY = lazy.compile(r"^ to [a-z]+\b(?!.*\b(?:if|when|unless|only|except)\b).*")
_ACTS = {
    "create prs": "gh pr create", "open prs": "gh pr create", "commit": "git commit", "pull": "git pull",
    "merge": "git merge",
}  # fmt: skip
_ACT_WITH = lazy.compile(rf"^always ({'|'.join(_ACTS)})(?= with §f)")
_SHEBANG = Snippet(r"\A#!.*sh\b", "#!/bin/bash")
_GO_TEST = Snippet(r"^func Test\w*\(t \*testing\.T\)", "func TestTotal(t *testing.T) {")
_OPENERS = {"php": Snippet(r"\A<\?php", "<?php"), "go": Snippet(r"^package \w+", "package main"), "sh": _SHEBANG}


def read(clause: str, given: Limits, lexicon: Lexicon) -> list[Draft]:
    for words, command in _SPOKEN.items():
        clause = re.sub(f"^{words}", lambda _, text=command: f"always use {lexicon.mark(text)}", clause)  # type: ignore[misc]
    clause = _ACT_WITH.sub(lambda act: f"always run {lexicon.mark(_ACTS[act[1]])}", clause)
    for pattern, build in _GRAMMAR:
        if found := pattern.match(clause):
            rest = clause[found.end() :]
            # Only after "always" is a purpose the reason. Otherwise it says when the flag is of use.
            rest = _WHY.sub("", rest) if build is _together and "always" in clause else rest
            return build(found, limits.read(rest, given, lexicon), lexicon)
    return []


def _together(found: re.Match[str], bounds: Limits, lexicon: Lexicon) -> list[Draft]:
    hosts, extras = lexicon.terms(found["host"]), lexicon.terms(found["extra"])
    if extras[0].text == "--force-with-lease":  # it is for forcing, and not for every push
        return []
    ban = commands.ban if hosts[0].kind == COMMAND or extras[0].kind == FLAG else snippets.ban
    drafts = []
    for group in [extras] if " or " in found["extra"] else [[extra] for extra in extras]:
        bounds = bounds.copy()
        bounds.lacking = group
        drafts.append(ban(hosts, bounds))
    return drafts


def _through(found: re.Match[str], bounds: Limits, lexicon: Lexicon) -> list[Draft]:
    way = lexicon.terms(found["way"])[0].text
    hosts = lexicon.terms(found.groupdict().get("host")) or [Term(COMMAND, "python"), Term(COMMAND, "python3")]
    bounds.allowed.insert(0, Term(COMMAND, way if hosts[0].text in way else f"{way} {hosts[0].text}"))
    return [commands.ban(hosts, bounds)]


def _only_this(found: re.Match[str], bounds: Limits, lexicon: Lexicon) -> list[Draft]:
    """What "always use X" rules out: X without its flag or its wrapper, or a rival package manager."""
    term = lexicon.terms(found["way"])[0]
    *start, last = words = spelling.words_of(term.text)
    inner = spelling.unwrapped(words)
    if inner != words or last == "--force-with-lease":  # the lease is for forcing, and not for every push
        bounds.allowed.insert(0, term)
        return [commands.ban([Term(COMMAND, inner[0] if inner != words else "git push --force")], bounds)]
    if len(start) > 1 and last.startswith("-") and not any(word.startswith("-") for word in start):
        bounds.lacking = [Term(FLAG, last)]
        return [commands.ban([Term(COMMAND, " ".join(start))], bounds)]
    for rivals in (rivals for rivals in tools.RIVALS if term.text in rivals):
        others = [f"{name} {verb}" for name, verbs in rivals.items() if name != term.text for verb in verbs.split()]
        draft = commands.ban([Term(COMMAND, other) for other in others], bounds)
        did = f"installed packages with another tool than `{term.text}`"
        return [draft._replace(title=f"Install packages with {term.text}", did=did)]
    return []


def _everywhere(found: re.Match[str], bounds: Limits, lexicon: Lexicon) -> list[Draft]:
    places, needed = areas.named(found["place"], lexicon), lexicon.terms(found["extra"])[0]
    bounds.only("inside", "outside")
    bounds.inside = areas.within(bounds.inside, areas.named(found["folder"] or "", lexicon))
    if places == [TESTS] and needed.text.startswith("t."):
        bounds.inside = areas.within(bounds.inside, [areas.of_path("*_test.go")])
        bounds.outside = [area for area in bounds.outside if area != TESTS]
        return [snippets.require(_GO_TEST, "test", needed, bounds)]
    ending = "sh" if needed.text.startswith("set -") else places[0].example.rpartition(".")[2] if places else ""
    if len(places) != 1 or ending not in _OPENERS:
        raise UnfitError("An edit shows only part of a file, so a check cannot tell that something is missing.")
    is_any_script = ending == "sh" and "`" not in places[0].name
    bounds.inside = areas.within(bounds.inside, [LANGUAGES["shell"]] if is_any_script else places)
    return [snippets.require(_OPENERS[ending], "script" if ending == "sh" else "file", needed, bounds)]


_EXTRA, _PLACE = rf"(?P<extra>{TERM})", rf"(?P<place>{AREAS})(?: (?:in|under) (?P<folder>§p\d+))?"
_PYTHON = r"(?:all )?python(?: commands| scripts| code)?"
_GRAMMAR = [
    (areas.pattern(pattern), build)
    for pattern, build in (
        (rf"(?:always )?(?:run|use|call|invoke) {_HOSTS} (?:only )?with {EXTRAS}", _together),
        (rf"(?:always )?give {_HOSTS} {EXTRAS}", _together),
        (
            rf"(?:every|each|any) [a-z]+ (?:that (?:does|uses|has|runs)|with) {_HOSTS} {_MUST} {_CARRIES} {EXTRAS}",
            _together,
        ),
        (rf"{_GIVE} {EXTRAS} {_TO} {_HOSTS}", _together),
        (rf"{_HOSTS} (?:{_MUST} {_CARRIES}|(?:always )?(?:needs?|requires?)) {EXTRAS}", _together),
        (rf"(?:always )?(?:run|invoke|call|execute|prefix) {_HOSTS} {_THROUGH} {_THIS}", _through),
        (rf"(?:always )?(?:run|execute|prefix) {_PYTHON} {_THROUGH} {_THIS}", _through),
        (rf"{_PYTHON} {_MUST} (?:be run|run|go) {_THROUGH} {_THIS}", _through),
        (rf"{_HOSTS} {_MUST} (?:run|go|be prefixed) {_THROUGH} {_THIS}", _through),
        (rf"always use {_THIS} to (?:run|execute) {_PYTHON}", _through),
        (rf"(?:always|only) (?:use|run|(?:commit|push|pull|install|test|run tests) with) {_THIS}", _only_this),
        (
            rf"(?:use )?{_THIS} (?:only|exclusively|(?=for (?:all|everything)|as (?:the|your|our) package manager))",
            _only_this,
        ),
        (rf"always (?:use|call|add|include|put) {_EXTRA} (?:in|to|at the (?:top|start) of) {_PLACE}", _everywhere),
        (rf"(?:always )?(?:start|begin) {_PLACE} with {_EXTRA}", _everywhere),
        (rf"{_PLACE} {_MUST} (?:call|use|include|have|contain|declare|(?:start|begin) with) {_EXTRA}", _everywhere),
    )
]
