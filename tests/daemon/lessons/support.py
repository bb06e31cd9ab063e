"""Sessions, facets and stand-in readers for the tests of lessons."""

import json
import shlex
import sys

from tests.support import message, run, say

QUOTE = "No, amounts go in integer cents, because floats broke the tax totals."
CENTS = {
    "title": "Keep money in integer cents",
    "rule": "Store money amounts as integer cents.",
    "why": "Floats broke the tax totals.",
    "applies_when": "adding a price field",
    "quote": QUOTE,
    "admit": ["A1"],
}


def reply(text, **fields):
    return message("assistant", [{"type": "text", "text": text}], **fields)


def session(home, id, *more, quote=QUOTE, days=0, **fields):
    opening = [say(f"Add a price to the cart ({id})", days=days), run("ls", "cart.py", days=days)]
    ending = [reply("I added it as a float.", days=days), say(quote, days=days)]
    return home.claude(id, *opening, *more, *ending, **fields)


def stamps(home):
    return {row["id"]: row["stamp"] for row in home.json("sessions", "list", "--all", "--all-repos")}


def facet(home, id, **fields):
    return {
        "session_id": id,
        "stamp": stamps(home)[id],
        "underlying_goal": "Add a price",
        "outcome": "mostly",
        **fields,
    }


def mark(home, *facets, exit_code=0, options=()):
    file = home.write("facets.json", json.dumps(facets))
    result = home.run("sessions", "mark", file, "--yes", "--json", *options, exit_code=exit_code)
    return json.loads(result.stdout)["sessions"]


def queued(home, *options):
    return [row["id"] for row in home.json("sessions", "queue", "--all", *options)]


_READER = """
import json, os, re, subprocess, sys, time
prompt = sys.stdin.read()
with open({log!r}, "a") as log:
    print(json.dumps(prompt), file=log)
sessions = re.findall(r"^## session_id=(\\S+) stamp=(\\S+)", prompt, re.M)
items = re.findall(r"^- id=(\\w+)", prompt, re.M)
def facets(**fields):
    common = dict(underlying_goal="Add a price", outcome="mostly")
    print(json.dumps(dict(facets=[dict(session_id=id, stamp=stamp, **common, **fields) for id, stamp in sessions])))
{script}
"""


class StandIn:
    """A reader command that runs the script, and notes each prompt."""

    def __init__(self, home, script="facets()"):
        self._log = home.write("prompts.jsonl", "")
        program = home.write("reader.py", _READER.format(log=str(self._log), script=script))
        self.command = shlex.join([sys.executable, "-IS", str(program)])

    @property
    def prompts(self):
        return [json.loads(line) for line in self._log.read_text().splitlines()]
