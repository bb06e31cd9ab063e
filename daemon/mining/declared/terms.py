"""The commands, flags, paths and code that a sentence names.

Each is replaced by a mark such as `§c3`, so that the grammar reads plain lower-case words around them.
"""

import re
from typing import NamedTuple

from daemon.mining.declared import lazy, tools

COMMAND, FLAG, PATH, CODE, WORD, QUOTE = "cfpkwq"
TERM = r"§[a-z]\d+"
JOIN = r"(?: ?, (?:or |and |nor )?| or | and | nor | ?/ ?| and/or | & )"
TERMS = rf"{TERM}(?:{JOIN}{TERM})*"

_EXTENSIONS = (
    "bash|c|cc|cfg|cjs|conf|cpp|cs|csproj|css|csv|dart|db|env|erb|ex|exs|gen|go|gql|gradle|graphql|h|hpp|html|ini|ipynb"
    "|java|js|json|jsonc|jsx|key|kt|kts|lock|lockb|lua|md|mdx|mjs|mod|nix|hcl|pkl|sbt|bzl|cmake|mk|env|ron"
    "|p12|pfx|jks|crt|pbxproj|pem|php|plist|po|prisma|properties|proto"
    "|py|pyc|pyi|rb|resolved|rs|rst|scala|scss|sh|snap|sql|sqlite|sum|svelte|svg|swift|tf|tfstate|tfvars|toml|ts|tsx"
    "|txt|vue|xcodeproj|xml|yaml|yml|zig"
)
_NAMED_FILES = (
    r"node_modules|__pycache__|(?:Make|Docker|Gem|Pod|Just|Proc|Rake|Jenkins|Vagrant|Pip|Brew)file"
    r"|LICENSE|CHANGELOG|README|NOTICE|CODEOWNERS|VERSION"
)
_PATH = lazy.compile(
    rf"[\w.*~/{{][\w.*~/&{{}},<>\[\]@+-]*\.(?:{_EXTENSIONS}|\{{[\w,]+\}})|\*\.\w+|{_NAMED_FILES}"
    r"|[\w.*~<>&-]*/[\w.*/&{},<>\[\]@+-]*|\.[a-z][\w.*-]*|\.DS_Store|[\w-]*\*[\w-]*\.[\w.*]+"
)
_NOT_PATHS = lazy.compile(
    r"(?:process|meta|os|Rails|res|response|console)\.\w+|//.*|\.(?:only|skip|then|unwrap|forEach)"
)
_SHELL_WORDS = lazy.compile(r"(?:\./|bin/|scripts?/)[\w./-]+(?: .*)?|[a-z][\w.-]*(?: [a-z][\w:./-]*)* --?[a-z].*")
_PLAIN_WORDS = lazy.compile(r"[a-z][\w-]*(?: [a-z][\w:./-]*)+")
_KEYWORDS = lazy.compile(
    r"(?:import|from|export|as|use|using|select|set|new|var|let|const|def|except|catch|throw|raise|return|async|await"
    r"|unsafe|pub|extern|for|if|type|delete|drop|assert|class|static|rescue|try|with|impl|dyn|require|go func)\b"
)
_ASSIGNMENTS = lazy.compile(r"(?:[A-Z_][A-Z0-9_]*=\S* +)+")
_SPAN = lazy.compile(r"`([^`]+)`|(?<!\w)\"([^\"`]{2,80})\"(?!\w)|(?<!\w)'([^'`]{2,80})'(?!\w)")
_BARE = lazy.compile(r"§[a-z]\d+|(?:[\w.*/@~=:+!-]|\(\))+", re.ASCII)
_BARE_CODE = lazy.compile(
    r"[\w.:]+\(\)|[A-Za-z_]\w+(?:(?:\.|::)[A-Za-z_]\w+)+|@[a-z][\w-]+|(?:println|dbg|todo|panic|unimplemented)!"
    r"|!important|dotenv|lodash|axios|jquery|eslint-disable|innerHTML|dangerouslySetInnerHTML|localStorage|"
    r"(?i:co-authored-by|signed-off-by)"
)
_PRODUCT = lazy.compile(r"(?i)(?:node|next|vue|nuxt|react|three|express|nest|d3|chart|moment|day)\.js")
_AFTER_USE = lazy.compile(r"(?i)\b(?:run|running|use|not|never|of|over) $")
_IMPORTED = lazy.compile(
    r"(?i)(?<=\bimport )(?!(?:any|every)thing|them|it|this|these|directly|code|types)([a-z][\w-]+)(?=[.,;]?$)"
)


class Term(NamedTuple):
    kind: str
    text: str


def kind_of(text: str) -> str:
    first, *rest = (text[found.end() :] if (found := _ASSIGNMENTS.match(text)) else text).split() or [""]
    if re.match(r"--?[A-Za-z]", text):
        return FLAG
    if not _KEYWORDS.match(text) and first.rpartition("/")[2] in tools.PROGRAMS and (rest or first.count("/") < 1):
        return COMMAND
    if re.fullmatch(r"[\d./]+", text) and text[0].isdigit():
        return CODE
    if re.fullmatch(r"(?:\.|[\w./]*bin)/[\w-]+", text):
        return COMMAND
    if _PATH.fullmatch(text) and not _NOT_PATHS.fullmatch(text):
        return PATH
    if not _KEYWORDS.match(text) and (_SHELL_WORDS.fullmatch(text) or _PLAIN_WORDS.fullmatch(text)):
        return COMMAND
    return WORD if re.fullmatch(r"[a-z][a-z0-9:-]*", text) else CODE


class Lexicon:
    """The terms of one file."""

    def __init__(self) -> None:
        self._terms: list[Term] = []

    def mark(self, text: str, kind: str = "") -> str:
        text = text.strip().removeprefix("$ ")
        self._terms.append(term := Term(kind or kind_of(text), text))
        return f"§{term.kind}{len(self._terms) - 1}"

    def terms(self, masked: str | None) -> list[Term]:
        return [self._terms[int(mark[2:])] for mark in re.findall(TERM, masked or "")]

    def unmask(self, masked: str) -> str:
        return re.sub(TERM, lambda mark: f"`{self.terms(mark[0])[0].text}`", masked)

    def mask(self, text: str) -> str:
        text = _SPAN.sub(self._mark_span, _IMPORTED.sub(r"`\1`", text.replace("§", " ")))
        return " ".join(self._mask_bare(text).lower().split())

    def _mark_span(self, span: re.Match[str]) -> str:
        if not (text := span[span.lastindex or 0]).strip():
            return " "
        is_prose = not span[1] and re.fullmatch(r"[\w,'!?]+(?: [\w,'!?]+)+\.?", text)
        mark = self.mark(text, QUOTE if is_prose and text.split()[0] not in tools.PROGRAMS else "")
        return f"{mark} " if span.string[span.end() : span.end() + 1].isdigit() else mark  # or it joins the number

    def _mask_bare(self, text: str) -> str:
        words = [(found.start(), _without_stop(found[0])) for found in _BARE.finditer(text)]
        parts: list[str] = []
        done = 0
        for at, (start, word) in enumerate(words):
            if start < done or not word:
                continue
            if "/" in word and all(name in tools.PROGRAMS for name in word.lower().split("/")):  # npm/yarn
                mark, end = "/".join(map(self.mark, word.lower().split("/"))), start + len(word)
            elif end := _command_end(text, words, at):
                name, _, rest = text[start:end].partition(" ")
                spelled = [part.lower() if part.lower() in tools.SUBCOMMANDS else part for part in rest.split()]
                mark = self.mark(" ".join([name.lower(), *spelled]), COMMAND)
            elif (not word.isalpha() or _BARE_CODE.fullmatch(word)) and _stands_out(word):
                mark, end = self.mark(word), start + len(word)
            else:
                continue
            parts += text[done:start], mark
            done = end
        return "".join([*parts, text[done:]])


def _without_stop(word: str) -> str:
    return word if word == "." or word.endswith("/...") or _BARE_CODE.fullmatch(word) else word.rstrip(".:!")


def _stands_out(word: str) -> bool:
    """Whether a word without backticks can only be a flag, a path or code."""
    if word[0] == "§" or _PRODUCT.fullmatch(word) or "://" in word:
        return False
    if kind_of(word) == PATH:  # but not "and/or"
        return not re.fullmatch(r"[\w-]*/[\w/-]*\w|/", word) or word.startswith(("src/", "lib/", "app/", "docs/"))
    return bool(re.match(r"--[a-z]|-[A-Za-z]{1,4}$|\./\w", word) or _BARE_CODE.fullmatch(word))


def _command_end(text: str, words: list[tuple[int, str]], at: int) -> int:
    """Where a command without backticks ends, if one starts at this word."""
    start, program = words[at][0], words[at][1].lower()
    if program == "pre-commit" and re.match(r"[:：]| (?:check|step|req|workflow)|$", text[start + len(program) :]):
        return 0  # a moment, and not the program
    if program not in tools.PROGRAMS and not program.startswith("./"):
        return 0
    end = alone = start + len(program)
    last = program
    for place, word in words[at + 1 : at + 9]:
        is_subcommand = program.removeprefix("./") in tools.WITH_SUBCOMMANDS and word.lower() in tools.SUBCOMMANDS
        is_script = last == "run" and program in (*tools.PACKAGE_MANAGERS, "mise") and word.lower() not in ("for", "to")
        is_wrapped = word in tools.WITHOUT_SUBCOMMANDS and last in ("run", "exec", "npx", "-m")
        is_argument = re.match(r"--?\w|\.$|\./|origin$|[a-z]+:\w", word) or last == "origin"
        if text[end:place] != " " or not (is_subcommand or is_script or is_wrapped or is_argument):
            break
        end, last = place + len(word), word.lower()
    if program in tools.EVERYDAY_WORDS and (end == alone or program in ("just", "make", "next", "task")):
        is_contrasted = program in ("python", "node", "docker") and re.match(r"[.,;]?$", text[end : end + 2])
        return end if (end > alone or is_contrasted) and _AFTER_USE.search(text[max(start - 9, 0) : start]) else 0
    return 0 if end == alone and program.startswith("./") else end
