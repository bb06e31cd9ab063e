"""Committing an export on a new branch with git's plumbing, which needs neither the checkout nor its index."""

import os
import posixpath
import subprocess
import tempfile
from typing import NamedTuple

from daemon import git
from daemon.findings.exports.trees import MAX_BYTES, TOO_LARGE, UnwritableError, Write
from store.errors import RulesError, UsageError

_FILE, _LINK, _FOLDER = "100644", "120000", "040000"
_MAX_LINKS = 8
_SETTINGS = ("core.hooksPath=/dev/null", "core.fsmonitor=false", "core.splitIndex=false", "core.sparseCheckout=false")
_OURS_TO_KEEP = ("GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_CONFIG", "GIT_EXEC_PATH")


class _Object(NamedTuple):
    mode: str
    id: str
    size: int


class Branch:
    """Until it is committed, the tree of its base."""

    def __init__(self, top: str, name: str) -> None:
        self.top, self.name = top, name
        if name.startswith("-") or git.ask(top, "check-ref-format", "--branch", name) != name or name in ("", "@"):
            raise UsageError(f"--branch: git does not allow the name {name!r}.", "Use one such as agent-rules.")
        if git.ask(top, "rev-parse", "--verify", f"refs/heads/{name}"):
            raise RulesError(f"The branch {name} already exists.", "Nothing was changed. Give a new name.")
        self.base = self._base()
        self._parent = git.ask(top, "rev-parse", "--verify", f"{self.base}^{{commit}}")
        if not self._parent:
            raise RulesError(f"{top} has no commit yet.", "Make one, or export with --out.")
        self._listings: dict[str, dict[str, _Object]] = {}

    def _base(self) -> str:
        """From a topic branch, the remote's default one, or the pull request would carry the topic's commits."""
        default = git.ask(self.top, "rev-parse", "--abbrev-ref", "refs/remotes/origin/HEAD")
        return default if default not in ("", f"origin/{git.ask(self.top, 'branch', '--show-current')}") else "HEAD"

    @property
    def remote(self) -> str:
        return min(git.ask(self.top, "remote").split(), key=lambda name: name != "origin", default="")

    def _listing(self, folder: str) -> dict[str, _Object]:
        if folder not in self._listings:
            found = self._find(folder) if folder else _Object(_FOLDER, self._parent, 0)
            rows = self._git("ls-tree", "-zl", found.id) if found and found.mode == _FOLDER else b""
            self._listings[folder] = {}
            for about, _, name in (os.fsdecode(row).partition("\t") for row in rows.split(b"\0") if row):
                mode, _, id, size = about.split()
                self._listings[folder][name] = _Object(mode, id, int(size) if size.isdigit() else 0)
        return self._listings[folder]

    def _find(self, path: str) -> _Object | None:
        return self._listing(posixpath.dirname(path)).get(posixpath.basename(path))

    def names(self, folder: str) -> list[str]:
        try:
            return list(self._listing(self.resolve(folder) if folder else ""))
        except UnwritableError:
            return []

    def resolve(self, path: str) -> str:
        for _ in range(_MAX_LINKS):
            parts = posixpath.normpath(path).split("/")
            if parts[0] in ("", ".."):
                raise UnwritableError("a link leads it out of the repository")
            for end in range(1, len(parts) + 1):
                found = self._find("/".join(parts[:end]))
                if found and found.mode == _LINK:
                    target = os.fsdecode(self._git("cat-file", "blob", found.id))
                    path = posixpath.join(*parts[: end - 1], target, *parts[end:])
                    break
                if found and found.mode != _FOLDER and end < len(parts):
                    raise UnwritableError(f"{parts[end - 1]} is not a folder")
            else:
                return "/".join(parts)
        raise UnwritableError("its links go round in a circle")

    def read(self, path: str) -> bytes | None:
        if not (found := self._find(path)):
            return None
        if not found.mode.startswith("100"):
            raise UnwritableError("it is not a plain file")
        if found.size > MAX_BYTES:
            raise UnwritableError(TOO_LARGE)
        return self._git("cat-file", "blob", found.id)

    def commit(self, writes: list[Write], message: str) -> str:
        with tempfile.TemporaryDirectory(prefix="rules-") as folder:
            index = os.path.join(folder, "index")
            self._git("read-tree", self._parent, index=index)
            for write in writes:
                blob = self._id("hash-object", "-w", "--stdin", data=write.new)
                mode = found.mode if (found := self._find(write.path)) else _FILE
                self._git("update-index", "--add", "--cacheinfo", mode, blob, write.path, index=index)
            tree = self._id("write-tree", index=index)
        commit = self._id("commit-tree", tree, "-p", self._parent, data=message.encode())
        self._git("update-ref", "-m", "rules export", f"refs/heads/{self.name}", commit, "")  # only if it is new
        return commit

    def _id(self, *arguments: str, data: bytes = b"", index: str = "") -> str:
        return self._git(*arguments, data=data, index=index).decode().strip()

    def _git(self, *arguments: str, data: bytes = b"", index: str = "") -> bytes:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith(_OURS_TO_KEEP)}
        environment |= {"GIT_INDEX_FILE": index} if index else {}
        command = ["git", "-C", self.top, *(word for each in _SETTINGS for word in ("-c", each)), *arguments]
        done = subprocess.run(command, input=data, env=environment, capture_output=True, umask=0o022)
        if done.returncode:
            why = done.stderr.decode(errors="replace").strip().rpartition("\n")[2].removeprefix("fatal: ").rstrip(".")
            nameless = arguments[0] == "commit-tree"
            remedy = "Set user.name and user.email with `git config`" if nameless else "Fix that"
            raise RulesError(f"git {arguments[0]} failed: {why}.", f"No branch was made. {remedy}, and export again.")
        return done.stdout
