"""What the selected history holds about one candidate."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from daemon.findings.fires import FireRow
from daemon.findings.timeline import Timeline
from daemon.ingest.history import SessionRow
from daemon.mining.check import Sighting


@dataclass(frozen=True)
class Evidence:
    sessions: Timeline
    """All in which the rule applies."""
    fires: list[FireRow]
    kept: set[int]
    resisted: set[int]
    sightings: list[Sighting]

    def within(self, sessions: Timeline) -> "Evidence":
        keys = sessions.places
        return Evidence(
            sessions,
            [fire for fire in self.fires if fire.session in keys],
            self.kept & keys.keys(),
            self.resisted & keys.keys(),
            sorted((seen for seen in self.sightings if seen.session in keys), key=lambda seen: seen.at),
        )

    def in_repos(self, repos: Iterable[str]) -> "Evidence":
        return self.within(self.sessions.in_repos(repos))

    def since(self, at: int) -> "Evidence":
        later = replace(self, fires=[fire for fire in self.fires if fire.at >= at])
        return later.within(self.sessions.since(at))

    def where(self, keys: set[int]) -> list[SessionRow]:
        return self.sessions.where(keys)

    @cached_property
    def fired(self) -> list[SessionRow]:
        return self.where({fire.session for fire in self.fires})

    @cached_property
    def sighted(self) -> list[SessionRow]:
        return self.where({seen.session for seen in self.sightings})

    @cached_property
    def bitten(self) -> list[SessionRow]:
        """Where it cost something: at a fire, or as its miner saw."""
        return self.where({fire.session for fire in self.fires if fire.bit} | {seen.session for seen in self.sightings})

    @cached_property
    def quotes(self) -> list[Sighting]:
        """The person's words about it, each once, oldest first."""
        said = [Sighting(fire.session, 0, fire.quoted_at, quote=fire.quote) for fire in self.fires if fire.quote]
        distinct = {(seen.session, seen.at): seen for seen in [*said, *self.sightings] if seen.quote}
        return sorted(distinct.values(), key=lambda seen: seen.at)

    @cached_property
    def objected(self) -> list[SessionRow]:
        return self.where({seen.session for seen in self.quotes} | {f.session for f in self.fires if f.rejected})
