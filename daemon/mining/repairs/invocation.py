"""One simple command, taken apart so that two tries at it can be compared."""

import re
from itertools import takewhile
from typing import NamedTuple

from daemon.engine import programs
from daemon.engine.shell import Command

_MAX_WORD = 120
_MAX_WORDS = 40


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


READERS = _names(
    "awk base64 bat cat column cut date diff du egrep fd file find grep head jq less ls nl od ps pwd readlink rg sed "
    "sort stat tail tee tr tree uniq wc xxd Get-Content Get-ChildItem Select-Object Select-String findstr"
)
LOOKING = r"git (?:diff|show|log|blame|grep|status|branch)|gh (?:\w+ (?:view|diff|list|checks))|\w+ (?:logs|ps)"
_IDLE = _names(": [ [[ cd command echo exit false printf pushd popd set sleep test true type wait which")
INTERPRETER = re.compile(r"python[\d.]*|node|ruby|ssh|(?:ba|z)?sh")
_TRANSPARENT = _names("command env nohup time")
PINNING = _names(
    "bun bundle bunx composer deno gradle hatch just make mise mvn npm npx pdm pipenv pnpm poetry rake task uv yarn"
)
_NO_SUBCOMMANDS = READERS | _names("bash cp curl mkdir mv node pytest python python3 rm ruby sh ssh touch")
# Subcommands that take another.
_GROUPS = re.compile(r"(?:gh|aws|az|gcloud|glab) (?!api)\S+|(?:npm|pnpm|yarn|bun|mise) run|\S+ (?:compose|mod|stash)")
_SUBCOMMAND = re.compile(r"[a-z][A-Za-z\d:-]*")
_COMPOSE_OPTIONS = programs.GLOBAL_OPTIONS["docker-compose"]
_HOME = re.compile(r"(?:/Users|/home|[A-Z]:[/\\]Users)[/\\][^/\\\s]+|/root\b")
_PLAIN = re.compile(r"[\w@:./\\=+,~$ -]{1,80}")
_ONE_OFF = re.compile(r"\d{5}|[0-9a-f]{12}|/var/folders|\w@\w+\.[a-z]")
_ROUTE = re.compile(r"(?:https?://)?/?[\w{}$.:-]+(?:/[\w{}$.%-]+)+/?(?:\?.*)?")
HOST = r"(?:https?://[^/ ]+|[\w.]+:\d+)"
CLIENTS = ("gh api", "glab api", "curl", "wget", "http", "xh")
_REQUEST = re.compile(rf"\b({'|'.join(CLIENTS)}) ([^\n|;)]{{0,300}})")
_CLIENT_PROGRAMS = frozenset(client.split()[0] for client in CLIENTS)


class Invocation(NamedTuple):
    text: str
    """As written, less long arguments and the home folder."""
    variables: dict[str, str]
    words: list[str]
    start: int
    """Where the program is, after its wrappers."""

    @property
    def program(self) -> str:
        return programs.basename(self.words[self.start])

    @property
    def head(self) -> str:
        head = self.program
        if head not in _NO_SUBCOMMANDS:
            after = self.words[programs.subcommand_at(self.words, self.start) :]
            if after[:1] == ["compose"]:
                after = ["compose", *after[programs.skip_options(after, 1, _COMPOSE_OPTIONS) :]]
            for word in takewhile(_SUBCOMMAND.fullmatch, after[:2]):
                if " " not in head or _GROUPS.fullmatch(head):
                    head += f" {word}"
        return head

    @property
    def marks(self) -> tuple[str, ...]:
        settings = [f"{name}={value}" for name, value in self.variables.items()]
        own = self.head.split()
        return tuple(w for w in (*settings, *map(bare, self.words[self.start + 1 :])) if is_plain(w) and w not in own)

    @property
    def route(self) -> str:
        """The path that an HTTP client is given, with N for each number."""
        if self.program not in _CLIENT_PROGRAMS or not self.head.startswith(CLIENTS):
            return ""
        return _route(self.words[self.start + 1 :], " api" in self.head)

    @property
    def is_local(self) -> bool:
        launcher = self.words[: self.start + 1]
        return any(word in PINNING or ("/" in word and word[0] not in "/~") for word in launcher)

    @property
    def is_being_built(self) -> bool:
        """The project's own program, whose options change as the work goes on."""
        path = self.words[self.start]
        return self.head in ("go run", "cargo run") or path.startswith(("/tmp/", "$")) or "target/debug" in path


def of(command: Command) -> Invocation | None:
    """None for a command that does no work of its own, such as `cd`."""
    if not command.argvs or command.argvs[-1][0] in _IDLE:
        return None
    source = command.source
    launcher = source.words[: len(source.words) - len(command.argvs[-1])]
    settings = [word for word in launcher if programs.ASSIGNMENT.match(word)]
    wrappers = [word for word in launcher if word not in settings and word not in _TRANSPARENT]
    wrappers = ["env"] * (wrappers[:1] == ["-u"]) + wrappers
    words = [_short(word) for word in (*wrappers, *source.words[len(launcher) :][:_MAX_WORDS])]
    text = " ".join(map(_short, source.written[:_MAX_WORDS]))
    # What follows a bare `pnpm` is as likely a task as a program.
    is_task = wrappers[:1] in (["pnpm"], ["yarn"]) and programs.subcommand_at(words, 0) == len(wrappers)
    variables = dict(_short(word).partition("=")[::2] for word in settings)
    return Invocation(text, variables, words, 0 if is_task else len(wrappers))


def routes_in(text: str) -> list[str]:
    """The same from a call's text, for the many requests that work and are not worth parsing."""
    requests = ((match[2].split(), match[1].endswith(" api")) for match in _REQUEST.finditer(text))
    return [route for words, is_api in requests if (route := _route([word.strip("\"'") for word in words], is_api))]


def _route(words: list[str], is_api: bool) -> str:
    url = next((word for word in words if _ROUTE.fullmatch(word) and (is_api or re.match(HOST, word))), "")
    path = re.sub(rf"^{HOST}|\?.*", "", url).strip("/")
    path = re.sub(r"^repos/(?:\$[^/]*(?i:repo|slug)[^/]*|[^/]+/[^/]+)", "repos/OWNER/REPO", path)
    return "/".join("N" if re.fullmatch(r"\d+|[0-9a-f-]{12,}|\$.*", part) else part for part in path.split("/"))


def bare(word: str) -> str:
    """A path without the spellings that mean the same."""
    return word.removeprefix("./").removesuffix("...").rstrip("/") or word


def is_plain(text: str) -> bool:
    """Fit to show in a statement: no prose, markup, secret or one-off id."""
    return bool(_PLAIN.fullmatch(text)) and not _ONE_OFF.search(text)


def is_plain_shell(text: str) -> bool:
    """The same for a chain of commands, with their quotes and substitutions."""
    return all(is_plain(re.sub(r"[\"'()]", "", command)) for command in text.split(" && "))


def without_home(text: str) -> str:
    return _HOME.sub("~", text)


def _short(word: str) -> str:
    if len(word) <= 2 * _MAX_WORD and "\n" not in word and len(short := without_home(word)) <= _MAX_WORD:
        return short
    name = re.match(r"[\w-]{1,40}=", word)
    return f"{name[0] if name else ''}…"
