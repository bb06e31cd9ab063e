"""The kinds of check that a project runs: how people speak of each, and how it is run."""

import re
from itertools import takewhile
from typing import NamedTuple

from daemon.engine import programs
from daemon.mining.people.nearby import Call


class Kind(NamedTuple):
    spoken: str
    abroad: str
    """Its names in scripts that have no word boundaries."""
    run: str
    """A program, subcommand or task that is this kind of check."""
    pasted: str


_LINTERS = "clippy|rubocop|ruff|flake8|biome|phpstan|psalm|detekt|checkstyle|credo|shellcheck|pre-commit"
KINDS = {
    "lint": Kind(
        rf"\w*lint(?:ers?|ing|s)?|analyzer?|{_LINTERS}",
        "リント|린트|линтер",
        rf"\S*lint(?:[:A-Z]\S+)?|staticcheck|analyze|(?:{_LINTERS})(?::check)?",
        r"^\[lint\b|^✖ \d+ problems?|^\d+ issues?:$|\d+ offenses? detected",
    ),
    "format": Kind(
        r"(?:go|rust)?fmt|formatter|format(?:ting)? (?:check|job|step)|prettier|spotless",
        "フォーマット|格式检查",
        r"(?:go|rust)?fmt(?::\S+)?|format(?::\S+)?|prettier|black|pint|spotless\S+",
        r"^Would reformat|Code style issues found|^Diff in \S+\.rs",
    ),
    "types": Kind(
        r"type[ -]?check\w*|types?(?:cript)? errors?|mypy|pyright|tsc",
        "型チェック|类型检查|타입 ?체크",
        r"type-?check(?::\S+)?|check[:-]types|mypy|pyright|tsc|vue-tsc",
        r"\berror TS\d+|^Found \d+ errors? in \d+ files?",
    ),
    "tests": Kind(
        r"test(?:e?s)?|specs|pruebas|pytest|rspec|jest|vitest",
        "テスト|测试|測試|테스트|тесты",
        r"(?:\S*:)?test(?:[:A-Z]\S+)?|pytest|rspec|jest|vitest|phpunit|pest|nextest|tox",
        r"^\s*--- FAIL: |^FAILED \S+::|^Tests: +\d+ failed|^test result: FAILED",
    ),
    "build": Kind(
        "build|compilation",
        "ビルド|构建|编译|빌드|сборка",
        r"(?:\S*:)?(?:build|compile|assemble)(?:[:A-Z]\S+)?",
        r"^error: could not compile|^BUILD FAILED",
    ),
    "generate": Kind(
        r"codegen|generated (?:code|client|types|files?)",
        "コード生成",
        r"(?:\S+[:-])?(?:gen|generate|codegen)(?:[:-]\S+)?",
        r"^Generated (?:code|files?) (?:is|are) (?:out of date|not up.to.date)",
    ),
}
_RED = (
    r"(?:fail(?:s|ed|ing|ures?)?|errors?|issues|broken?|red|throws|complain\w*|stale|out of date"
    r"|schl.gt fehl|fehlgeschlagen|falla\w*|falh\w+|.choue\w*)"
)
_RED_ABROAD = "(?:失败|报错|没过|挂了|不通过|失敗|落ち|通らな|エラー|실패|에러|упал|пада|не проход)"
_ASKS = r"(?:fix|did you run|you (?:didn.?t|did not|forgot to) run)"
_GAP = r"[`:]? (?:[^\s.,;!?]+ ){0,3}"
_ALSO = {
    "format": r"|\bformatting (?:is |has )?fail",
    "generate": r"|\b(?:forgot to|did ?n.?t|did not|did you|need to) re-?generate\b",
}


def _failing(spoken: str, abroad: str) -> str:
    return rf"\b(?:{spoken}){_GAP}{_RED}\b|(?:{spoken}|{abroad})[ がはも又都이가]*{_RED_ABROAD}"


REPORTS = {
    name: _failing(kind.spoken, kind.abroad)
    + rf"|\b(?:{_ASKS}|failing:?|broke){_GAP}(?:{kind.spoken})\b|\brun{_GAP}(?:{kind.spoken})`? (?:first|before)\b"
    + _ALSO.get(name, "")
    for name, kind in KINDS.items()
}
CI_IS_RED = _failing("ci|pipeline|checks|actions?|workflow", "流水线") + r"|\bfix (?:the )?ci\b"
ANY = "|".join(
    [r"\bci\b|pipeline|checks|action|workflow|流水线|generate|formatting"]
    + [f"{kind.spoken}|{kind.abroad}|{kind.pasted}" for kind in KINDS.values()]
)

_RUNS = {name: re.compile(kind.run) for name, kind in KINDS.items()}
TASK_RUNNERS = ("npm", "pnpm", "yarn", "bun", "mise", "make", "just", "task", "turbo", "nx", "gradlew", "gradle")
_TOOLCHAINS = frozenset(
    "go cargo dotnet mix swift deno mvn mvnw rake rails flutter dart zig sbt composer terraform tofu buf".split()  # noqa: SIM905
)
_PROJECT_SCRIPTS = ("artisan", "manage.py")
_WORD = re.compile(r"[\w:./-]+", re.ASCII)


def spelling(call: Call, kind: str) -> str:
    """The check without its arguments, such as `mise run lint`. Empty if the call is not one of this kind."""
    is_one = _RUNS[kind].fullmatch
    for argv in call.command.argvs:
        program = programs.basename(argv[0])
        if program in TASK_RUNNERS or program in _TOOLCHAINS:
            at = programs.skip_options(argv, programs.subcommand_at(argv, 0), frozenset(("-pl", "-p")))
            words = list(takewhile(_WORD.fullmatch, argv[at:][:2]))
            words = words if words[:1] == ["run"] else words[:1]
            if words and is_one(words[-1]):
                return " ".join(["./" * (f"./{program}" in call.command.text) + program, *words])
        elif argv[2:] and argv[1] in _PROJECT_SCRIPTS and is_one(argv[2]):
            return " ".join([program, *argv[1:3]])
        elif program == "xcodebuild" and (action := next(filter(is_one, {"build", "test"}.intersection(argv)), "")):
            return f"{program} {action}"
        elif argv[:2] == ["ruff", "format"]:
            return "ruff format" if kind == "format" else ""
        elif program != "test" and is_one(program):
            return " ".join([program, *(word for word in argv[1:2] if word in ("run", "check", "analyse"))])
    return ""
