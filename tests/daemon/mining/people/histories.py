"""Made-up sessions, mined by one miner as the pipeline would."""

import msgspec

from daemon.engine import programs
from daemon.ingest.history import DAY, SessionRow
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import MINERS
from store.sessions import Entry, Session
from store.steps import Edit, Prompt, Result, Run, Say
from tests import support


def say(text):
    return Say("", text), None


def scripted(text):
    return Prompt("", text), None


def run(command, output="", exit=0):
    return Run("", command), Result.of_exit("", exit, output)


def edit(path, added="changed"):
    return Edit("", f"{support.SHOP}/{path}", added), None


def refused(step):
    return step[0], Result("", "rejected")


def mine(name, *sessions, quiet=0, repos=()):
    """`quiet` more sessions hold nothing. `repos` names the repository of each session."""
    miner, clues, rows = MINERS[name], [], {}
    for key, steps in enumerate([*sessions, *[[]] * quiet]):
        repo, start = repos[key] if repos else "shop", key * DAY
        rows[key] = SessionRow(key, str(key), "claude", repo, support.SHOP, support.SHOP, start, start, 1, 1, 1, 0, "")
        steps = [say("Start on the cart"), *steps]
        entries = [Entry(step, 1000 * key + at, start + at, True, result) for at, (step, result) in enumerate(steps)]
        for at, data in miner.observe(Scene(Session(key, support.SHOP, "", entries), programs.wrappers())):
            stored = msgspec.msgpack.decode(msgspec.msgpack.encode(data), type=miner.Noted)
            assert not stored.quote or stored.quote in entries[at].step.text
            clues.append(Clue(rows[key], entries[at].key, entries[at].at, stored))
    return list(miner.propose(clues, rows))


def titles(name, *sessions, **options):
    return [check.rule.title for check in mine(name, *sessions, **options)]


def fires(check, *case):
    return support.fires(check.rule.body(), *case)


def changed(path, added="changed"):
    return {"edit": path, "added": added}
