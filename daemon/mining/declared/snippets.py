"""Rules at the edit: code that is banned, and code that must come with other code."""

import re
from typing import Any, NamedTuple

from daemon.engine import patterns
from daemon.mining.check import Harm
from daemon.mining.declared import areas, drafts, lazy
from daemon.mining.declared.areas import LANGUAGES, PROSE, Area, escape
from daemon.mining.declared.drafts import Case, Draft, Limits, UnfitError
from daemon.mining.declared.terms import CODE, COMMAND, PATH, WORD, Term
from daemon.mining.declared.tools import words


class Snippet(NamedTuple):
    rx: str
    example: str
    languages: tuple[str, ...] = ()


_SCRIPTS = ("typescript", "javascript", "vue")
_NOT_A_MEMBER = r"(?:^|[^\w.])"
_IDIOMS = {
    "any": Snippet(r"(?:[:<|]\s*|\bas |\w, )any(?:\[\])*\s*(?:[,;)=>|{]|$)", "let value: any;", ("typescript", "vue")),
    "var": Snippet(r"(?:^|[\s;(])var\s+[\w{\[]", "var count = 0;", _SCRIPTS),
    "enum": Snippet(r"\benum\s+\w+\s*\{", "enum Colour { Red }"),
    "unsafe": Snippet(r"\bunsafe\s*(?:\{|fn\b|impl\b|\.)", "unsafe { run() }"),
    "goto": Snippet(r"\bgoto\s+\w", "goto done;"),
    "debugger": Snippet(r"^\s*debugger\b", "debugger;"),
    "assert": Snippet(r"^\s*assert[ (]", "assert ready"),
    "puts": Snippet(r"^\s*puts\b", "puts value"),
    "except": Snippet(r"\bexcept\s*:", "except:"),
    "==": Snippet(r"[^=!<>]==[^=]", "if (a == b) {}", _SCRIPTS),
    "!=": Snippet(r"!=[^=]", "if (a != b) {}", _SCRIPTS),
    "!!": Snippet(r"[\w)\]]!!", "val name = user!!.name", ("kotlin",)),
    "import *": Snippet(r"\bimport\s+\*", "from os import *"),
    "export default": Snippet(r"^\s*export\s+default\b", "export default App;"),
    "px": Snippet(r"\dpx\b", "top: 4px;"),
    "timestamp": Snippet(r"(?i:\w\s+timestamp\b\s*(?:[,(;)]|not |null|default|without|$))", "at timestamp,", ("sql",)),
    "latest": Snippet(r":latest\b", "image: app:latest"),
}
_KEYWORDS = words("as class const else float for function int interface let new null type")
_GLOBALS = ("alert", "eval", "exec", "exit", "fetch", "input", "open", "print", "require", "dd", "dump", "breakpoint")
_CALLS = (*_GLOBALS, "unwrap", "expect", "panic", "println", "printf", "sleep", "malloc", "strcpy", "sprintf", "gets")
DEBUGGERS = words("breakpoint byebug dd debugger dump fdescribe fit pdb ipdb print puts")
_IN_COMMENTS = lazy.compile(
    r"^(?:#(?![\[a-z])|//|/\*)|@ts-|eslint-|noqa|nolint|type: ?ignore|TODO|FIXME|XXX|pylint:|rubocop:|-ignore"
)
_PIECES = lazy.compile(r"\(\)$|\((?:\.\.\.|…)\)|\.\.\.|…|(?<=[\w.-])\*|(?<=from )\w+(?= import \*)|\s+|['\"]|.")
_DANGEROUS = lazy.compile(r"(?i)eval|exec\b|innerhtml|pickle|shell=|unsafe|drop |hardreset|secret|password|verify=|md5")


def snippet(term: Term, limits: Limits, imported: bool = False) -> Snippet:
    text = term.text
    if idiom := _IDIOMS.get(text.removesuffix(":")):
        return idiom
    if text in _KEYWORDS:
        raise UnfitError("What it bans is too common a word to look for in code.")
    is_module = term.kind in (PATH, COMMAND) or (term.kind == WORD and text not in _CALLS and ":" not in text)
    is_module = is_module and not _IN_COMMENTS.search(text)
    if (
        (imported and re.fullmatch(r"[\w@./*-]+", text))
        or (is_module and " " not in text)
        or re.fullmatch(r"@[\w-]*/[\w/-]+", text)
    ):
        module = _module(text)
        # One word may as well be a function, or a statement.
        called = rf"|{_NOT_A_MEMBER}{text}\(|^\s*{text}$" if text.isalpha() and not imported else ""
        return module._replace(rx=module.rx + called)
    if len(re.sub(r"\W", "", text)) < 2:
        raise UnfitError("What it bans is too short to look for in code.")
    found = literal(f"{text}()" if text in _CALLS else re.sub(r"(?<=[\[<(])[A-Za-z](?=[\]>)]$)", "...", text))
    others = [other.text for other in limits.allowed if other.text != text]
    if text.endswith("()") and any(other.startswith(text[:-1]) for other in others):
        return Snippet(found.rx + r"\s*\)", text)
    if text.removesuffix("()") in _GLOBALS or any(f".{text.removesuffix('()')}" in other for other in others):
        return Snippet(_NOT_A_MEMBER + found.rx.removeprefix(r"\b"), found.example)
    return found


def literal(text: str) -> Snippet:
    """Code as it is written, with any spacing, either kind of quote, and anything for `...` or a trailing `*`."""
    rx = r"\s*\*".join("".join(map(_piece, _PIECES.findall(part))) for part in re.split(r" \*(?!\w)", text))
    rx = (r"\b" if re.match(r"\w", text, re.ASCII) else "") + rx + (r"\b" if re.search(r"\w$", text, re.ASCII) else "")
    rx = re.sub(r"^(<\w+)>$", r"\1[\\s>/]", rx)
    is_sql = re.match(r"(?:select \*|SELECT|CREATE|DROP|ALTER|DELETE|INSERT|UPDATE|CONCURRENTLY|IF) ?", text)
    return Snippet(f"(?i:{rx})" if is_sql else rx, re.sub(r"(?<=[\w.-])\*|\.\.\.|…", "x", text))


def _piece(piece: str) -> str:
    if piece in ("()", "(...)", "(…)"):
        return r"!?\("
    if piece.isspace():
        return r"\s*"
    if piece in ("'", '"'):
        return "['\"]"
    return (
        ".*" if piece in ("...", "…") else r"[\w.]*\*?" if piece == "*" else r"\S+" if len(piece) > 1 else escape(piece)
    )


def _module(text: str) -> Snippet:
    name = re.sub(r"^(?:\./|src/)|/?\**$", "", text)
    rx = escape(name).replace("/", "(?:/|\\.|::)")
    before = r"(?:[^\s'\"]*[/.:])?" if "/" in text and text[0] != "@" else ""
    quoted = (
        rf"(?:\bfrom |\bimport |\b(?:require|import)\(|\brequire |^\s*(?:\w+ )?)['\"]{before}{rx}"
        r"(?:/[^'\"]*)?['\"](?:[);]|$)"
    )
    bare = rf"^\s*(?:import|from|use|using) {before}{rx}(?:[.:;,]|$| import| as)"
    member = (
        rf"|\bimport (?:\w+, )?\{{[^}}]*\b{rx}\b|^from \S+ import .*\b{rx}\b"
        if name.isidentifier() and not name.islower()
        else ""
    )
    in_go = rf'|^\s*(?:import )?(?:\w+ )?"[\w./-]+/{rx}"$|(?:^|[^\w.]){rx}\.[A-Z]\w+\(' if name.isalpha() else ""
    return Snippet(f"{quoted}|{bare}{member}{in_go}", f'import "{name}"')


def ban(terms: list[Term], limits: Limits, imported: bool = False) -> Draft:
    limits.only("inside", "outside", "lacking", "having", "unless_asked")
    found = [snippet(term, limits, imported) for term in terms]
    if limits.having:
        found = [
            Snippet(f"(?:{one.rx}).*(?:{literal(t.text).rx})", f"{one.example} {t.text}")
            for one in found
            for t in limits.having
        ]
    shown = drafts.code(terms) + (f" with {drafts.code(limits.having)}" if limits.having else "")
    offered = [term for term in limits.allowed if term.kind in (CODE, WORD) and term not in terms]
    rx = "|".join(one.rx for one in found)
    spared = [
        literal(term.text) for term in limits.lacking or offered if limits.lacking or patterns.found(rx, term.text)
    ]
    # The file that holds the replacement is where the banned thing gets wrapped.
    limits.outside += [areas.of_path(t.text) for t in limits.allowed if t.kind == PATH and re.search(r"\.\w+$", t.text)]
    how = (f" without {drafts.code(limits.lacking)}" if limits.lacking else "") + drafts.where(limits)
    verb = "import" if imported else "use"
    titles = [f"Use {term.text}, not {shown}{how}" for term in offered[:1] if not (limits.lacking or imported)]
    titles += f"Do not {verb} {shown}{how}", f"Do not {verb} {shown}", f"Do not {verb} {terms[0].text}"
    neighbours = (
        [f"{found[0].example} {one.example}" for one in spared] if limits.lacking else [t.text for t in offered]
    )
    names = [term.text for term in terms]
    harm: Harm = "risky" if _DANGEROUS.search(shown) else "wasteful"
    body, fires, silent = _at_the_edit(
        found, spared, neighbours, limits, not any(_IN_COMMENTS.search(term.text) for term in (*terms, *limits.lacking))
    )
    body["unless_asked_rx"] = escape(names[0].strip("()")) if limits.unless_asked else None
    return Draft(
        drafts.title(*titles), f"{'imported' if imported else 'wrote'} {shown}{how}", harm, names, body, fires, silent
    )


def require(start: Snippet, name: str, needed: Term, limits: Limits) -> Draft:
    """Added text is a fragment, so only what opens with `start` can be said to lack something."""
    excuses = [literal(term.text) for term in (needed, *limits.allowed) if term.kind != PATH]
    neighbours = [f"{start.example}\n{one.example}" for one in excuses]
    body, fires, silent = _at_the_edit([start], excuses, neighbours, limits, code_only=False)
    title = drafts.title(f"Put {needed.text} in every new {name}", f"Always add {needed.text}")
    return Draft(title, f"added a {name} without `{needed.text}`", "wasteful", [needed.text], body, fires, silent)


def _at_the_edit(
    found: list[Snippet], spared: list[Snippet], neighbours: list[str], limits: Limits, code_only: bool
) -> tuple[dict[str, Any], list[Case], list[Case]]:
    languages = [LANGUAGES[name] for one in found for name in one.languages] if all(o.languages for o in found) else []
    likely = [area for area in limits.likely if area not in limits.outside]
    inside = areas.within(limits.inside or likely, list(dict.fromkeys(languages)))
    in_prose = any(patterns.found(PROSE.rx, area.example) for area in inside)
    outside: list[Area] = [area for area in limits.outside if area not in inside] + [PROSE] * (not in_prose)
    matcher = {
        "event": "edit",
        "content_rx": "|".join(one.rx for one in found),
        "content_not_rx": "|".join(one.rx for one in spared) or None,
        "path_rx": areas.either(inside),
        "path_not_rx": areas.either(outside),
        "code_only": code_only,
    }
    path = areas.file_in(inside[0], "example.ts") if inside else "example.ts"
    silent: list[Case] = [{"edit": path, "added": text} for text in neighbours or ["total = 1"]]
    silent += [{"edit": areas.file_in(area), "added": found[0].example} for area in outside]
    return {"matcher": matcher}, [{"edit": path, "added": one.example} for one in found], silent
