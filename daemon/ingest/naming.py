"""One name for a project across its worktrees, clones and subfolders, deleted ones included."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from daemon.engine import place
from daemon.ingest import folders
from daemon.paths import READER_FOLDER
from daemon.settings import Settings
from store.events import Located, digest

UNKNOWN = "(unknown)"


class Clue(NamedTuple):
    """What one folder says by itself."""

    root: str
    remote: str
    name: str
    certain: bool
    """Git or a remote vouches for it, so sharing a name does not make it the same as another such."""

    def names(self) -> list[str]:
        """Everything that the settings may call it."""
        whole = self.remote or self.root
        return [self.name, posixpath.basename(self.root), self.remote, "/".join(whole.split("/")[-2:])]

    def folders_above(self) -> list[str]:
        """With nothing to vouch for it, any folder above may have been the repository."""
        return [] if self.certain else re.sub(r"^/(?:Users|home)/[^/]+", "", self.root).split("/")


def clue(cwd: str, remote: str, located: Located | None) -> Clue:
    layout = folders.by_layout(cwd)
    root = located.repository if located else layout.main if layout else cwd
    remote = (located.remote if located else "") or folders.remote_key(remote)
    name = posixpath.basename(remote or root) or (layout.name if layout else cwd) or UNKNOWN
    return Clue(root, remote, name, bool(remote or located))


class Naming:
    """The settings' aliases and exclusions. Each names a repository, or is a glob of folders."""

    def __init__(self, settings: Settings) -> None:
        self._aliases = settings.aliases
        self._exclude = settings.exclude
        self.digest = f"{digest(repr((settings.aliases, settings.exclude)).encode()):x}"

    def alias(self, names: Iterable[str], paths: Iterable[str]) -> str | None:
        return next((new for old, new in self._aliases.items() if _names(old, names, paths)), None)

    def hides(self, names: list[str], paths: list[str]) -> bool:
        if any(READER_FOLDER in path for path in paths):
            return True
        names = [*names, self.alias(names, paths) or ""]
        return any(_names(pattern, names, paths) for pattern in self._exclude)

    def identify(self, name: str, cwd: str, found: Clue) -> tuple[str, bool]:
        """The name that a session counts under, and whether it is excluded."""
        names, paths = [name, *found.names()], [cwd, found.root]
        is_below_one = any(_names(pattern, found.folders_above(), ()) for pattern in self._exclude)
        return self.alias(names, paths) or name, is_below_one or self.hides(names, paths)

    def excludes(self, cwd: str, remote: str, located: Located | None) -> bool:
        found = clue(cwd, remote, located)
        return self.identify(found.name, cwd, found)[1]


def _names(pattern: str, names: Iterable[str], paths: Iterable[str]) -> bool:
    if pattern.startswith(("/", "~", "*/")):
        return any(place.within(path.strip("/"), [os.path.expanduser(pattern)]) for path in paths)
    return any(fnmatchcase(name.lower(), pattern.lower()) for name in names if name)


def name_all(clues: dict[int, Clue], in_git: set[str]) -> dict[int, str]:
    """Sessions that share a checkout or a remote are one project. So are those known only by the same name."""
    tops = {found.root for found in clues.values() if found.certain or found.root in in_git} - {"", "/"}
    homes = {top for top in tops if place.is_home(top)}
    clues = {session: _in_its_top(found, tops - homes) for session, found in clues.items()}
    projects = _connected(set(clues.values()))
    uses = Counter(clues.values())
    by_name: dict[str, list[tuple[Clue, set[Clue]]]] = defaultdict(list)
    for project in projects:
        best = max(project, key=lambda found: (bool(found.remote), uses[found], found))
        by_name[best.name.lower()].append((best, project))
    names: dict[Clue, str] = {}
    for namesakes in by_name.values():
        certain = [best for best, project in namesakes if any(found.certain for found in project)]
        plain = min(best.name for best in certain or [best for best, _ in namesakes])
        for best, project in namesakes:
            name = _qualified(best, certain) if len(certain) > 1 and best in certain else plain
            names |= dict.fromkeys(project, name)
    return {session: names[found] for session, found in clues.items()}


def _in_its_top(found: Clue, tops: set[str]) -> Clue:
    if found.certain:
        return found
    parts = found.root.split("/")
    above = ("/".join(parts[:end]) for end in range(len(parts) - 1, 1, -1))
    top = next((folder for folder in above if folder in tops), None)
    return _in_its_top(Clue(top, "", posixpath.basename(top), False), tops) if top else found


def _connected(clues: set[Clue]) -> list[set[Clue]]:
    groups: dict[str, set[Clue]] = {}
    for found in clues:
        # A temporary folder is reused for unrelated clones.
        reused = found.remote and place.locate("", found.root).scratch
        links = [link for link in (found.remote.lower(), "" if reused else found.root) if link] or [f"?{found.name}"]
        merged = {found}.union(*(groups.get(link, ()) for link in links))
        for link, group in groups.items():
            if not group.isdisjoint(merged):
                groups[link] = merged
        groups |= dict.fromkeys(links, merged)
    return list({id(group): group for group in groups.values()}.values())


def _qualified(found: Clue, namesakes: list[Clue]) -> str:
    short = ["/".join((other.remote or other.root).split("/")[-2:]) for other in (found, *namesakes)]
    return short[0] if short.count(short[0]) == 2 else found.remote or found.root
