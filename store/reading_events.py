"""What readers were asked and what they answered. Stored as arrays, so add a field only at the end, with a default.

An event with text from a session names that session, and so is erased with it.
"""

from msgspec import Struct

LESSON_ORDER = "lesson order"
"""The note that lists lessons' ids, the best first."""
LESSONS_WRITTEN_DOWN = "lessons written down"
"""The note that has, by a lesson's id, the instruction file that says it."""


class Place(Struct, array_like=True, frozen=True):
    """One of the person's turns."""

    step: int
    at: int


class Read(Struct, array_like=True, tag="read"):
    stamp: str
    at: int
    reader: str
    facet: str
    """As JSON. Empty if the reader found nothing."""
    places: dict[str, Place]
    """Where each of the facet's quotes was said."""
    recorded: tuple[str, ...] = ()
    """Those of its standards that were already written down somewhere."""
    turns: dict[int, Place] = {}
    """By number, those that the facet gives as evidence."""


class Missed(Struct, array_like=True, tag="missed"):
    """A reader was sent the session, and gave no usable facet."""

    stamp: str
    at: int


class Shaped(Struct, array_like=True, tag="shaped"):
    """The reader's check for a sentence, standard or lesson."""

    id: str
    at: int
    body: str
    """The rule as JSON. Empty if no check fits."""
    sessions: tuple[int, ...]
    """It is erased with any of these. A sentence has none, and its check goes whenever a session is forgotten."""


class Asked(Struct, array_like=True, tag="asked"):
    """Written before each call, so that the daily caps survive a crash."""

    at: int
    size: int
    after: int
    """The log's head, since equal events would share a key."""


class Swept(Struct, array_like=True, tag="swept"):
    """A sweep's record. It holds ids and no text."""

    at: int
    sessions: int
    failures: int
    changes: dict[str, list[str]]
    """The lessons that were added, merged, promoted, dropped, rejected or that recurred."""
    states: dict[str, tuple[str, int, int]]
    """Each lesson's state, sessions and recurrences, for the next sweep to compare with."""
    unshaped: list[str]
    """What still waited for a check, and so is no reason for another call."""
    after: int
