"""Is a person's turn a correction, and does it state a lasting standard? By its words and what happened around it."""

from daemon.ingest.signals import features, model
from daemon.ingest.signals.model import VERSION, Flags
from daemon.ingest.signals.pasted import own_words
from daemon.ingest.signals.scenes import scenes_of
from store.sessions import Entry

__all__ = ["VERSION", "Flags", "own_words", "states_standard", "turns"]

_last: tuple[list[Entry], list[tuple[Entry, Flags]]] = [], []


def turns(entries: list[Entry]) -> list[tuple[Entry, Flags]]:
    """Each of the person's turns, copied ones included."""
    global _last
    if (known := _last)[0] is not entries:  # several projections ask about one session in a row
        trained = model.load()
        flagged = [(scene.entry, trained.flags(features.of_turn(scene))) for scene in scenes_of(entries)]
        known = _last = entries, flagged
    return known[1]


def states_standard(sentence: str) -> bool:
    """Whether these words alone say how things should be done from now on."""
    trained, found = model.load(), features.of_text(sentence)
    return found.is_worded_as_a_rule() and trained.standard.score(found) > trained.sentence_threshold
