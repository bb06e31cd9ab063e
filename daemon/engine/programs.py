"""What we know about common programs: which start another, and how their options are spelled."""

import re
from collections.abc import Iterable
from typing import NamedTuple

SHELLS = frozenset(("ash", "bash", "dash", "fish", "ksh", "sh", "su", "zsh"))
BRANCH_MOVES = ("checkout", "switch")
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")


def _table(rows: dict[str, str]) -> dict[str, frozenset[str]]:
    return {name.strip(): frozenset(flags.split()) for names, flags in rows.items() for name in names.split(",")}


# Programs with subcommands, and those of their global options that take a value.
GLOBAL_OPTIONS = _table({
    "git": "-C -c --git-dir --work-tree --namespace --config-env",
    "docker, podman": "-H --host -c --context --config -l --log-level",
    "docker-compose": "-f --file -p --project-name --env-file --profile",
    "kubectl, helm, oc": "-n --namespace --context --kube-context --kubeconfig --cluster -s --server",
    "npm": "-C --prefix -w --workspace --registry --loglevel",
    "pnpm, yarn, bun": "-C --dir --cwd -F --filter",
    "cargo": "-C -Z --config --color",
    "go": "-C",
    "gh": "-R --repo",
    "make, just": "-C --directory -f --file --justfile",
    "mise, poetry, uv": "-C --cd -E --env --directory --project",
    "aws, gcloud": "--profile --region --output --endpoint-url --project --account",
    "pip, pip3, brew, apt, apt-get, systemctl, terraform, tofu": "",
})  # fmt: skip

# Options whose value must not be taken for a flag or a subcommand.
VALUE_OPTIONS = _table({
    "git commit, git merge, git tag, git stash, git notes": "-m --message -F --file -C --author --date",
    "git push": "-o --push-option",
    "git clean": "-e --exclude",
    "git log, git grep": "-e -S -G --grep --author",
    "gh": "-b --body -t --title -f -F --field --raw-field --body-file -X --method -q --jq -H --header --notes",
    "docker compose": "--file -p --project-name --env-file --profile",
    "grep, rg": "-e --regexp -f -g --glob -t --type -T -A -B -C -m",
    "cp, mv": "-t --target-directory",
    "sed": "-e --expression -f",
    "perl": "-e -E -M -I",
    "curl": "-d --data -H --header -X -o -u -A -w",
})  # fmt: skip

# For these, -race is one flag and not four.
WHOLE_WORD_FLAGS = frozenset(("ffmpeg", "find", "go", "gofmt", "java", "openssl", "terraform", "tofu", "xcodebuild"))


class Wrapper(NamedTuple):
    subcommand: tuple[str, ...]
    value_options: frozenset[str]
    operands: int


Wrappers = dict[str, list[Wrapper]]

_WRAPPERS = _table({
    "sudo, doas": "-u -g -h -p -C -D -R -T -U --user --group --chdir",
    "env": "-u -C --unset --chdir",
    "xargs": "-n -I -P -L -d -E -s -a -J --max-args --max-procs --delimiter",
    "timeout, gtimeout": "-s -k --signal --kill-after",
    "nice, ionice, watch": "-n -c",
    "time": "-f -o",
    "stdbuf": "-i -o -e",
    "caffeinate, flock": "-t -w",
    "nohup, setsid, command, builtin, exec, noglob, rtk, rtk proxy, xcrun, cross-env, direnv exec": "",
    "uv run": "-p --python -w --with --group --extra --package --project --directory --env-file",
    "uvx, uv tool run": "-p --python -w --with --from",
    "npx, bunx, pnpx, npm exec, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bun x": "-p --package -w --workspace",
    "poetry run, pipenv run, pdm run, hatch run, pipx run, pixi run, bundle exec, mise exec, mise x": "",
    "conda run, mamba run, micromamba run": "-n --name -p --prefix",
})  # fmt: skip
_OPERANDS = {"timeout": 1, "gtimeout": 1, "flock": 1, "direnv exec": 1}
_PYTHON = re.compile(r"(?:python|pypy)[\d.]*|py|coverage")
# Given any other word, these package managers run the project's program of that name.
_RUNS_PROGRAMS = ("pnpm", "yarn")
_OWN_SUBCOMMAND = re.compile(
    "add|audit|create|env|i|init|install|link|list|ls|pack|patch|publish|remove|rm|run|set|test|up|update|version|why"
)


def wrappers(users_own: Iterable[str] = ()) -> Wrappers:
    table: Wrappers = {}
    for name, options in (dict.fromkeys(users_own, frozenset[str]()) | _WRAPPERS).items():
        program, *subcommand = name.split()
        table.setdefault(basename(program), []).append(Wrapper(tuple(subcommand), options, _OPERANDS.get(name, 0)))
    for rows in table.values():
        rows.sort(key=lambda wrapper: -len(wrapper.subcommand))
    return table


def basename(program: str) -> str:
    return program.rpartition("/")[2]


def may_move_branch(argv: list[str]) -> bool:
    return argv[0] == "git" and any(subcommand in argv for subcommand in BRANCH_MOVES)


def skip_options(words: list[str], at: int, with_values: frozenset[str]) -> int:
    while at < len(words) and words[at].startswith(("-", "+")):
        if words[at] == "--":
            return at + 1
        at += 2 if words[at] in with_values else 1
    return at


def subcommand_at(words: list[str], start: int) -> int:
    """Where the arguments go on after the global options of the program at `start`."""
    options = GLOBAL_OPTIONS.get(basename(words[start]))
    return start + 1 if options is None else skip_options(words, start + 1, options)


def wrapped_at(words: list[str], start: int, table: Wrappers) -> int:
    """Where the command that the one at `start` runs begins. Past the end if there is none."""
    if "=" in words[start] and ASSIGNMENT.match(words[start]):
        return next((at for at in range(start, len(words)) if not ASSIGNMENT.match(words[at])), len(words))
    program = basename(words[start])
    if program in table:
        at = subcommand_at(words, start)
        for wrapper in table[program]:
            if tuple(words[at : (after := at + len(wrapper.subcommand))]) == wrapper.subcommand:
                if program == "command" and words[after : after + 1] in (["-v"], ["-V"]):
                    break
                if program == "mise" and "--" in words[after:]:
                    return words.index("--", after) + 1
                return skip_options(
                    words, skip_options(words, after, wrapper.value_options) + wrapper.operands, frozenset()
                )
        if program in _RUNS_PROGRAMS and at < len(words) and not _OWN_SUBCOMMAND.fullmatch(words[at]):
            return at
    elif program.startswith(("py", "coverage")) and _PYTHON.fullmatch(program):
        options = words[start + 1 : skip_options(words, start + 1 + (program == "coverage"), frozenset(("-W", "-X")))]
        if "-m" in options:
            return start + 2 + options.index("-m")
    return len(words)
