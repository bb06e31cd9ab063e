"""A call that arrives through two hosts' settings is judged once. Its echo repeats a refusal, and nothing else."""

from daemon.hook.memory import Memory
from daemon.hosts.dialect import Heard
from store.events import digest, encode
from store.fire_events import content_of


def expect(memory: Memory, heard: Heard, via: str, refusal: str) -> None:
    if heard.twice:
        memory.awaited.append((_key(heard), via, refusal))


def earlier_refusal(memory: Memory, heard: Heard, via: str) -> str | None:
    """None unless this is an echo. The same thing through the same settings is the agent trying again."""
    key = _key(heard) if heard.twice else None
    for index, (awaited, first, _) in enumerate(memory.awaited):
        if awaited == key and first != via:
            return memory.awaited.pop(index)[2]
    return None


def _key(heard: Heard) -> int:
    return digest(encode([heard.moment, heard.call, *map(content_of, heard.steps)]))
