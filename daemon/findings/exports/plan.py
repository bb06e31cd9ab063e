"""Which files an export writes, and what it has to leave out."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from daemon.findings.exports import instructions, makefile, private, rulefiles, skills, slugs, trees
from daemon.findings.exports.items import Item, LeftOut
from daemon.findings.exports.makefile import Target
from daemon.findings.exports.skills import Skill
from daemon.findings.exports.trees import Edit, Tree, UnwritableError, Write
from daemon.findings.report import Report
from daemon.mining.check import Habit, Sighting, id_of
from daemon.rulebook import marks
from store.database import Store

PROPOSALS = "proposals.json"

HookSettings = Callable[[str], tuple[str, Edit]]
"""For a host, its settings file in a project, and the edit that adds our hook."""


@dataclass
class Results:
    hosts: set[str]
    items: list[Item] = field(default_factory=list)
    targets: list[tuple[str, Target]] = field(default_factory=list)
    """Each with its repository, as are the skills."""
    skills: list[tuple[str, Skill]] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)

    def add_habits(self, store: Store, report: Report, mined: list[Habit], *, quotes: bool) -> None:
        selected = {session.key for session in report.history.sessions}
        by_text = {(habit.kind, habit.repo, habit.text): habit for habit in mined}

        def seen(habit: Habit) -> list[Sighting]:
            return [sighting for sighting in habit.sightings if sighting.session in selected]

        for repo, chain, sessions, _ in (w for w in report.workflows if w.sessions >= makefile.ENOUGH_SESSIONS):
            if target := makefile.target(seen(by_text["workflow", repo, chain]), sessions, quotes=quotes):
                self.targets.append((repo, target))
            else:
                self.left_out.append(LeftOut(f"A workflow of {repo}", "its commands vary too much, or are private"))
        for request in (request for request in report.requests if request.verdict == "propose"):
            habit = by_text["request", request.repo, request.text]
            self.skills.append((request.repo, skills.of_request(store, habit, seen(habit), quotes=quotes)))


class Plan:
    def __init__(self, tree: Tree, results: Results, hook_settings: HookSettings) -> None:
        self._tree, self._results, self._hook_settings = tree, results, hook_settings
        self._writes: dict[str, Write] = {}
        names = slugs.distinct({item.id: item.rule.title for item in results.items})
        self._items = [item._replace(name=names[item.id]) for item in results.items]
        self.left_out = list(results.left_out)
        self.shared: list[Item] = []
        """The rules that reach the project."""

    @property
    def writes(self) -> list[Write]:
        return [write for write in self._writes.values() if write.new != (write.old or b"")]

    def for_folder(self, repo: str | None) -> None:
        """Laid out like a repository. With several, each gets a subfolder."""
        results = self._results
        if results.items or not self._tree.names(""):
            self._add(PROPOSALS, "rules for `rules propose`", partial(_proposals, results.items))
        named = {name for item in results.items for name in item.rule.scope_repos}
        repos = [repo] if repo else sorted(named.union(name for name, _ in (*results.targets, *results.skills)))
        folders = slugs.distinct({id_of(name): private.line(name) for name in repos})
        for name in repos or [""]:
            top = f"{folders[id_of(name)]}/" if len(repos) > 1 else ""
            items = [item for item in self._items if repo or _holds_in(item, name)]
            self._project(top, name, items, [skill for of, skill in results.skills if of == name])
            self._memories(top, [item for item in items if item.place == "memory" and not item.written_down])

    def for_branch(self, repo: str) -> None:
        items = []
        for item in self._items:
            if not _holds_in(item, repo):
                self.left_out.append(LeftOut(named(item), "it is for another repository"))
            elif item.place == "memory":
                self.left_out.append(LeftOut(named(item), "it is for your own memory files, which --out writes"))
            else:
                items.append(item)
        self._project("", repo, items, [skill for of, skill in self._results.skills if of == repo and skill.is_routine])

    def _project(self, top: str, repo: str, items: list[Item], found: list[Skill]) -> None:
        hosts, rules = self._results.hosts, [item for item in items if item.place == "project"]
        checked = [item for item in rules if item.rule.lane != "note"]
        # A note would be said twice: by the instruction file, and by the hook.
        for item in checked:
            path = rulefiles.path_of(item, self._tree, top, self._writes)
            self._add(path, item.rule.title, partial(rulefiles.content, item))
        if lines := [item for item in rules if not item.written_down]:
            for path in instructions.files(self._tree, top, hosts):
                self._add(path, "instruction lines, with their evidence", partial(instructions.with_lines, lines))
        for path, edit in map(self._hook_settings, sorted(hosts) if checked else ()):
            self._add(top + path, "hooks for whoever has `rules` installed", edit)
        if targets := [target for of, target in self._results.targets if of == repo]:
            self._add(top + makefile.NAME, "recurring workflows", partial(makefile.content, targets))
        folders = [".claude"] * ("claude" in hosts) + [".agents"] * ("codex" in hosts or "claude" not in hosts)
        for skill in [*found, *(skills.of_item(item) for item in items if item.place == "skill")]:
            for folder in folders:
                self._add(f"{top}{folder}/skills/{skill.name}/SKILL.md", "a skill", partial(_new, skill.text))
        for item in (item for item in items if item.place == "path"):
            path, text = f"{top}.claude/rules/{item.name}.md", instructions.path_rule(item)
            self._add(path, "a path-scoped rule", partial(_new, text))
        elsewhere = (item for item in items if item.place == "elsewhere")
        self.left_out += [
            LeftOut(named(item), f"it is no text for an agent: see `rules show {item.id}`") for item in elsewhere
        ]
        self.shared += [item for item in items if item.place not in ("memory", "elsewhere")]

    def _memories(self, top: str, items: list[Item]) -> None:
        folder = f"{top}{instructions.MEMORY}"
        for item in items:
            text = instructions.memory(item)
            self._add(f"{folder}/{item.name}.md", "a memory", partial(_new, text))
        if items:
            self._add(f"{folder}/MEMORY.md", "their index lines", partial(instructions.with_index, items))

    def _add(self, path: str, what: str, edit: Edit) -> None:
        try:
            write = trees.planned(self._tree, path, what, edit)
            self._writes.setdefault(write.path, write)  # two names may lead to one file
        except UnwritableError as error:
            self.left_out.append(LeftOut(path, str(error)))


def named(item: Item) -> str:
    return f'{item.id} "{item.rule.title}"'


def _holds_in(item: Item, repo: str) -> bool:
    return marks.meet(item.rule.scope_repos, [private.line(repo)])


def _new(text: str, old: bytes | None) -> bytes:
    """People improve these by hand."""
    if old and old != text.encode():
        raise UnwritableError("it already exists")
    return text.encode()


def _proposals(items: Iterable[Item], old: bytes | None) -> bytes:
    if old and not _is_rules(old):
        raise UnwritableError("the file of that name is not ours")
    rules = [{**item.rule.body(), "why": " ".join(filter(None, (item.rule.why, item.evidence)))} for item in items]
    return (json.dumps(rules, indent=2, ensure_ascii=False) + "\n").encode()


def _is_rules(data: bytes) -> bool:
    try:
        return all({"title", "statement", "delivery", "why"} <= row.keys() for row in json.loads(data))
    except (ValueError, TypeError, AttributeError, RecursionError):
        return False
