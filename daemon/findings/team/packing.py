"""One's own readings and counts as a bundle. Reading it tells nothing that was typed or run, unless asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from daemon.findings import fires, trends
from daemon.findings.exports import items, private
from daemon.findings.exports.bodies import PrivateError
from daemon.findings.exports.quotes import Typed
from daemon.findings.probes import Probe
from daemon.findings.report import Report
from daemon.findings.team.bundle import Bundle, Facet, Friction, Rule, Session, Standard
from daemon.ingest import history
from daemon.lessons import readings
from daemon.lessons.readings import Reading
from daemon.rulebook import book, live, marks
from store.database import Store
from store.events import session_key

_LONGEST = 2000
_SKEW = 365 * history.DAY


def of(store: Store, report: Report, wrappers: tuple[str, ...], *, quotes: bool = False) -> Bundle:
    rows = report.history.sessions[::-1]
    trouble: dict[int, dict[str, int]] = defaultdict(dict)
    for kind, series in trends.of(store, rows, None).series.items():
        for row, number in series:
            trouble[row.key][kind] = number
    rules: dict[str, Rule] = {}
    fired: dict[int, dict[str, int]] = defaultdict(dict)
    for key, rule, counts in _replayed(store, report, wrappers):
        rules.setdefault(key, rule)
        for session, number in counts.items():
            fired[session][key] = number
    keys = {id: marks.check(entry.rule) for id, entry in book.entries(store).items()}
    told: dict[int, Counter[str]] = defaultdict(Counter)
    for fire in live.recorded(store):
        if keys.get(fire.rule) in rules and fire.action not in ("muted", "overridden"):
            told[session_key(fire.host, fire.session_id)][keys[fire.rule]] += 1
    facets = {each.session.key: _facet(store, each, quotes) for each in readings.latest(store, rows)}
    return Bundle(
        rules=rules,
        sessions=[
            Session(
                id=private.line(row.id),
                host=row.host,
                repo=private.line(row.repo),
                started=_time(row.started),
                ended=_time(row.ended),
                turns=row.turns,
                calls=row.calls,
                trouble=trouble[row.key],
                fires=fired[row.key],
                told=told[row.key],
                facet=facets.get(row.key),
            )
            for row in rows
        ],
    )


def _time(at: int) -> datetime:
    """A session from a machine with a wrong clock must not cost the whole bundle."""
    now = history.now()
    return datetime.fromtimestamp((at if 0 <= at < now + _SKEW else now) // 1000, UTC)


def _replayed(store: Store, report: Report, wrappers: tuple[str, ...]) -> Iterator[tuple[str, Rule, Counter[int]]]:
    """The checks in play or on offer. One that may not be shared is not named either."""
    rows, checks = report.history.sessions, {row.check.id: row.check for row in report.proposals}
    repos = {row.key: row.repo for row in rows}
    found = [
        (entry.rule, entry.origin, items.said_for(store, entry, checks.get(entry.candidate)))
        for entry in book.entries(store).values()
        if entry.in_play and entry.rule.lane != "note"
    ]
    found += [(row.rule, row.origin, items.said_in(store, row)) for row in report.offered]
    found = [each for each in found if each[0].lane != "note" and marks.meet(each[0].scope_repos, set(repos.values()))]
    replayed = fires.in_sessions(store, rows, [Probe.of(rule) for rule, _, _ in found], wrappers)
    for rule, origin, said in found if rows else ():
        with suppress(PrivateError):
            title = items.of("", rule, origin, said, "", quotes=False).rule.title
            within = sorted({private.line(repo) for repo in repos.values() if marks.meet(rule.scope_repos, [repo])})
            hits = (fire.session for fire in replayed.rows[Probe.of(rule).key])
            counts = Counter(session for session in hits if marks.meet(rule.scope_repos, [repos[session]]))
            yield marks.check(rule), Rule(title=title, repos=tuple(within) if rule.scope_repos else ()), counts


def _facet(store: Store, reading: Reading, quotes: bool) -> Facet:
    """A reader's own words may repeat the session's."""
    facet = reading.facet
    typed = Typed([] if quotes else [*facet.quotes().values(), *items.typed_in(store, reading.session.key)])

    def text(words: str) -> str:
        return private.line(words if quotes else typed.paraphrase_in(words))[:_LONGEST]

    return Facet(
        outcome=facet.outcome,
        underlying_goal=text(facet.underlying_goal),
        friction=tuple(Friction(category=each.category, detail=text(each.detail)) for each in facet.friction),
        standards=tuple(
            Standard(statement=statement, scope=each.scope, quote=text(each.quote) if quotes else "")
            for each in facet.standards
            if (statement := text(each.statement))
        ),
        worked_well=tuple(filter(None, map(text, facet.worked_well))),
        corrections=tuple(map(text, facet.corrections)) if quotes else (),
    )
