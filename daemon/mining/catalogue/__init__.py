"""The built-in checks. Each TOML file here is a rule, plus a `[catalogue]` table that says how to weigh it."""

from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Literal, NamedTuple

from daemon import userfiles
from daemon.engine.fields import Pattern
from daemon.engine.schema import Model, Rule

Harm = Literal["irreversible", "risky", "misleading", "wasteful"]
Audience = Literal["org", "repo", "machine"]


class Weighing(Model):
    harm: Harm
    audience: Audience
    shown_by: Literal["damage", "act", "habit"] = "damage"
    """What earns a proposal, short of damage: nothing, the act in enough sessions, or its breaking a habit."""
    undo_rx: Pattern | None = None
    """A command soon after that shows it was a mistake."""
    retry_of_rx: Pattern | None = None
    """A command whose failure just before makes it one, such as a commit before the hooks are skipped."""


class Check(NamedTuple):
    id: str
    name: str
    rule: Rule
    weighing: Weighing


@cache
def files() -> dict[str, Path]:
    """By id, which comes from the file's name so that a better pattern keeps it."""
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    return {blake2b(f"catalogue:{path.stem}".encode(), digest_size=3).hexdigest(): path for path in paths}


@cache
def check(id: str) -> Check:
    path = files()[id]
    body = userfiles.read(path)
    weighing = userfiles.validate(Weighing, body.pop("catalogue"), str(path))
    rule = userfiles.validate(Rule, {**body, "source": "catalogue", "source_ref": path.stem}, str(path))
    return Check(id, path.stem, rule, weighing)


def checks() -> list[Check]:
    return [check(id) for id in files()]


def version() -> str:
    content = b"".join(id.encode() + path.read_bytes() for id, path in files().items())
    return blake2b(content, digest_size=8).hexdigest()
