"""The line of output that says why a command failed, and a pattern for it."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from daemon.engine import patterns
from daemon.mining.repairs.failure import Kind

_MAX_LINE = 300
_MAX_LINES = 12
_BRIEF_LINES = 2
_MAX_PIECES = 24
_MIN_LETTERS = 10

_LEAD = "^(?:\\[[\\w:@/.-]+\\] |[E>│] )?[ \\t\u2009]*"  # what task runners, pytest, Gradle and pnpm put before a line
_SHELL = r"^(?:\S*sh|\(eval\)|\w*env)(?:: eval)?(?:: ?(?:\S+ )?\d+)?: "
_NOT_FOUND = (
    _SHELL + "(?:(?:command not found|Unknown command): NAME$|NAME ?[:：] ?(?:(?:command )?not found"
    "|Befehl nicht gefunden|commande introuvable|orden no encontrada|comando não encontrado"
    "|未找到命令|コマンドが見つかりません)\\.?$)"
    r"|^(?:\S+ ?: )?(?:The term |无法将)?['“]NAME['”] ?(?:is not recognized as|不是内部或外部命令"
    "|项识别为|は、内部コマンド)"
)
_REFUSED = (
    r"(?:(?:[Uu]nknown|[Uu]nrecogni[sz]ed|[Ii]nvalid|[Ii]llegal|[Uu]nexpected|[Nn]o such|[Bb]ad) "
    r"(?:shorthand |command-line |CLI )?(?:flag|option|argument|switch|(?:sub)?command|choice|predicate|JSON field)s?"
    r"|flag provided but not defined|matches parameter name)[: ]+(?:-- )?['\"`‘]?(-{0,2}\w[\w:-]*)"
    r"|'([\w-]+)' is not a \w+ command|(-\w+): unknown primary|Option .(\w+). was replaced"
)
_NO_TASK = (
    r"""(?:Missing script:|Script not found|No rule to make target|does not contain recipe|how to build task"""
    r"""|selected packages has an?) ['"`]?([\w:-]+)(?:['"`]|$)|(?:Command|Task) ['"]([\w:-]+)['"] not found"""
)
_MISSING = _NOT_FOUND.replace("NAME", r"([\w.+-]+)")
_UNMATCHED = _SHELL + r"no matches found: (\S+)$"
_TIMED_OUT = r"^(?:[Cc]ommand timed out|Command did not complete within)"
# The sign, its kind, and what may come before it on the line. A counted repeat in a sign would slow every scan.
_NAMED: dict[str, tuple[Kind, str]] = {
    _MISSING: ("missing", ""),
    _UNMATCHED: ("unquoted", ""),
    _REFUSED: ("option", _LEAD + r"(?:[A-Za-z][\w./-]*(?: [\w-]+){0,2} ?: ){0,3}(?:[\w ]{0,40} )?"),
    _NO_TASK: ("option", _LEAD + "(?:[A-Za-z][\\w :*!\u2009]{0,60}?)?"),
    _TIMED_OUT: ("slow", ""),
}
# Words that zsh takes for globs and that were not meant as any. A path with a star that matches nothing is an answer.
NOT_GLOBS = {
    r"--[\w-]+=\S*[*?]": ("globs in options", "--include='*.c'"),
    r"[^\s*$]*\w\?\w+=": ("URLs with a query", "'items?page=2'"),
    r"[^\s*$=]*\[[A-Za-z.][\w.,]+\]": ("words with square brackets", "'app/[id]/page.tsx'"),
}
DENIED = r"(?i:operation not permitted|read-only file system)"
# Trouble with the surroundings, which counts even when a test reports it.
_SURROUNDINGS = (
    DENIED
    + r"|(?i:permission denied|connection refused|(?:can.?t|cannot|could not|unable to) (?:connect|resolve|reach)"
    r"|no module named|(?:cannot|could not) (?:find|load|locate)|missing script|no rule to make|exec format error"
    r"|out of memory|is not set|must be set|not configured|environment variable |externally.managed|constraints exclude"
    r"|unsupported |requires \w+ (?:version|[>\d])|version is \S+ but|already activated"
    r"|not a tty|non-interactive|required test coverage|migrations are pending|no matching manifest)"
    r"|ECONNREFUSED|EACCES|ERESOLVE|ERR_[A-Z]+_|JAVA_HOME"
)
_TROUBLE = (
    r"(?i:\b(?:error|fatal|cannot|can't|could not|couldn't|unable to|failed to|not found|not allowed|not supported"
    r"|invalid|unknown|missing|required|requires|must|denied|no such|matched no|no \w+ (?:\w+ )?(?:found|provided)"
    r"|do(?:es)?(?: not|n't) exist|no \w+ match\w+|fehler|erreur)\b)|错误|无法|エラー|できません"
)
# Where the exit status does not say that anything failed, prose with such a word in it is not enough.
_PLAIN_TROUBLE = (
    rf"^(?:\[\S+\] |│ )?(?:(?:[\w.-]+ )?(?:error|Error|ERROR|fatal|FATAL)\b|[a-z][\w.-]*: .*{_TROUBLE})"
    r"|^No \w+ match\w+"
)
_THROWN = (
    r"\w(?:Error|Exception)(?: \[\w+\])?: |\b(?:[Ee]rror(?: [A-Z]+\d+)?|failed): |`Err` value: |no such |no matching "
)
_NOISE = (
    r"""^(?:[-+{}"'#|>@$…(]|\*[^*]|\*\*[^ ]|\*\* [^(]|//|\[.* [0-9a-f]{7,}\]|\d+ ?[|:-]|[0-9a-f]{7,40} )"""  # quoted
    r"|^(?i:usage|hint|note|help)\b|Warn|WARN"
    r"|^(?:===|FAIL(?:\S|\s+\S*[/.])|PASS|not ok|ok |[✗✓✕●])|(?i:assert|expect\(|runtime error)"  # a test
    r"|exited with|(?:^|with )exit (?:code|status)|task failed|\*\*\* \[|ELIFECYCLE|_FIRST_FAIL"  # an echo
    r"|^npm \S+ (?:code|A complete log)|could not compile|^Execution failed for|dependencies of task"
    r"|^(?:[\w()]+:)+ (?:.*: )?(?:[Nn]o such file or directory|Is a directory)"  # a wrong guess
    r"|pathspec|unknown revision|bad revision"
    r"|CONFLICT|(?i:could not apply)|would be overwritten|failed to push some|unstaged changes"  # git says
    r"|no upstream|already exists"
    r"|index\.lock': File exists|tool_use_error|hook (?:error|failed)|^exec_command failed"
)
_IN_THE_CODE = (
    r"\S[:(]\d+[:,]\d+\)?: |^\S+\.\w+:\d+[:-]|error(?:\[E\d+\]| TS\d+| CS\d+)"
    r"|^(?:Type|Key|Value|Name|Index|Attribute|Syntax|Reference|FileNotFound)Error|JSONDecodeError"
)
_VARIES = re.compile(
    r"""(HTTP \d{3})|((?<!\w)['"`‘][^'"`’]*['"`’])|(\S*[/\\]\S*|\S+\.\w+[:(]\d\S*)|(\w*\d[\w.]*)|[^\W\d]+\b|."""
)
_QUOTED_NAME = re.compile(r".[\w@.][\w@./:-]{0,40}.")
_SPEAKER = re.compile(r"(?:\S*/)?([a-z][\w.-]*): ")
_USAGE = r"^[Uu]sage: +(?:\S*/)?([a-z][\w.-]*)(?: ([a-z][\w-]*))?"
_ESCAPES = {ord(special): f"\\{special}" for special in "\\.^$*+?()[]{}|"}
_LABELS = ("error", "fatal", "panic", "warning")


class Complaint(NamedTuple):
    kind: Kind
    line: str
    token: str = ""

    @property
    def signature(self) -> str:
        """Empty if too little of the line stays the same to know it by."""
        if self.kind == "missing":
            return not_found([self.token])
        if self.kind == "swapped":
            return (
                rf"^(?:[Uu]sage: +{escape(self.token)} |{escape(self.token)}: (?:unrecognized|invalid|illegal) option)"
            )
        if self.kind == "unquoted":
            return next((f"{_SHELL}no matches found: {glob}" for glob in NOT_GLOBS if re.match(glob, self.token)), "")
        return _pattern(self.line, self.token, self.kind == "ordinary")


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def any_of(alternatives: list[str]) -> str:
    distinct = list(dict.fromkeys(alternatives))
    return distinct[0] if len(distinct) == 1 else f"(?:{'|'.join(distinct)})"


def not_found(programs: list[str]) -> str:
    return _NOT_FOUND.replace("NAME", any_of([escape(program) for program in programs]))


def signs(output: str) -> list[str]:
    """Which kinds of trouble the output may hold. One pass rules out most calls."""
    return _signs().matching(output)


def named(output: str, signs: list[str]) -> Iterator[Complaint]:
    """Lines so plainly a shell's or a program's refusal that they count in any output."""
    for sign in filter(_NAMED.__contains__, signs):
        kind, lead = _NAMED[sign]
        pattern = f"{lead}(?:{sign})"
        line = (patterns.line_with(pattern, output) or "")[:_MAX_LINE]
        if match := re.search(pattern, line):
            token = match[match.lastindex] if match.lastindex else ""
            yield Complaint(kind, re.sub(_LEAD, "", line), token)


def other(output: str, signs: list[str], failed: bool) -> Complaint | None:
    """The first line about the surroundings, else the first that reads like an error, else all a failure said."""
    brief = failed and output.strip().count("\n") < _BRIEF_LINES
    trouble = _TROUBLE if failed else _PLAIN_TROUBLE
    tiers = [words for words in (_SURROUNDINGS, trouble, _THROWN) if words in signs or words is _TROUBLE]
    lines = output.split("\n") if tiers else []
    ordinary = None
    for words in [*tiers, *[r"\w"] * brief]:
        # An indented line is part of a trace or of quoted code.
        candidates = lines if words in (_SURROUNDINGS, _THROWN) else (line for line in lines if line[:1] not in " \t")
        for whole in islice((line for line in candidates if line and patterns.found(words, line)), _MAX_LINES):
            line = re.sub(_LEAD, "", whole)[:_MAX_LINE].rstrip()
            if patterns.found(_NOISE, line) or not _pattern(line, "", False):
                continue
            if words is not _THROWN and not patterns.found(_IN_THE_CODE, line):
                return ordinary if ordinary and words == r"\w" else Complaint("other", line)
            ordinary = ordinary or Complaint("ordinary", line)
    return ordinary


def is_about_surroundings(line: str) -> bool:
    return patterns.found(_SURROUNDINGS, line)


def speaker(line: str) -> list[str]:
    """The program that printed the line, with its subcommand if it is a line of usage."""
    if usage := re.match(_USAGE, line):
        return list(filter(None, usage.groups()))
    return [match[1]] if (match := _SPEAKER.match(line)) and match[1] not in _LABELS else []


def signed(line: str, output: str) -> str:
    """The line that shows who complained: this one, or the usage that came with it."""
    return line if speaker(line) else (patterns.line_with(_USAGE, output) or "")[:_MAX_LINE]


@cache
def _signs() -> patterns.PatternSet:
    return patterns.PatternSet([*_NAMED, _SURROUNDINGS, _PLAIN_TROUBLE, _THROWN])


@lru_cache(maxsize=512)
def _pattern(line: str, token: str, keep_names: bool) -> str:
    """Only the names in a compiler's line tell it from all the others of its kind."""
    pieces, letters = [], 0
    for match in islice(_VARIES.finditer(line), _MAX_PIECES):
        name = keep_names and match.lastindex == 2 and _QUOTED_NAME.fullmatch(match[0])
        if name or match.lastindex in (None, 1) or (token and match[0].strip("'\"`‘’") == token):
            pieces.append(escape(match[0]))
            letters += len(match[0]) * match[0][0].isalpha()
        else:
            pieces.append({2: f"{match[0][0]}.*", 3: r"\S+", 4: r"[\w.]+"}[match.lastindex or 0])
    return _LEAD + "".join(pieces).rstrip() if letters >= _MIN_LETTERS else ""
