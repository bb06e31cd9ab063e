"""Which files of a repository, or of a person's own, instruct an agent or check its work."""

import os
import re
from pathlib import Path
from typing import Literal, NamedTuple

from daemon import git
from daemon.hosts import HOSTS

MAX_FILES = 300

_HOST_FOLDERS = (*(host.CONVENTIONS.folder for host in HOSTS.values()), ".agents")
_FILE_NAMES = [name for host in HOSTS.values() for name in host.CONVENTIONS.instructions]
_FOLDERS, _NAMES = (f"(?:{'|'.join(map(re.escape, names))})" for names in (_HOST_FOLDERS, _FILE_NAMES))
_INSTRUCTIONS = re.compile(rf"(?i)(?:(.*?)/)??(?:(?:{_FOLDERS}/)?{_NAMES}|{_FOLDERS}/rules/.+\.mdc?)")
_OWN = re.compile(rf"(?i){_NAMES}|rules/.+\.mdc?")
_GUARD = re.compile(
    r"\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml|hk\.pkl|\.(?:husky|githooks|git/hooks)/(?:pre-\w+|commit-msg)"
    r"|\.golangci\.\w+|\.?ruff\.toml|\.eslintrc(?:\.\w+)?|eslint\.config\.\w+|biome\.jsonc?|\.?clippy\.toml"
    r"|\.rubocop\.yml|\.lintstagedrc(?:\.\w+)?"
)
_SKILL = re.compile(r"(?:\.\w+/)?(?:skills/[^/]+/SKILL|(?:commands|prompts)/.+)\.md")
# Instruction files that are another project's, or test data.
_FOREIGN = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third_party|testdata|_*fixtures_*|templates?|examples?|worktrees)/"
)
_NEAR = (".", ".claude", ".husky", ".githooks", ".git/hooks")
_BELOW = {"rules": "**/*.md*", "commands": "**/*.md", "skills": "*/SKILL.md"}


class Found(NamedTuple):
    file: Path
    role: Literal["instructions", "guard", "skill"]
    folder: str = ""
    """The part of the repository that it governs."""


def in_repository(top: Path) -> list[Found]:
    """Git lists nested files, so that no tree is walked. Those at the top count even if it ignores them."""
    patterns = (*(f"*{name}" for name in _FILE_NAMES), "*/rules/*.md*")
    tracked = git.ask(str(top), "ls-files", "-z", "--", *(f":(icase){pattern}" for pattern in patterns))
    paths = {path for path in tracked.split("\0") if not _FOREIGN.search(path)}
    paths |= {file.relative_to(top).as_posix() for folder in _NEAR for file in (top / folder).glob("*")}
    paths |= {file.relative_to(top).as_posix() for folder in _HOST_FOLDERS for file in _below(top / folder)}
    found = []
    for path in sorted(paths, key=lambda path: (path.count("/"), "claude" not in path.lower(), path)):
        if (folder := governed(path)) is not None:
            found.append(Found(top / path, "instructions", folder))
        elif _GUARD.fullmatch(path):
            found.append(Found(top / path, "guard"))
        elif _SKILL.fullmatch(path):
            found.append(Found(top / path, "skill"))
    return _first([item for item in found if os.path.isfile(item.file)])


def of_person(host_folder: Path) -> list[Found]:
    found = []
    for file in sorted([*host_folder.glob("*"), *_below(host_folder)]):
        path = file.relative_to(host_folder).as_posix()
        if (_OWN.fullmatch(path) or _SKILL.fullmatch(path)) and os.path.isfile(file):
            found.append(Found(file, "instructions" if _OWN.fullmatch(path) else "skill"))
    return _first(found)


def _first(found: list[Found]) -> list[Found]:
    """Skills must not crowd out instructions. One file past the limit is kept, to be named as unread."""
    skills = [item for item in found if item.role == "skill"]
    return [item for item in found if item.role != "skill"][: MAX_FILES + 1] + skills[:MAX_FILES]


def governed(path: str) -> str | None:
    """The folder that the file's instructions are about, or None if it is no instruction file."""
    match = _INSTRUCTIONS.fullmatch(path)
    return (match[1] or "") if match else None


def watched(top: Path, *, own: bool) -> list[Path]:
    """Where a new file, or a commit that dates one, would show."""
    folders = [top] if own else [top / folder for folder in _HOST_FOLDERS]
    near = [top] if own else [*(top / folder for folder in _NEAR), top / ".git/logs/HEAD"]
    return [*near, *(folder / below for folder in folders for below in _BELOW)]


def _below(host_folder: Path) -> list[Path]:
    return [file for folder, pattern in _BELOW.items() for file in (host_folder / folder).glob(pattern)]
