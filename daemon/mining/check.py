"""A candidate rule, with where it came from and how to weigh it."""

from hashlib import blake2b
from typing import Literal, NamedTuple

from msgspec import Struct

from daemon.engine.fields import Pattern
from daemon.engine.schema import Model, Rule

Harm = Literal["irreversible", "risky", "misleading", "wasteful"]
Audience = Literal["org", "repo", "machine"]
Origin = Literal["declared", "asserted", "observed", "starter"]


class Weighing(Model):
    harm: Harm
    audience: Audience
    shown_by: Literal["damage", "act", "habit", "sightings"] = "damage"
    """What earns a proposal, short of damage: nothing, the act in enough sessions, its breaking a habit, or what
    its miner saw."""
    needs: int = 3
    """How many independent sessions are enough."""
    fires_in: int = 0
    """In how many it has to fire besides, if its sightings are only a reader's opinion."""
    undo_rx: Pattern | None = None
    """A command soon after that shows it was a mistake."""
    retry_of_rx: Pattern | None = None
    """A command whose failure just before makes it one, such as a commit before the hooks are skipped."""


class Sighting(Struct, frozen=True):
    """One place in history that a candidate was drawn from."""

    session: int
    step: int
    at: int
    detail: str = ""
    """The command, error or path."""
    quote: str = ""
    """The person's own words, exactly."""
    repair: str = ""
    """The command that then worked."""


class Declaration(Struct, frozen=True):
    """One directive of an instruction file."""

    repo: str | None
    """None if it applies to every repository."""
    path: str
    heading: str
    text: str
    commit: str = ""
    since: int | None = None
    """When git shows that it was written."""
    enforced_by: str = ""
    """The linter or hook that already checks it."""
    why_not: str = ""
    """Why it could not become a check."""


class Prescription(Struct, frozen=True):
    """A sentence, row or line of an instruction file that gives commands to run."""

    sentence: Declaration
    commands: tuple[str, ...] = ()
    prefix: str = ""
    """What it says to put before every command."""


class Check(NamedTuple):
    """Checks that share an id are shapes of one rule, the preferred first. Replay decides between them."""

    id: str
    name: str
    """The catalogue's file, or the miner."""
    rule: Rule
    weighing: Weighing
    origin: Origin = "observed"
    sightings: tuple[Sighting, ...] = ()
    declaration: Declaration | None = None
    overruled: tuple[Sighting, ...] = ()
    """Earlier statements that the latest one contradicts."""


class Habit(Struct, frozen=True):
    """Something done again and again that is no mistake, and may be worth a skill or a make target."""

    kind: Literal["request", "workflow", "skill"]
    repo: str
    text: str
    sightings: tuple[Sighting, ...]
    words: tuple[str, ...] = ()
    """What its sightings have in common."""


def id_of(*origin: str) -> str:
    """From where a candidate came, never from its pattern, so that a better pattern keeps the id."""
    return blake2b(":".join(origin).encode(), digest_size=4).hexdigest()
