"""Shell chains that recur, which a make target could name."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from daemon.engine.shell import Command
from daemon.ingest.history import SessionRow
from daemon.mining.check import Habit, Sighting
from daemon.mining.commands import LOOKING, leading_words
from daemon.mining.miner import Clue, Scene
from store.steps import Run

Noted = tuple[str, str]
"""The chain's shape, and its commands as they were run."""

ENOUGH_SESSIONS = 3
_MAX_LENGTH = 300
# Looking around is no workflow, and a commit's message is never the same twice.
_PLUMBING = re.compile(
    rf"(?:{LOOKING}|diff|mkdir|rm|cp|mv|export|set|source|chmod|touch|tee|python3?"
    r"|git (?:-C \S+ )?(?:status|diff|log|show|branch|rev-parse|remote|add|commit|stash)"
    r"|gh \w+ (?:view|list|diff))(?:\s|$)|\["
)


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    seen = set()
    for index, entry in enumerate(scene.entries):
        if type(entry.step) is Run and _may_be_a_chain(text := entry.step.command):
            work = [command for command in scene.script(text).commands if _is_work(command)]
            work = [command for command in work if not any(_runs(o, command) for o in work if o is not command)]
            shape = " && ".join(map(_shape, work))
            if len(work) > 1 and _is_a_chain(work) and shape not in seen and entry.own:
                seen.add(shape)
                folder = scene.place(entry.step.cwd, work[0].cwd)
                moves = [f"cd {shlex.quote(folder.path)}"] if work[0].cwd and _is_subfolder(folder.path) else []
                yield index, (shape, " && ".join([*moves, *(" ".join(command.source.written) for command in work)]))


def _runs(outer: Command, inner: Command) -> bool:
    """Then the outer one's text already holds it."""
    return bool(outer.source.substitutions) and inner.text in re.split("[(`]", outer.text, maxsplit=1)[-1]


def _is_a_chain(work: list[Command]) -> bool:
    """Joined with `&&`, they must still do the same."""
    feeds = any(command.piped_to & other.bit for command in work for other in work)
    return bool(work[-1].follows) and not feeds


def _is_subfolder(path: str) -> bool:
    return bool(path) and path[0] not in "./~$"


def _may_be_a_chain(text: str) -> bool:
    if "&&" not in text or len(text) > _MAX_LENGTH:
        return False
    return sum(not _PLUMBING.match(part.strip()) for part in text.split("&&")) > 1


def _is_work(command: Command) -> bool:
    return bool(command.argvs) and not _PLUMBING.match(command.forms[-1])


def _shape(command: Command) -> str:
    return " ".join(leading_words(command.argvs[-1])[:3])


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Habit]:
    chains: dict[tuple[str, str], list[Sighting]] = defaultdict(list)
    for session, step, at, (shape, text) in clues:
        chains[session.repo, shape].append(Sighting(session.key, step, at, text))
    for (repo, _), sightings in chains.items():
        usual, times = Counter(sighting.detail for sighting in sightings).most_common(1)[0]
        if len(sightings) >= ENOUGH_SESSIONS and times > 1:
            yield Habit("workflow", repo, usual, tuple(sightings))
