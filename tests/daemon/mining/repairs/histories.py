"""Made-up histories, and the rules that the repair miner finds in them."""

import msgspec

from daemon.engine import programs
from daemon.engine.ruleset import RuleSet
from daemon.ingest.history import SessionRow
from daemon.mining import repairs
from daemon.mining.miner import Clue, Scene
from daemon.rulebook import cases
from store.sessions import Entry, Session
from store.steps import Edit, Result, Run, Say
from tests.support import SHOP

EDIT = Edit("", f"{SHOP}/src/cart.py", "total = 0")


def failed(command, output, exit=1):
    return {"run": command, "exit": exit, "output": output}


def ok(command, output="done"):
    return failed(command, output, 0)


def _entry(key, step):
    step = ok(step) if isinstance(step, str) else step
    if isinstance(step, Say | Edit):
        return Entry(step, key, key, True)
    return Entry(Run("", step["run"], SHOP), key, key, True, Result.of_exit("", step["exit"], step["output"]))


def mined(*sessions, repos=("shop",), turns=1):
    """Each rule's shapes. A session is a list of steps, and sessions take turns over the repositories."""
    clues, rows = [], {}
    for key, steps in enumerate(sessions):
        row = SessionRow(key, str(key), "claude", repos[key % len(repos)], SHOP, SHOP, key, key, 1, turns, 1, 0, "")
        rows[key] = row
        scene = Scene(Session(key, SHOP, SHOP, [_entry(*pair) for pair in enumerate(steps)]), programs.wrappers())
        for index, noted in repairs.observe(scene):
            stored = msgspec.msgpack.decode(msgspec.msgpack.encode(noted), type=repairs.Noted)
            clues.append(Clue(row, index, index, stored))
    rules = {}
    for check in repairs.propose(clues, rows):
        assert all(trial.passed for trial in cases.try_examples(RuleSet({"": check.rule}), ""))
        rules.setdefault(check.id, []).append(check)
    return list(rules.values())


def fires(check, step):
    case = cases.Cases.model_validate([step]).root[0]
    return bool(cases.fired(RuleSet({"": check.rule}), case))
