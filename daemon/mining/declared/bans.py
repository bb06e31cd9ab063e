"""The grammar of `never VERB OBJECT LIMITS`."""

import re
from dataclasses import replace

from daemon.mining.declared import areas, commands, drafts, files, lazy, limits, orders, purposes, snippets, tools
from daemon.mining.declared.drafts import NOTHING_NAMED, UNCLEAR, Draft, Limits, UnfitError
from daemon.mining.declared.terms import CODE, COMMAND, FLAG, JOIN, PATH, QUOTE, TERM, TERMS, WORD, Lexicon, Term

_VERBS = {
    "run": "run|execute|invoke|start|launch|do|issue|type|re-?run",
    "use": (
        "use|pass|add|write|leave|introduce|put|include|contain|throw|raise|rely on(?!.* alone| §c)|reach for|set"
        "|have|ship|declare|hard-?code|assign to|resort to|fall back (?:on|to)|enable|bring (?:in|back)|reintroduce"
    ),
    "call": "call|access|reference|catch",
    "import": "import(?: anything)?(?: directly)?(?: from)?|depend on|require",
    "edit": "edit|hand-edit|hand edit|modify|change|touch|alter|update|overwrite|write (?:to|into)|patch|reformat"
    "|(?:make )?(?:any |manual |direct |hand )*(?:changes|edits|modifications) (?:to|in|of|inside|under)|create",
    "commit": "commit|check in|stage|git add|push",
    "read": "read|open|print|cat|display|view",
    "delete": "delete|remove",
    "install": "install",
}
_VERB = rf"(?:write (?:in)?to|{'|'.join(_VERBS.values())})"
_VERB_LIST = lazy.compile(rf"({_VERB}(?:{JOIN}(?:otherwise )?(?:{_VERB}|rename|move))*) ")
_BEFORE = (
    r"(?:(?:the|an?|any|your|our|new|raw|direct|bare|plain|naked|global|native|built-?in|generated"
    r"|auto-generated|vendored"
    r"|system-wide|globally installed|hard-?coded|blanket|stock|regular|deprecated|legacy|old|stray|leftover"
    r"|debug|local|system|typescript|python's|inline|explicit|full|default"
    r"|standard) )*"
    r"(?:(?:anything|everything|(?:golden )?files?|code|tests|(?:[a-z ]+ or )?contents?) (?:in|under|inside|within|of"
    r"|matching|from|ending (?:in|with)|named) (?:the )?(?:repo's |project's )?)?"
)
_AFTER = (
    r"(?: (?:commands?|flags?|options?|files?|folders?|director(?:y|ies)|dirs?|calls?|statements?|types?|keywords?"
    r"|functions?|methods?|macros?|packages?|modules?|librar(?:y|ies)|comments?|directives?|blocks?|class(?:es)?|tags?"
    r"|elements?|scripts?|annotations?|operators?|imports?|casts?|assertions?|clauses?|attributes?|loops?|crates?"
    r"|declarations?|hooks?|props?|targets?|tasks?|queries|binary|syntax|units?|tooling)\b)?"
)
_ITEM = rf"{_BEFORE}{TERM}{_AFTER}(?: like {TERMS})?"
_OBJECT = lazy.compile(rf"({_ITEM}(?:{JOIN}(?:no |never )?{_ITEM})*)(?: inline)?")
# "`package.json` scripts" is not the whole file.
_PART = lazy.compile(r"(§p\d+) (?!files\b|folders|dirs|directories)([a-z]+s|block|function|class)\b")
_PLAIN = r"(?!(?:in|on|for|to|with|without|when|if|unless|from|that|of|existing|applied|merged|other)\b)[a-z/-]+"
_INSTANCES = lazy.compile(
    rf"(?:{_PLAIN},? ){{1,4}}(?:like|such as|e\.g\.?,?) ({TERMS}(?:{JOIN}(?:{_PLAIN} ){{1,3}}like {TERMS})*)"
)
_GENERATED = lazy.compile(
    rf"(?:the |any )?(?:auto-)?(?:generated|vendored|compiled|built) (?:\w+ ){{1,2}}(?:in|under|at) ({TERMS})"
)
_NAMED_FILES = lazy.compile(r"(?:the |any )?(?:lock ?files?|changelog|readme)\b")
_HOOKS = r"(?:the |any )?(?:git |pre-commit |pre-push |commit )*hooks?"
_SPOKEN = {
    r"(?:use |do )?(?:a )?force[- ]?push(?:es)?": "git push --force",
    r"amend(?: (?:a |any |existing |previous )?commits?)?": "git commit --amend",
    rf"(?:skip|bypass|disable|circumvent) {_HOOKS}(?: (?:with|using|via|like) {TERMS})?": "--no-verify",
    r"(?:do a )?hard[- ]resets?": "git reset --hard",
    (
        r"(?:(?:make|create) )?(?:any |direct |git |a )*commits?"
        r"(?: (?:any |your )?(?:changes|code|anything|work))?"
    ): "git commit",
    (
        r"(?:direct )?push(?:es)?(?: (?:any |your )?(?:changes|code|anything|commits))?"
        r"(?: to (?:the )?(?:remote|origin|github)(?: repo\w*)?(?!/))?"
    ): "git push",
    r"merge (?:a |any |the |your own |your )?(?:prs?|pull requests?)": "gh pr merge",
    r"(?:open|create) (?:a |any )?(?:prs?|pull requests?)": "gh pr create",
    r"(?:prs?|pull requests?)(?= without| until| before)": "gh pr create",
    r"merge(?= without| until| before)": "gh pr merge",
    r"(?:create|make) (?:any |new )?(?:git )?tags": "git tag <name>",
    r"rebase": "git rebase",
    r"stash(?: changes)?": "git stash",
    r"install (?:\w+ )?globally": "npm install -g",
}
_SPOKEN_ACTS = [(lazy.compile(rf"(?:{JOIN})?(?:{words})(?![\w-])"), command) for words, command in _SPOKEN.items()]
_SCRIPT_NAME = lazy.compile(r"(?:build|test|dev|db|deploy|lint|start|release|migrate|format)(?::[\w-]+)+")
# So particular a command has no other use than the shortcut that the sentence names.
_SHORTCUT = lazy.compile(
    r"^ (?:just )?to (?:fix|paper over|resolve|make|get|force|solve|clean|undo|speed|save|unblock|recover"
    r"|clear|cover)\b"
    r"(?!.*\b(?:if|when|unless|except|in|on)\b)[^,]*"
)
_TYPED_VERB = lazy.compile(r"§c\d+(?= (?:or (?:otherwise )?[a-z]+ )?(?:the |any )?§p)")
_MODE = lazy.compile(r" in \w+ mode like (§c\d+)")
_PIPE = lazy.compile(
    rf"pipe (?:the output of )?§c\d+(?: output)? (?:straight |directly )?(?:(?:in)?to|through) (?:{TERMS}|bash|a shell)"
)
_IDIOMS = {
    r"default exports?": "export default",
    r"(?:typescript )?enums?": "enum",
    r"(?:wildcard|star) imports$": "import *",
}
_TO_BRANCH = lazy.compile(rf"^((?: directly| straight)?) (?:to|into|against|in)(?= {limits.BRANCHES})")
_MEANS = lazy.compile(
    r"((?!skip|forget|hesitate|worry|assume|confuse|mix|combine|replace|mess|bother|interfere|start with)[a-z-]+"
    rf"(?: [a-z-]+){{0,3}}) (?:with|using|via|through|by running) (?:the |an? )?(§[cf]\d+(?:{JOIN}§[cf]\d+)*){_AFTER}"
)
_ANYTHING = tools.words("""
    the a any your new all anything things files code changes packages dependencies deps tests processes server project
    app manually directly suite test own my containers it
""")
# After an order these only stress it. After a ban they say when or where the thing is unwelcome.
_ONLY_THEN = lazy.compile(
    r"^ (?:first|(?:every|each) time|at the end|afterwards|beforehand|on your changes)\b"
    r"| (?:in|from|to|into) \w+ \w+ root\b"
)
_FLAG_FOR = lazy.compile(rf" (?:with|to|on|for|in|when (?:running|using|calling)) (§c\d+(?:{JOIN}§c\d+)*)")


def read(clause: str, given: Limits, lexicon: Lexicon) -> list[Draft]:
    words = clause.removeprefix("never ")
    if (typed := _TYPED_VERB.match(words)) and (name := lexicon.terms(typed[0])[0].text) in ("git add", "cat", "rm"):
        words = name.replace("rm", "delete") + words[typed.end() :]
    verbs = _VERB_LIST.match(words)
    rest = words[verbs.end() :] if verbs else words
    acts = [act for act, rx in _VERBS.items() if verbs and any(re.fullmatch(rx, v) for v in re.split(JOIN, verbs[1]))]
    acts = ["add"] if verbs and verbs[1] == "add" and re.match(r"§p\d+ files$", rest) else acts
    acts = acts or (["edit"] if verbs else ["use"])
    if piped := _PIPE.match(words):
        source, *targets = lexicon.terms(piped[0])
        bounds = limits.read(words[piped.end() :], given, lexicon)
        return [commands.ban_pipe(source.text, target.text, bounds) for target in targets or [Term(COMMAND, "sh")]]
    if idiom := next((found for rx in _IDIOMS if (found := re.match(rx, rest))), None):
        rest = lexicon.mark(_IDIOMS[idiom.re.pattern], CODE) + rest[idiom.end() :]
    if means := _means(words, lexicon):
        return _build(["use"], lexicon.terms(means[2]), words[means.end() :], _for(means[1], given), lexicon)
    if spoken := _spoken(words, lexicon):
        if re.search(r"\bdirect|straight", words) and not re.search(r" (?:to|into|on|onto|against) ", words):
            spoken = spoken[0], f" on {_protected(given)}{spoken[1]}"
        return _build(["run"], *spoken, given, lexicon)
    if found := _OBJECT.match(rest) or _GENERATED.match(rest) or _INSTANCES.match(rest):
        if (
            not verbs
            and not _OBJECT.match(rest)
            and re.match(r"(?:skip|forget|ignore|omit|hesitate|worry|assume|break|miss)", rest)
        ):
            raise UnfitError(NOTHING_NAMED)
        if (
            "edit" in acts
            and (part := _PART.search(found[1]))
            and re.search(r"^[^*]+\.\w+$", lexicon.terms(part[1])[0].text)
        ):
            raise drafts.not_understood(part[2])
        given = given.copy()
        given.bare |= bool(re.search(r"\b(?:bare|plain|naked|full) ", found[1]))
        return _build(acts, lexicon.terms(found[1]), rest[found.end() :], given, lexicon)
    if acts == ["edit"] and (found := _NAMED_FILES.match(rest)):
        return [files.protect(areas.named(found[0], lexicon), limits.read(rest[found.end() :], given, lexicon))]
    raise UnfitError(UNCLEAR if re.search(TERM, words) else NOTHING_NAMED)


def _protected(given: Limits) -> str:
    """The branch that "no direct commits" is about."""
    if not given.about_branch:
        raise UnfitError("It does not say which branch it is about.")
    return given.about_branch


def _means(words: str, lexicon: Lexicon) -> re.Match[str] | None:
    """ "Never delete branches with X" bans X, if that is all that X does. "Never edit JSON with `sed`" does not."""
    if not (found := _MEANS.match(words)):
        return None
    named = " ".join(term.text.lower() for term in lexicon.terms(found[2]))
    verb, *rest = found[1].split()
    is_its_job = all(word in _ANYTHING or word.rstrip("es")[:6] in named for word in rest)
    does_more = any(term.text in tools.MANY_USES for term in lexicon.terms(found[2]))
    return (
        found if is_its_job and not does_more and (rest or verb not in ("commit", "push", "rebase", "merge")) else None
    )


def _for(purpose: str, given: Limits) -> Limits:
    return replace(given, purpose=purpose)


def _spoken(words: str, lexicon: Lexicon) -> tuple[list[Term], str] | None:
    """Commands said in words: "commit or push", "force-push"."""
    terms, at = [], 0
    while act := next(((found, text) for rx, text in _SPOKEN_ACTS if (found := rx.match(words, at))), None):
        terms += lexicon.terms(lexicon.mark(act[1]))
        at = act[0].end()
    rest = re.sub(rf"^ like {TERMS}", "", words[at:])
    has_object = _OBJECT.match(rest[1:]) or _INSTANCES.match(rest[1:]) or _GENERATED.match(rest[1:])
    return (terms, rest) if terms and not has_object else None


def _build(acts: list[str], terms: list[Term], tail: str, given: Limits, lexicon: Lexicon) -> list[Draft]:
    if terms[0].text.startswith(("git push", "git commit")):
        tail = _TO_BRANCH.sub(r"\1 on", tail)
    if terms[0].kind == FLAG and (owner := _FLAG_FOR.match(tail)):
        given, tail = given.copy(), tail[owner.end() :]
        given.having, terms = terms, lexicon.terms(owner[1])
    if (mode := _MODE.match(tail)) and terms[0].kind == COMMAND:
        terms, tail = lexicon.terms(mode[1]), tail[mode.end() :]
    if all(term.kind == FLAG or re.search(r" -| \d", term.text) for term in terms):
        tail = _SHORTCUT.sub("", tail)
    if only_then := _ONLY_THEN.search(tail.partition(",")[0]):
        raise drafts.not_understood(only_then[0])
    bounds = limits.read(tail, given, lexicon)
    if bounds.after:
        return orders.gated_by(terms, bounds)
    if bounds.branches and len(terms) > 1:  # a push goes to a branch, and the rest happen on one
        return [_draft("command", [term], bounds.copy()) for term in terms if term.kind == COMMAND]
    by_role: dict[str, list[Term]] = {}
    for act in acts:
        for term in terms:
            by_role.setdefault(_role(act, term, bounds), []).append(term)
    if not by_role.keys() - {""}:
        raise UnfitError(NOTHING_NAMED)
    return [_draft(role, list(dict.fromkeys(named)), bounds.copy()) for role, named in by_role.items() if role]


def _role(act: str, term: Term, bounds: Limits) -> str:
    """What kind of rule a verb makes of a term: to run `x.sh` is a command, and to edit it a path."""
    if term.kind == QUOTE:
        return ""
    if act in ("edit", "commit", "read", "delete"):
        is_folder = term.kind == WORD and term.text in ("dist", "build", "vendor", "target", "generated", "out", "gen")
        if term.kind == PATH or is_folder:
            return act
        if act == "edit" and term.kind == COMMAND and " " in term.text:
            return "command"
        is_code = term.kind == CODE or (term.kind == WORD and term.text in snippets.DEBUGGERS)
        return "code" if is_code and (act == "commit" or (act == "read" and "." in term.text)) else ""
    if act in ("import", "install"):
        return "" if act == "install" else "import"
    in_files = any(not area.example.endswith("/") or "`" not in area.name for area in bounds.inside)
    if term.kind in (COMMAND, FLAG):
        return "code" if in_files and act != "run" else "command"
    if term.kind == WORD and _SCRIPT_NAME.fullmatch(term.text):
        return "script"
    replaces_a_command = term.kind == WORD and any(other.kind == COMMAND for other in bounds.allowed[:1])
    if act == "call" and term.kind == PATH and term.text.startswith(".env"):
        return "read"
    if act == "run" or replaces_a_command or re.fullmatch(r"[\w./-]+\.sh|[A-Z_]+=\w+", term.text):
        return "command" if re.fullmatch(r"[\w./][^()]*", term.text) else "code"
    if term.kind == PATH and act == "add":
        return "edit"
    if term.kind == PATH:
        return "code" if re.fullmatch(r"[a-z]\w*(?:/[\w-]+)+|github\.com/.*|\w+\.env", term.text) else ""
    return "code"


def _draft(role: str, terms: list[Term], bounds: Limits) -> Draft:
    if role == "command":
        return commands.ban(_pushed_to(purposes.commands(_each_subcommand(terms), bounds.purpose), bounds), bounds)
    purposes.check(role, terms, bounds.purpose)
    if role == "script":
        runs = [Term(COMMAND, f"{runner} run {term.text}") for term in terms for runner in tools.PACKAGE_MANAGERS]
        shown = drafts.code(terms)
        return commands.ban(runs, bounds)._replace(title=drafts.title(f"Do not run {shown}"), did=f"ran {shown}")
    if role in ("code", "import"):
        return snippets.ban(terms, bounds, imported=role == "import")
    targets = [areas.of_path(term.text) for term in terms]
    return files.protect(targets, bounds) if role == "edit" else files.keep_from(role, targets, bounds)


def _each_subcommand(terms: list[Term]) -> list[Term]:
    """`npm install/uninstall` is two commands."""
    found = []
    for term in terms:
        start, _, last = term.text.rpartition(" ")
        is_choice = start and tools.SUBCOMMANDS.issuperset(last.split("/"))
        found += [Term(term.kind, f"{start} {name}") for name in last.split("/")] if is_choice else [term]
    return found


def _pushed_to(terms: list[Term], bounds: Limits) -> list[Term]:
    """`git push origin main` is one way of many to push there."""
    if len(terms) == 1 and (found := re.fullmatch(r"(git push(?: -\S+)*) origin (main|master)", terms[0].text)):
        bounds.branches.append(found[2])
        return [Term(COMMAND, found[1])]
    return terms
