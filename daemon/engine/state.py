"""What the engine remembers of a session, and what it answers. All of it can be serialised."""

from typing import NamedTuple

from msgspec import Struct


class State(Struct, gc=False, omit_defaults=True):
    root: str = ""
    """The top of the checkout."""
    repo: str | None = None
    """None ignores the rules' repository scope."""
    told: set[str] = set()
    asked: set[str] = set()
    armed: dict[str, int] = {}
    """For each ordering, how often it was armed since it was last cleared."""
    cleared: dict[str, bool] = {}
    """For each ordering, whether what last cleared it was seen to be green."""
    files: dict[str, str] = {}
    """Small files just written, by name, since one may become a commit message or a pull request's body."""
    switched: tuple[str, str] | None = None
    """The branch that the host still reports, and the one that the agent has since moved to."""

    def copy(self) -> "State":
        return State(
            *(self.root, self.repo, self.told.copy(), self.asked.copy()),
            *(self.armed.copy(), self.cleared.copy(), self.files.copy(), self.switched),
        )


class Fire(NamedTuple):
    rule: str
    detail: str
    """The command, path or line that it fired on."""
    muted: bool
    """The agent has been given this advice already."""


class Verdict(NamedTuple):
    state: State
    fires: list[Fire]
    kept: list[str]
    """Orderings that this step could have broken, and demonstrably did not."""
