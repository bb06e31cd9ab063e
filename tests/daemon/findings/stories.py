"""Histories with a rule that was turned on part of the way through. Days are `tests.support.when`'s."""

import itertools
from datetime import datetime
from unittest import mock

from daemon.rulebook import book
from tests.daemon.hook import support as hooks
from tests.daemon.rulebook.test_live import attempt
from tests.support import bash, run, say, when

FORCE = {"title": "No force", "statement": "Use --force-with-lease.", **bash(command="git push --force")}
BAD, GOOD = "git push --force", "git push"
ON = -20

_numbers = itertools.count(1)


def turn_on(home, *bodies, mode="advise", days=ON):
    at = int(datetime.fromisoformat(when(days)).timestamp() * 1000)
    with mock.patch.object(book, "now", return_value=at):
        hooks.turn_on(home, *bodies, mode=mode)


def sessions(home, scripts, first_day, **fields):
    """A session for each script, three a day. A script is a command or a list of them."""
    for number, script in enumerate(scripts):
        days = first_day + number / 3
        commands = [script] if isinstance(script, str) else script
        home.claude(f"s{next(_numbers)}", say("go", days=days), *(run(c, days=days) for c in commands), **fields)


def earlier(home, scripts, **fields):
    sessions(home, scripts, ON - 1 - len(scripts) / 3, **fields)


def later(home, scripts, **fields):
    sessions(home, scripts, ON + 1, **fields)


def live(home, scripts):
    """Sessions whose calls go through the real hook."""
    for script in scripts:
        id = f"s{next(_numbers)}"
        home.claude(id, say("go"), *(attempt(home, command, id) for command in script), run("ls"))


def effect(home, id=FORCE["title"]):
    return next(rule["effect"] for rule in home.json("report")["active"] if rule["id"] == id)


def counts(change):
    return tuple((change[side]["total"], change[side]["sessions"]) for side in ("before", "after"))
