"""Reading a repository's `.rules/` folder. Anyone may have written it, so a bad file costs only itself."""

import os
from pathlib import Path
from typing import NamedTuple

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Rule
from daemon.hosts.files import printable
from daemon.rulebook import cases, drafts, files, marks
from daemon.rulebook.book import REPO
from daemon.rulebook.drafts import Draft
from daemon.rulebook.visible import INVISIBLE
from store.errors import RulesError

FOLDER = ".rules"
MAX_FILES = 500
MAX_BYTES = 64_000

_MEANT_AS_RULES = (".toml", ".json", ".yaml", ".yml")


class Found(NamedTuple):
    drafts: list[Draft]
    problems: list[str]
    unread: list[str]
    """The paths in the repository of the files that were skipped."""


def paths(top: str) -> list[Path]:
    try:
        names = sorted(os.listdir(folder := Path(top, FOLDER)))
    except OSError:  # most repositories have none, and another tool keeps a file of that name
        return []
    return [folder / name for name in names if name.lower().endswith(_MEANT_AS_RULES) and not name.startswith(".")]


def read(top: str, repo: str, wrappers: tuple[str, ...]) -> Found:
    found, listed = Found([], [], []), paths(top)
    titles: dict[str, Path] = {}
    for path in listed[:MAX_FILES]:
        name = printable(f"{FOLDER}/{path.name}")
        try:
            draft = as_filed(_checked(path, wrappers), repo, name)
            if (first := titles.setdefault(marks.title(draft.rule), path)) != path:
                raise RulesError(f"{path} has the same title as {first.name}.", "Give each rule a title of its own.")
            found.drafts.append(draft)
        except (RulesError, OSError) as error:
            found.problems.append(printable(" ".join(str(error).split()))[:1000])
            found.unread.append(name)
    if len(listed) > MAX_FILES:
        found.problems.append(f"{listed[0].parent} has {len(listed):,} rule files. Keep it to {MAX_FILES}.")
    return found


def as_filed(rule: Rule, repo: str, name: str) -> Draft:
    """Whatever the file says, it reaches only its own repository, and cannot name a rule to replace."""
    fixed = {
        "scope_repos": (repo,),
        "source": FOLDER,
        "source_ref": name,
        "supersedes_rule_id": None,
        "claude_md": None,
    }
    stored = drafts.storable(rule.model_copy(update=fixed))
    return drafts.written(rule)._replace(rule=stored, candidate=f"{repo}/{name}", book=REPO)


def _checked(path: Path, wrappers: tuple[str, ...]) -> Rule:
    if path.suffix.lower() != ".toml":
        raise RulesError(f"{path} is not a TOML file.", "Write the rule in a file that ends in .toml.")
    if path.is_symlink() or not path.is_file():
        raise RulesError(f"{path} is not a plain file.", "Put the rule itself there, not a link or a folder.")
    if path.stat().st_size > MAX_BYTES:
        raise RulesError(f"{path} is over {MAX_BYTES // 1000} KB.", "Shorten it.")
    if len(rules := files.load(path)) != 1:
        raise RulesError(f"{path} holds {len(rules)} rules.", "Keep one rule in each file.")
    (rule,) = rules
    if hidden := INVISIBLE.search(rule.title + rule.statement):
        raise RulesError(
            f"{path} has the invisible character U+{ord(hidden[0]):04X} in its title or statement.",
            "Remove it, so that you see all that the agent would be told.",
        )
    if not all(trial.passed for trial in cases.try_examples(RuleSet({"": rule}, wrappers), "")):
        raise RulesError(f"{path} fails its own examples.", "`rules test FILE` shows which.")
    return rule
