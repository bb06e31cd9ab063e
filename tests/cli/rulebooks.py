"""Rule files, and a rulebook to look into."""

import itertools
import json

_numbers = itertools.count(1)


def command(title, *commands, statement="Do it another way.", **fields):
    return {"title": title, "statement": statement, "matcher": {"event": "bash", "command": commands}, **fields}


def saved(home, *bodies):
    return home.write(f"rules-{next(_numbers)}.json", json.dumps(bodies))


def propose(home, body, *flags):
    (filing,) = home.json("propose", saved(home, body), "--yes", *flags)["rules"]
    return filing


def turned_on(home, body, *flags):
    id = propose(home, body)["id"]
    home.run("activate", id, "--yes", *flags)
    return id


def states(home):
    return {row["id"]: row["state"] for row in home.json("list")}


def kinds(filing):
    return [(conflict["kind"], conflict["id"]) for conflict in filing["conflicts"]]


def candidate(home, name):
    return home.proposals()[name]["id"]
