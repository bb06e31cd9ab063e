"""What a session is reduced to, whichever host wrote it.

Steps are stored as arrays, so add a field only at the end, with a default.
"""

from typing import Literal

from msgspec import Struct


class Base(Struct, array_like=True, omit_defaults=True, gc=False):
    id: str
    """The host's id, or a hash of session, content and occurrence. A later step with the same id revises it."""


class Say(Base, tag="say"):
    """A person's own words."""

    text: str
    via: Literal["prompt", "mid-turn", "rejection"] = "prompt"


class Prompt(Base, tag="prompt"):
    """A prompt that a script or an agent wrote. Hooks see it, but it is nobody's opinion."""

    text: str


class Reply(Base, tag="reply"):
    text: str


class Run(Base, tag="run"):
    command: str
    cwd: str = ""
    branch: str = ""
    subagent: bool = False


class Edit(Base, tag="edit"):
    path: str
    added: str
    whole_file: bool = False
    branch: str = ""
    subagent: bool = False


class Tool(Base, tag="tool"):
    name: str
    detail: str = ""
    subagent: bool = False


class Skill(Base, tag="skill"):
    name: str
    args: str = ""
    by_person: bool = False


class Interrupt(Base, tag="interrupt"):
    pass


class Withdrawn(Base, tag="withdrawn"):
    """Revises a step away: a later record showed it to be a copy, or never sent."""


Status = Literal["ok", "failed", "unknown", "rejected", "blocked", "interrupted"]


class Result(Base, tag="result"):
    """How the call with the same id ended. A person rejects; a hook or setting blocks.

    Commands always get one. Other calls get one only when they did not succeed.
    """

    status: Status
    exit: int | None = None
    output: str = ""
    background: bool = False
    """The host returned before the command ended, so no hook saw this outcome."""
    continues: str = ""
    """The id of a command that was still running, whose output this carries on."""

    @classmethod
    def of_exit(cls, id: str, exit: int | None, output: str, background: bool = False) -> "Result":
        return cls(id, "unknown" if exit is None else "failed" if exit else "ok", exit, output, background)

    @property
    def ran(self) -> bool:
        return self.status in ("ok", "failed", "unknown")


Step = Say | Prompt | Reply | Run | Edit | Tool | Skill | Interrupt | Withdrawn | Result
