"""The report's scoreboard of lessons, for people and for scripts."""

from collections import Counter
from typing import Any

from cli.blocks import Block, Field, Item, Line, Section
from cli.sweeps import lesson_text
from cli.text import count, one_line
from daemon.findings.scoreboard import Accepted, Scoreboard
from daemon.lessons import routing

_BEST = 5
_STATES = {
    "accepted": "accepted",
    "proposed": "proposed",
    "new": "waiting for your answer",
    "watching": "waiting for a second sighting",
    "dismissed": "dismissed by you",
    "rejected": "rejected",
    "dropped": "dropped",
}


def section(board: Scoreboard | None) -> Section:
    blocks: list[Block] = []
    if board:
        blocks += [*_health(board), *map(_accepted, board.accepted)]
        if board.waiting:
            blocks.append(Line("The best of those that wait. `rules sweep --all` has their text:", "quiet"))
            blocks += map(lesson_text.brief, board.waiting[:_BEST])
    return Section("Lesson scoreboard", blocks)


def _health(board: Scoreboard) -> list[Field]:
    health = board.health
    states = ", ".join(
        f"{health.states[state]:,} {words}" for state, words in _STATES.items() if state in health.states
    )
    found = [Field("Lessons", f"{states}.")]
    if alive := sum(health.routes.values()):
        grounds = f"Of {alive:,} open or accepted, {health.seen_again:,} came up more than once and {health.quoted:,}"
        found.append(
            Field("Evidence", f"{grounds} came with your own words. Mean confidence: {health.confidence:.0%}.")
        )
        places = Counter({words: health.routes.get(route, 0) for route, words in routing.PLACES.items()})
        found.append(Field("Routed", ", ".join(f"{n:,} as {words}" for words, n in places.most_common() if n) + "."))
    if health.promoted:
        found.append(
            Field("To promote", f"{count(health.promoted, 'keeps', 'keep')} coming up, so a check would do better.")
        )
    if board.accepted:
        found.append(Field("Recurred", f"{health.recurred:,} of {len(board.accepted):,} accepted."))
    return found


def _accepted(each: Accepted) -> Item:
    read, recurred = count(each.read_since, "session"), len(each.lesson.recurred)
    fate = f"it recurred in {recurred:,} of {read} read" if recurred else f"it has held in {read} read"
    text = f"{fate if each.read_since else 'no session has been read'} since you accepted it"
    return Item(f"{one_line(each.lesson.lesson.title)}: {text}.", each.lesson.id)


def as_json(board: Scoreboard | None) -> dict[str, Any] | None:
    if not board:
        return None
    accepted = [{"id": each.id, "recurred": len(each.recurred), "read_since": read} for each, read in board.accepted]
    return {**board.health._asdict(), "accepted": accepted, "waiting": [each.id for each in board.waiting]}
