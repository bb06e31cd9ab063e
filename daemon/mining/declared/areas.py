"""Parts of a repository, named by a path or in words."""

import re
from typing import NamedTuple

from daemon.mining.declared import lazy
from daemon.mining.declared.terms import JOIN, PATH, TERM, WORD, Lexicon, Term


class Area(NamedTuple):
    name: str
    rx: str
    example: str
    """A path inside it; a folder's ends in a slash."""

    @property
    def is_file_type(self) -> bool:
        return self.rx.startswith(r"\.")


TESTS = Area(
    "tests",
    r"(?:^|/)(?:tests?|specs?|__tests__|e2e)/|[._](?:test|spec)\.\w+$|(?:^|/)(?:test_[^/]*|conftest\.py)$|Tests?\.\w+$",
    "tests/",
)
NOT_SHIPPED = Area(
    "scripts",
    r"(?:^|/)(?:scripts?|tools|examples?|bench(?:es|marks?)?|notebooks?)/|\.ipynb$|(?:^|/)build\.rs$",
    "scripts/",
)
PROGRAMS = Area("programs", r"(?:^|/)(?:(?:cli|cmd|bin)/|(?:cli|main|__main__)\.\w+$)", "cli/")
PROSE = Area("docs", r"\.(?:md|mdc|mdx|rst|txt|adoc)$|(?:^|/)\.cursorrules$", "NOTES.md")

_LANGUAGES = {
    "Python": "py pyi", "TypeScript": "ts tsx mts cts", "JavaScript": "js jsx mjs cjs", "Go": "go", "Rust": "rs",
    "Ruby": "rb", "Java": "java", "Kotlin": "kt kts", "Swift": "swift", "PHP": "php", "C#": "cs", "Dart": "dart",
    "C++": "cpp cc h hpp", "Elixir": "ex exs", "SQL": "sql", "CSS": "css scss", "shell": "sh bash", "bash": "sh bash",
    "Terraform": "tf", "proto": "proto", "protobuf": "proto", "YAML": "yml yaml", "Markdown": "md", "Vue": "vue",
    "Scala": "scala", "TS": "ts tsx", "JS": "js jsx", "HTML": "html", "GraphQL": "graphql gql",
    "JSX": "jsx tsx", "header": "h hpp",
}  # fmt: skip
LANGUAGES = {
    name.lower(): Area(f"{name} files", rf"\.(?:{ends.replace(' ', '|')})$", f"example.{ends.split()[0]}")
    for name, ends in _LANGUAGES.items()
}
_IN_WORDS = {
    r"(?:unit )?tests?|specs?": TESTS,
    r"(?:react |ui |vue )?components?": Area(
        "components", r"\.(?:[jt]sx|vue|svelte)$|(?:^|/)components/", "components/Card.tsx"
    ),
    r"github actions(?: workflows)?|(?:ci |github )workflows": Area(
        "workflows", r"(?:^|/)\.github/workflows/", ".github/workflows/"
    ),
    r"headers": LANGUAGES["header"],
    r"dockerfiles?": Area("Dockerfiles", r"(?:^|/)Dockerfile[^/]*$", "Dockerfile"),
    r"changelog": Area("the changelog", r"(?i)(?:^|/)(?:changelog|changes)(?:\.\w+$|\.d/|$)", "CHANGELOG.md"),
    r"changesets?": Area("a changeset", r"(?:^|/)\.changeset/", ".changeset/note.md"),
    r"readme": Area("the README", r"(?i)(?:^|/)readme(?:\.\w+)?$", "README.md"),
    r"lock ?files?": Area("lock files", r"\.lockb?$|-lock\.(?:json|yaml)$|(?:^|/)go\.sum$", "package-lock.json"),
    r"(?:database |db )?migrations?": Area("migrations", r"(?i)migrat(?:e|ions?)/|alembic/", "migrations/"),
    r"(?:database |db |prisma )?schemas?": Area("the schema", r"(?i)schema", "schema.sql"),
    r"(?:database |db )?entit(?:y|ies)": Area("entities", r"(?i)entit(?:y|ies)[./]", "entities/"),
    r"dependenc(?:y|ies)": Area(
        "dependencies", r"(?:^|/)(?:package\.json|pyproject\.toml|go\.mod|Cargo\.toml|Gemfile|Podfile)$", "package.json"
    ),
    **{
        rf"(?:api |database |db )?{role}s?": Area(f"{role}s", rf"(?i)(?:^|[/._-]){role}s?[./]", f"{role}s/")
        for role in ("controller", "dto", "endpoint", "handler", "model", "resolver", "route", "script", "view")
    },
}
_NOUN = (
    r"(?: (?:source )?(?:files?|code|sources?|folders?|director(?:y|ies)|dirs?|packages?|modules?|crates?"
    r"|scripts?|layer|tree|definitions?|functions?))?"
)
_NAME = "|".join([*map(re.escape, sorted(LANGUAGES, key=len, reverse=True)), *_IN_WORDS])
_HOLDER = (
    r"(?:anything|everything|files?|code|modules?|contents) (?:in|under|inside|within|of|matching"
    r"|ending (?:in|with)|named) "
)
_ONE = (
    rf"(?:(?:the|an?|any|all|every|each|our|your|new|repo's|project's) )*(?:{_HOLDER}(?:the )?)?"
    rf"(?:{TERM}|(?:{_NAME})(?![\w+#])){_NOUN}"
)
# Atomic, or an item that can be read in two ways would double the time for a list.
AREAS = rf"(?>{_ONE}{JOIN})*{_ONE}"
_PARTS = lazy.compile(rf"({TERM})|(?<!\w)({_NAME})(?![\w+#]){_NOUN}")
_GLOB_PARTS = lazy.compile(r"\*\*/|\*\*?|<[^<>]*>|\{[^{}]*\}|.")


def pattern(rx: str) -> lazy.Screened:
    """For one that holds AREAS, which is what makes the grammar slow to compile."""
    return lazy.Screened(rx, rx.replace(AREAS, "(?:.+)"))


def named(masked: str, lexicon: Lexicon) -> list[Area]:
    """The areas in a phrase; none if one of its terms is not a place."""
    found = []
    for mark, name in _PARTS.findall(masked):
        if name:
            found.append(LANGUAGES.get(name) or next(a for rx, a in _IN_WORDS.items() if re.fullmatch(rx, name)))
        elif area := of_term(lexicon.terms(mark)[0]):
            found.append(area)
        else:
            return []
    return list(dict.fromkeys(found))


def of_term(term: Term) -> Area | None:
    if term.kind != PATH and term.text in LANGUAGES:  # "Terraform" is a program too
        return LANGUAGES[term.text]
    if term.text == "main":  # a folder, a file, or Go's package
        return Area("`main`", r"(?:^|/)(?:main(?:\.\w+$|/)|cmd/)", "main.go")
    return of_path(term.text) if term.kind in (PATH, WORD) else None


def of_path(path: str) -> Area:
    shown = f"`{path}`"
    if re.fullmatch(
        (
            r"(?:\*\*/)?\*?\.(?:[a-z]{1,2}|[jt]sx|proto|sql|css|json|ya?ml|pem|log|snap|java|vue|php|csv|key|toml"
            r"|scss|html|tfvars|tfstate|ipynb|graphql|csproj|pbxproj)"
        ),
        path,
    ):
        return Area(f"{shown} files", rf"\.{path.rpartition('.')[2]}$", f"example.{path.rpartition('.')[2]}")
    if (
        re.fullmatch(
            r"_\w+\.\w+|\.(?:min|test|spec|gen|generated|pb|d|g|stories|designer)\.\w+|\.xc(?:odeproj|workspace)", path
        )
        and path[1] != "_"
    ):
        path = "*" + path  # the end of a name
    start = "^/?" if path.startswith(("/", "./")) else "(?:^|/)"
    path = re.sub(r"/(?:\*\*/\*|\*\*?|\.\.\.)$", "/", path.removeprefix("./").removeprefix("~").lstrip("/"))
    rx, example = (("".join(side)) for side in zip(("", ""), *map(_glob_part, _GLOB_PARTS.findall(path)), strict=True))
    if path.endswith("/"):
        return Area(shown, start + rx, example)
    is_file = re.search(r"\.|^[A-Z]", path.rpartition("/")[2])
    return Area(shown, f"{start}{rx}(?:/|$)", example if is_file else example + "/")


def _glob_part(part: str) -> tuple[str, str]:
    """Its pattern, and text that fits."""
    if part == "**/":
        return "(?:.*/)?", ""
    if part.startswith("{") and "," in part:
        choices = part[1:-1].split(",")
        return f"(?:{'|'.join(map(escape, choices))})", choices[0]
    return (".*" if part == "**" else "[^/]*", "example") if part == "*" or len(part) > 1 else (escape(part), part)


def escape(text: str) -> str:
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


def either(areas: list[Area]) -> str | None:
    return "|".join(f"(?:{a.rx})" if a.rx.startswith("(?i)") else a.rx for a in dict.fromkeys(areas)) or None


def within(outer: list[Area], inner: list[Area]) -> list[Area]:
    """What lies in both, or the more particular of the two where one pattern cannot say that."""
    if not outer or not inner:
        return outer or inner
    if not all(area.example.endswith("/") for area in outer) or (_are_roles(outer) and not _are_roles(inner)):
        outer, inner = inner, outer
    if not all(area.example.endswith("/") for area in outer):
        return next((side for side in (outer, inner) if not all(area.is_file_type for area in side)), outer)
    return [_nested(folder, area) for folder in outer for area in inner]


def _are_roles(areas: list[Area]) -> bool:
    """Such as controllers, which may lie in any folder."""
    return all(area.rx.startswith("(?i)") for area in areas)


def _nested(folder: Area, area: Area) -> Area:
    if area.example.startswith(folder.example):
        return area
    name, example = f"{area.name} in {folder.name}", folder.example + area.example
    if folder is not TESTS and _are_roles([area]) and not _are_roles([folder]):
        role = area.rx.removeprefix("(?i)").replace("(?:^|[/._-])", "").replace("(?:^|/)", "")
        return Area(name, f"(?:{folder.rx}).*(?i:{role})", example)
    if folder is TESTS or not (area.is_file_type or area is TESTS):
        return folder if folder is TESTS or "`" not in area.name else area
    return Area(name, f"(?:{folder.rx}).*(?:{area.rx.replace('(?:^|/)', '')})", example)


def file_in(area: Area, name: str = "example.py") -> str:
    return area.example + name if area.example.endswith("/") else area.example
