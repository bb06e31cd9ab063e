"""Requests to a path that does not exist. A status such as 404 has many causes, so the rule is about the paths."""

from collections.abc import Iterator

from daemon.mining.repairs import wording
from daemon.mining.repairs.draft import END, Draft, starting
from daemon.mining.repairs.failure import WITH_A_REPAIR, Clues, by_repair, grouped, occasions
from daemon.mining.repairs.invocation import HOST, is_plain
from daemon.mining.repairs.signatures import any_of, escape

_MAX_ROUTES = 3
_PLACEHOLDERS = {"OWNER": "[^/ ]+", "REPO": "[^/ ]+", "N": r"(?:\d+|[0-9a-f-]{12,}|\$[^/ ]+)"}


def drafts(repo: str | None, clues: Clues, harmless: Clues) -> Iterator[Draft]:
    for signature, same in grouped((clue for clue in clues if clue.data.route), lambda c: c.data.signature).items():
        failed, worked = (grouped(part, lambda clue: clue.data.route) for part in (same, harmless))
        # A path that also works failed for another reason, such as a wrong id. Now and then a pipe hides the error.
        wrong = {route for route in failed if occasions(failed[route]) > 2 * occasions(worked[route])}
        repairs = [pair for pair in by_repair(same, "route") if pair[0].old in wrong]
        repairs = [(change, shown) for change, shown in repairs if is_plain(change.old) and is_plain(change.new)]
        if not repairs or occasions(repairs[0][1]) < WITH_A_REPAIR:
            continue
        right: dict[str, str] = {}
        for change, _ in repairs[:_MAX_ROUTES]:
            right.setdefault(change.old, change.new)
        head = repairs[0][1][0].data.head
        paths = any_of(["/".join(_PLACEHOLDERS.get(part, escape(part)) for part in old.split("/")) for old in right])
        shape = {"command_rx": rf"{starting([head])}(?:.*\s)?['\"]?{HOST}?/?{paths}/?(?:['\"?]|{END})"}
        failures = [clue for clue in same if clue.data.route in right]
        yield Draft(f"routes {signature}", repo, failures, *wording.of_routes(head, right), [shape], shape)
