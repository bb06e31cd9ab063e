"""Showing an export's files, asking, and then writing them to a folder or a branch."""

import os
import shlex
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cli import confirm, workspace
from cli.text import count, one_line, print_json, say, short_path, verbatim
from daemon import git, progress
from daemon.findings.exports import markdown
from daemon.findings.exports.branch import Branch
from daemon.findings.exports.plan import Plan, Results
from daemon.findings.exports.trees import Folder, Write
from daemon.ingest import history
from daemon.ingest.history import History, Selection
from daemon.service import changes, projecthooks
from store.database import Store
from store.errors import UsageError


class Run(NamedTuple):
    dry_run: bool
    yes: bool
    as_json: bool


class Checkout(NamedTuple):
    top: str
    repo: str


def checkout(store: Store, selection: Selection) -> Checkout:
    """Of the repository that --repo names, else of this folder."""
    folders = [os.getcwd()]
    wanted = selection.repo and history.find_repo(store, rows := history.everything(store), selection.repo)
    if wanted:
        given = os.path.abspath(os.path.expanduser(selection.repo or ""))
        folders = [given, *folders, *dict.fromkeys(row.root for row in rows if row.repo == wanted)]
    for top in (git.ask(folder, "rev-parse", "--show-toplevel") for folder in folders if os.path.isdir(folder)):
        if top and (repo := history.select(store, Selection(folder=top)).repo) and wanted in (None, repo):
            return Checkout(top, repo)
    where = f"No checkout of {wanted} was found." if wanted else "This folder is not in a git repository."
    raise UsageError(where, "Run the command inside the repository, or give --repo PATH.")


def folder(run: Run, out: Path, results: Results, selected: History) -> None:
    tree = Folder(out.expanduser())
    plan = Plan(tree, results, partial(projecthooks.settings, os.environ, tree.top))
    plan.for_folder(selected.repo)
    where = short_path(str(out if out.name not in ("", "..") else tree.top))
    if done := _agreed(run, plan, f"in {where}"):
        for each in progress.counted("write", plan.writes, len(plan.writes)):
            write(tree, each)
    if run.as_json:
        _print(run, plan, out=str(tree.top))
    elif not (done and (results.items or results.targets or results.skills)):
        _nothing_written(plan, results, selected)
    else:
        wrote = f"Wrote {count(len(plan.writes), 'file')} in {where}."
        merging = "copy what you want. `rules export --branch NAME` merges them with a repository's own files"
        say(f"{wrote} Next: {'review with `git status`' if (tree.top / '.git').exists() else merging}.", bold=True)


def write(tree: Folder, change: Write) -> None:
    """A new file gets the usual permissions, not those of our private ones, since it is for sharing."""
    private = os.umask(0o022)
    try:
        (path := tree.top / change.path).parent.mkdir(parents=True, exist_ok=True)
        changes.write(path, change.new)
    finally:
        os.umask(private)
    if change.old is None:
        path.chmod(0o644)


def branch(run: Run, name: str, place: Checkout, results: Results, selected: History) -> None:
    tree = Branch(place.top, name)
    plan = Plan(tree, results, partial(projecthooks.settings, os.environ, None))
    plan.for_branch(place.repo)
    done = _agreed(run, plan, f"on the new branch {name}, from {tree.base}")
    commit = tree.commit(plan.writes, _message(plan)) if done else None
    steps = _pull_request(tree)
    if run.as_json:
        _print(run, plan, branch=name, base=tree.base, commit=commit, next=steps)
    elif not commit:
        _nothing_written(plan, results, selected)
    else:
        say(f"Committed {count(len(plan.writes), 'file')} on {name}. Your checkout is as it was.")
        say(f"Read it with: git show {shlex.quote(name)} --")
        verbatim(f"Next, to open the pull request{'' if tree.remote else ', add a remote and run'}: {steps}", bold=True)


def _pull_request(tree: Branch) -> str:
    elsewhere = git.ask(os.getcwd(), "rev-parse", "--show-toplevel") != tree.top
    steps = [
        ["git", "push", "-u", tree.remote or "origin", tree.name],
        ["gh", "pr", "create", "--head", tree.name, "--fill"],
    ]
    return " && ".join(map(shlex.join, [*[["cd", tree.top]] * elsewhere, *steps]))


def _message(plan: Plan) -> str:
    """It becomes the pull request's description."""
    rules = plan.shared
    subject = f"Add {count(len(rules), 'rule')} for coding agents" if rules else "Add workflows for coding agents"
    lines = [
        f"- {markdown.text(item.rule.title.rstrip('.'))}. {markdown.text(item.evidence)}".rstrip() for item in rules
    ]
    notice = (
        "Agents read instruction files and skills as soon as this is merged.\n"
        "A rule in .rules/ binds nobody until they run `rules activate` on it,\n"
        "and the hook settings do nothing for someone who does not use `rules`."
    )
    return "\n\n".join(filter(None, (subject, "\n".join(lines), notice))) + "\n"


def _agreed(run: Run, plan: Plan, where: str) -> bool:
    if not run.as_json:
        width = max((len(each.path) for each in plan.writes), default=0)
        for each in plan.writes:
            say(one_line(each.what), f"{'add   ' if each.old is None else 'change'}  {each.path:{width}}  ")
        for what, why in plan.left_out:
            say(f"Left out: {what}, since {why}.", fg="yellow")
    if run.dry_run or not plan.writes:
        return False
    confirm.ask(f"Write {count(len(plan.writes), 'file')} {where}?", run.yes)
    return True


def _nothing_written(plan: Plan, results: Results, selected: History) -> None:
    if not (results.items or results.targets or results.skills or results.left_out):
        nothing = f"The report offers nothing {workspace.scope(selected)}."
        say(nothing if selected.sessions else workspace.why_empty(selected))
        say("Next: to export rules that you have filed, give their ids from `rules list`.", bold=True)
    elif plan.writes:
        say(f"This would write {count(len(plan.writes), 'file')}. Next: run it again without --dry-run.", bold=True)
    else:
        say("There is nothing new to write. Next: give ids from `rules list` or `rules report`.", bold=True)


def _print(run: Run, plan: Plan, **more: object) -> None:
    files = [{"path": each.path, "what": each.what, "new": each.old is None} for each in plan.writes]
    print_json({"dry_run": run.dry_run, **more, "files": files, "left_out": [row._asdict() for row in plan.left_out]})
