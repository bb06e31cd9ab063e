"""Catalogue rules fitted to one repository, for a person with no history yet."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from daemon import git
from daemon.engine import patterns
from daemon.engine.schema import Rule
from daemon.ingest import history
from daemon.mining import catalogue
from daemon.mining.check import Check, id_of
from store.database import Store
from store.errors import UsageError

_AS_THEY_ARE = ("git-force-push", "git-reset-hard", "git-no-verify", "commit-secrets", "piped-check-then-push")
_NAMES = {"test": "tests?", "lint": "lint"}
_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
# A file, what in it shows the task, and the command. A task runner comes before the tool that it would run.
_TASKS = (
    ("[Mm]akefile", r"^({name}) *:(?:[^=]|$)", "make {task}"),
    ("[Jj]ustfile", r"^@?({name})(?: [^:\n]*)?:(?:[^=]|$)", "just {task}"),
    ("*mise.toml", r'^\[tasks\."?({name})"?\]', "mise run {task}"),
    ("Taskfile.y*ml", r"^  ({name}):", "task {task}"),
    ("package.json", r'"({name})"\s*:\s*"(?:[^e]|e[^c])', "{manager} run {task}"),
)
_TOOLS = {
    "test": (
        ("py*.*[il]", "pytest", "pytest"),
        ("go.mod", "", "go test ./..."),
        ("Cargo.toml", "", "cargo test"),
        ("Gemfile", "rspec", "rspec"),
        ("mix.exs", "", "mix test"),
        ("pom.xml", "", "mvn test"),
        ("gradlew", "", "./gradlew test"),
        ("*.sln", "", "dotnet test"),
        ("composer.json", "phpunit", "phpunit"),
    ),
    "lint": (
        ("pyproject.toml", "ruff", "ruff check"),
        ("*ruff.toml", "", "ruff check"),
        (".rubocop.yml", "", "rubocop"),
        (".golangci.*", "", "golangci-lint run"),
        ("Cargo.toml", "", "cargo clippy"),
    ),
}


def for_selection(store: Store, selection: history.Selection, repo: str | None) -> list[Check]:
    """For the repository that was named, else the one that the person is in."""
    roots = [row.root for row in history.everything(store) if row.repo == repo]
    for folder in [os.path.expanduser(selection.repo), *roots] if selection.repo else [os.getcwd()]:
        if top := git.ask(folder, "rev-parse", "--show-toplevel"):
            here = history.select(store, history.Selection(folder=top)).repo
            return list(fitted(Path(top), here or Path(top).name))
    raise UsageError("--starter needs a repository to fit its rules to.", "Run it inside one, or give --repo PATH.")


def fitted(top: Path, repo: str) -> Iterator[Check]:
    changes: dict[str, dict[str, Any]] = {name: {} for name in _AS_THEY_ARE}
    if any(top.glob("*lock*")):
        changes["edit-lock-file"] = {}
    if branch := _shared_branch(top):
        changes["git-push-main"] = _no_push_to(branch)
    for kind, name in (("test", "tests-before-push"), ("lint", "lint-before-push")):
        if command := _command(top, kind):
            changes[name] = _before_pushing(command, _built_in(name).rule)
    for name, change in changes.items():
        check = _built_in(name)
        scope = {"scope_repos": [repo]} if check.weighing.audience == "repo" else {}
        rule = Rule.model_validate(check.rule.body() | change | scope)
        yield check._replace(id=id_of("starter", repo if scope else "", name), rule=rule, origin="starter")


def _built_in(name: str) -> Check:
    return catalogue.check(id_of("catalogue", name))


def _shared_branch(top: Path) -> str:
    """The remote's default branch. With no remote there is nothing to push to."""
    if head := git.ask(str(top), "symbolic-ref", "--short", "refs/remotes/origin/HEAD"):
        return head.partition("/")[2]
    branches = git.ask(str(top), "for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes").split()
    return next((name for name in ("main", "master", "trunk") if name in branches), "")


def _no_push_to(branch: str) -> dict[str, Any]:
    name = re.escape(branch)
    return {
        "title": f"Do not push to {branch}"[:60],
        "statement": f"Changes reach `{branch[:200]}` through a pull request here. Push a branch instead.",
        "unless_asked_rx": f"(?:push|merge|land).{{0,30}}{name}",
        "matcher": {"event": "bash", "command_rx": rf"git push(?: -\S+)* \S+ (?:\S+:)?{name}(?:\s|$)"},
        "examples": {
            "fires": [f"git push origin HEAD:{branch}"],
            "silent": [f"git push origin {branch}-fix", f"echo git push origin {branch}"],
        },
    }


def _command(top: Path, kind: str) -> str:
    manager = next((name for lock, name in _MANAGERS.items() if (top / lock).exists()), "npm")
    tasks = [(file, sign.replace("{name}", _NAMES[kind]), command) for file, sign, command in _TASKS]
    for glob, sign, command in [*tasks, *_TOOLS[kind]]:
        for file in sorted(filter(Path.is_file, top.glob(glob))):
            if match := re.search(sign, file.read_text(encoding="utf-8-sig", errors="replace"), re.MULTILINE):
                return command.format(task=match[match.lastindex or 0], manager=manager)
    return ""


def _before_pushing(command: str, rule: Rule) -> dict[str, Any]:
    ordering = rule.body()["ordering"]
    if not patterns.found(f"^(?:{ordering['required_command_rx']})", command):
        ordering["required_command_rx"] += f"|{re.escape(command)}"
    edit = {"edit": "src/cart.py", "added": "total = 0"}
    return {
        "title": f"Run {command} before pushing",
        "statement": f"Code changed after the last green `{command}`. Run it, and push only once it passes.",
        "ordering": ordering,
        "examples": {
            "fires": [[edit, {"run": "git push"}]],
            "silent": [[edit, {"run": command, "exit": 0}, {"run": "git push"}], [edit, {"run": "echo git push"}]],
        },
    }
