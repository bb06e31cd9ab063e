"""From what fired to what the agent is told, and whether its call is refused."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from daemon.engine.state import Fire
from daemon.hook.memory import Memory
from store.fire_events import SIGNATURE, Action

if TYPE_CHECKING:
    from daemon.engine.schema import Rule

MAX_ADVICE = 2
MAX_TEXT = 8000  # hosts cut what is over 10,000 characters

_ENDINGS = {
    "blocked": "This call was not run, and repeating it will not help. Follow the rule, or ask the user.",
    "paused": "This call was not run. Follow the rule. If this call really is right, repeat it unchanged.",
}


class Reply(NamedTuple):
    text: str
    refuse: bool
    actions: dict[str, Action]
    """For each rule that fired."""


def reply(rules: Mapping[str, "Rule"], fires: list[Fire], memory: Memory, content: int) -> Reply:
    """`content` identifies the whole call, so that a paused one is known when it comes again."""
    ids = list(dict.fromkeys(fire.rule for fire in fires))
    blocks = [id for id in ids if rules[id].mode == "block"]
    # With no memory, a pause could never be lifted.
    pauses = [id for id in ids if rules[id].mode == "pause" and memory.lasting]
    actions: dict[str, Action] = dict.fromkeys(blocks, "blocked")
    if blocks or any((id, content) not in memory.paused for id in pauses):
        actions |= dict.fromkeys(pauses, "paused")
        memory.paused += [(id, content) for id in pauses if not blocks]
    else:
        actions |= dict.fromkeys(pauses, "overridden")
        memory.paused = [pause for pause in memory.paused if pause[1] != content]
    refusing = [id for id, action in actions.items() if action != "overridden"]

    fresh = list(dict.fromkeys(fire.rule for fire in fires if not fire.muted and fire.rule not in actions))
    notes = [id for id in fresh if rules[id].lane == "note"]
    lines = _within_limit(rules, [*refusing, *(notes or fresh[:MAX_ADVICE])])
    memory.engine.told -= set(fresh) - lines.keys()  # what did not fit is given the next time
    actions |= {id: "advised" if id in lines else "muted" for id in ids if id not in actions}
    said = [line for id, line in lines.items() if id in refusing]
    if refusing:
        said.append(f"{SIGNATURE} {_ENDINGS['blocked' if blocks else 'paused']}")
    said += [line for id, line in lines.items() if id not in refusing]
    return Reply("\n".join(said), bool(refusing), actions)


def reminder(rules: Mapping[str, "Rule"], given: Reply, told: set[str]) -> Reply:
    """After compaction: the notes, then whatever else the agent had been told."""
    ids = [*given.actions, *(id for id in rules if id in told and rules[id].lane != "note")]
    return given._replace(text="\n".join(_within_limit(rules, ids).values()))


def _within_limit(rules: Mapping[str, "Rule"], ids: list[str]) -> dict[str, str]:
    lines, size = {}, 0
    for id in ids:
        line = f"{SIGNATURE} {rules[id].title.removesuffix('.')}: {rules[id].statement}"
        if (size := size + len(line) + 1) <= MAX_TEXT:
            lines[id] = line
    return lines
