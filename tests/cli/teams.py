"""Checkouts to export to, and two people who share one through a bare repository."""

import os
import subprocess
from contextlib import chdir

from tests.support import Home, git, repository, run, say

NPM = """
title = "No npm"
statement = "Use pnpm instead."

[matcher]
event = "bash"
command = "npm install"
"""
TOKEN = "ghp_" + "a1B2" * 9
PRIVATE = ("/home/ann", "/Users/bob", "bob@corp.io", TOKEN, "\x1b")


def asked(top, *arguments):
    return subprocess.run(["git", "-C", top, *arguments], check=True, capture_output=True).stdout.decode()


def checkout(home, files=(), name="shop"):
    top = repository(home.path / name)
    identify(top)
    commit(top, dict(files))
    return top


def identify(top):
    git(top, "config", "user.name", "A")
    git(top, "config", "user.email", "a@example.com")


def commit(top, files):
    for name, content in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    git(top, "add", "-A")
    git(top, "commit", "--allow-empty", "-m", "Change")


def contents(folder):
    """Every file's bytes, by its path."""
    paths = (os.path.join(above, name) for above, _, names in os.walk(folder) for name in names)
    return {os.path.relpath(path, folder): (folder / path).read_bytes() for path in paths}


def force_pushes(home, cwd, sessions=3):
    for number in range(sessions):
        pushed = run(f"git push --force origin acme-deal-{number}")
        home.claude(
            f"{home.path.name}-push{number}", say("Ship it"), pushed, say("why did you force push? undo"), cwd=cwd
        )


class Mate(Home):
    """Runs each command in a clone of their own."""

    def __init__(self, path, origin):
        super().__init__(path)
        self.top = self.path / "shop"
        git(self.path, "clone", origin, self.top)
        identify(self.top)

    def run(self, *args, **options):
        with chdir(self.top):
            return super().run(*args, **options)

    def push(self, files=()):
        commit(self.top, dict(files))
        git(self.top, "push", "origin", "HEAD")

    def pull(self):
        git(self.top, "pull", "--ff-only")

    def book(self, *states):
        return [row for row in self.json("list") if row["state"] in states]


def team(folder):
    git(folder, "clone", "--bare", repository(folder / "start"), origin := folder / "shop.git")
    return Mate(folder / "ann", origin), Mate(folder / "bob", origin)
