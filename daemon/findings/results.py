"""The part of the report that looks back: what the rules did, and whether friction shrank."""

from typing import NamedTuple

from daemon.findings import effect, scoreboard, trends
from daemon.findings.effect import Effect
from daemon.findings.scoreboard import Scoreboard
from daemon.findings.team.tally import Team
from daemon.findings.trends import Friction
from daemon.ingest import history
from daemon.ingest.history import Selection
from daemon.rulebook import book, repobook
from store.database import Store


class Activation(NamedTuple):
    at: int
    title: str


class Results(NamedTuple):
    effects: list[Effect]
    activations: list[Activation]
    """Oldest first, rules that are now off included."""
    friction: Friction
    asked: bool
    """The person gave the baseline."""
    lessons: Scoreboard | None
    shared_rules: int = 0
    """How many from a repository's book wait for an answer."""
    team: Team | None = None


def of(store: Store, selection: Selection, baseline: int | None = None) -> Results:
    """A comparison needs what came before, so the selection's window does not apply."""
    chosen = history.select(store, selection._replace(days=None))
    repos = {repo.lower() for repo in (chosen.repo, *(session.repo for session in chosen.sessions)) if repo}
    entries = [
        entry
        for entry in book.entries(store).values()
        if not book.is_to_do(entry.rule)
        and (not entry.rule.scope_repos or repos.intersection(map(str.lower, entry.rule.scope_repos)))
    ]
    activations = sorted(Activation(entry.active_since, entry.rule.title) for entry in entries if entry.active_since)
    default = activations[0].at if activations else None
    friction = trends.of(store, chosen.sessions[::-1], baseline or default)
    effects = effect.of_rules(store, [entry.id for entry in entries])
    lessons = scoreboard.of(store, chosen.sessions)
    return Results(effects, activations, friction, bool(baseline), lessons, len(repobook.waiting(entries)))
