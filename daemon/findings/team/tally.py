"""Teammates' sessions added to one's own, each session once. Nothing from a bundle is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from daemon.findings.trends import Series
from daemon.ingest.history import DAY, History, SessionRow, now
from daemon.rulebook import marks
from store.events import session_key

if TYPE_CHECKING:  # every report imports this module, and few need those models
    from daemon.findings.team.bundle import Bundle, Session


class Member(NamedTuple):
    session: "Session"
    bundle: "Bundle"
    ours: bool


class Trouble(NamedTuple):
    total: int
    sessions: int


class Share(NamedTuple):
    name: str
    sessions: int
    yours: int
    examples: tuple[str, ...] = ()


class Fired(NamedTuple):
    title: str
    sessions: int
    yours: int
    of_sessions: int
    """Those of the people who have the rule."""
    fires: int
    told: int


@dataclass
class Team:
    members: list[Member]
    """In the report's window."""
    earlier: list[Member]
    bundles: int
    repeated: int
    elsewhere: int
    """Sessions of other repositories and hosts."""
    problems: list[str]

    @property
    def read(self) -> list[Member]:
        return [member for member in self.members if member.session.facet]

    def trouble(self, *, only_ours: bool = False) -> dict[str, Trouble]:
        totals, sessions = Counter[str](), Counter[str]()
        for member in (member for member in self.members if member.ours or not only_ours):
            totals.update(member.session.trouble)
            sessions.update(member.session.trouble.keys())
        return {kind: Trouble(totals[kind], number) for kind, number in sessions.items()}

    def outcomes(self) -> Counter[str]:
        return Counter(facet.outcome for member in self.members if (facet := member.session.facet))

    def friction(self) -> list[Share]:
        facets = [(member, facet) for member in self.members if (facet := member.session.facet)]
        return _shares((m, each.category, each.category, each.detail) for m, facet in facets for each in facet.friction)

    def standards(self) -> list[Share]:
        stated = [(m, each.statement) for m in self.members if m.session.facet for each in m.session.facet.standards]
        return _shares((member, " ".join(marks.words(statement)), statement, "") for member, statement in stated)

    def rules(self) -> list[Fired]:
        holders: dict[str, list[Member]] = defaultdict(list)
        for member in self.members:
            for key, rule in member.bundle.rules.items():
                if marks.meet(rule.repos, [member.session.repo]):
                    holders[key].append(member)
        found = []
        for key, members in holders.items():
            fired = [member for member in members if member.session.fires.get(key)]
            fires = sum(member.session.fires[key] for member in fired)
            told = sum(member.session.told.get(key, 0) for member in members)
            title = members[0].bundle.rules[key].title
            found.append(Fired(title, len(fired), sum(m.ours for m in fired), len(members), fires, told))
        return sorted(
            (each for each in found if each.fires or each.told), key=lambda each: (-each.sessions, each.title)
        )

    def series(self) -> dict[str, Series]:
        """Of the teammates alone, and of any age."""
        found: dict[str, Series] = defaultdict(list)
        for each in (member.session for member in (*self.earlier, *self.members) if not member.ours):
            place = session_key(each.host, each.id), each.id, each.host, each.repo, "", ""
            row = SessionRow(*place, _ms(each.started), _ms(each.ended), 0, each.turns, each.calls, 0, "")
            for kind, number in each.trouble.items():
                found[kind].append((row, number))
        return found


def of(
    own: "Bundle",
    bundles: "list[Bundle]",
    problems: list[str],
    history: History,
    hosts: tuple[str, ...],
    stored: Iterable[SessionRow],
) -> Team:
    """Of several copies of a session, one's own counts, else the longest."""
    ours = {session.identity: Member(session, own, True) for session in own.sessions}
    known = {(row.host, row.id.lower()) for row in stored}
    given = [Member(session, bundle, False) for bundle in bundles for session in bundle.sessions]
    given.sort(key=lambda m: (m.session.turns + m.session.calls, bool(m.session.facet)))
    theirs = {member.session.identity: member for member in given if member.session.identity not in known}
    chosen = list(_selected(theirs.values(), history.repo, hosts))
    since = now() - history.days * DAY if history.days else 0
    members = [*ours.values(), *(member for member in chosen if _ms(member.session.ended) >= since)]
    earlier = [member for member in chosen if _ms(member.session.ended) < since]
    return Team(members, earlier, len(bundles), len(given) - len(theirs), len(theirs) - len(chosen), problems)


def _selected(members: Iterable[Member], repo: str | None, hosts: tuple[str, ...]) -> Iterator[Member]:
    """A repository's name gains its owner's only for someone who has a namesake of it."""
    for member in members:
        names = [name.lower().split("/") for name in (repo or member.session.repo, member.session.repo)]
        shortest = min(map(len, names))
        if names[0][-shortest:] == names[1][-shortest:] and (not hosts or member.session.identity[0] in hosts):
            yield member


def _shares(found: Iterable[tuple[Member, str, str, str]]) -> list[Share]:
    """From (member, key, name, example), the commonest first."""
    groups: dict[str, list[tuple[Member, str, str]]] = defaultdict(list)
    for member, key, name, example in found:
        groups[key].append((member, name, example))
    shares = []
    for group in groups.values():
        sessions = {member.session.identity: member.ours for member, _, _ in group}
        examples = [text for text, _ in Counter(example for _, _, example in group if example).most_common(2)]
        shares.append(Share(group[0][1], len(sessions), sum(sessions.values()), tuple(examples)))
    return sorted(shares, key=lambda share: (-share.sessions, share.name))


def _ms(at: datetime) -> int:
    return int(at.timestamp() * 1000)
