"""Whether each active rule helped: sessions that broke it, of those that had the chance, before and after."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from daemon.findings import chances, outcomes
from daemon.findings.change import Baseline, Change, Verdict
from daemon.findings.probes import Probe
from daemon.findings.timeline import Timeline
from daemon.ingest import history
from daemon.ingest.history import SessionRow
from daemon.rulebook import book, live
from daemon.rulebook.book import Entry
from daemon.rulebook.live import LiveFire
from store.database import Store, as_json
from store.events import session_key
from store.fire_events import Fired

Judgement = Verdict | Literal["undelivered"]


class Chance(NamedTuple):
    session: SessionRow
    violations: int
    """Calls that broke the rule and ran. One that our hook refused did not."""


class Effect(NamedTuple):
    entry: Entry
    since: int
    """When it was turned on in its present mode."""
    chances: list[Chance]
    """Of all history, oldest first."""
    broken: Change | None
    """None for a note or a name, which cannot be broken."""
    repeated: Change | None
    """Of the sessions that broke it, those that did so again. Advice comes too late to stop the first time."""
    sessions: list[SessionRow]
    """All since, in its repositories."""
    fired: int
    """How many of those it fires in, by replay."""
    heard: list[LiveFire]
    """What it told an agent since, newest first."""

    @property
    def verdict(self) -> Judgement | None:
        if not self.broken:
            return None
        fewer_repeats = self.repeated and self.repeated.verdict == "fell" and self.broken.verdict != "rose"
        verdict = "fell" if fewer_repeats else self.broken.verdict
        # A rule acts only through the hook, so a fall that no agent was told about has another cause.
        return "undelivered" if verdict == "fell" and not self.heard else verdict


def of_rules(store: Store, ids: Iterable[str] | None = None) -> list[Effect]:
    """Of those that are active. It takes all of history, so that a rule has one verdict wherever it is shown."""
    entries = book.entries(store)
    active = [entries[id] for id in (entries if ids is None else ids) if entries[id].state == "active"]
    if not active:
        return []
    sessions, recorded = Timeline(reversed(history.everything(store))), live.recorded(store)
    speaking = {entry.id for entry in active if entry.rule.lane != "note"}
    heard: dict[str, list[LiveFire]] = defaultdict(list)
    for fire in outcomes.of(store, recorded):
        if fire.heard and fire.rule in speaking:
            heard[fire.rule].append(fire)
    fires, kept = _replayed(store, [probe.key for entry in active for probe in chances.probes(entry)])
    stopped = _stopped(recorded)
    found = []
    for entry in active:
        rule, key, since = entry.rule, Probe.of(entry.rule).key, _in_this_mode_since(entry)
        reached = sessions.in_repos(rule.scope_repos)
        later = [session for session in reached if session.started >= since]
        wide = chances.probe(rule)
        could = kept[wide.key] if wide else kept[key] if rule.ordering else None
        breakable = rule.lane not in ("note", "name")
        own = _chances(reached, could, fires[key], stopped[entry.id]) if breakable else []
        began = _first_on(entry, entries)
        before = [chance.violations for chance in own if chance.session.ended < began]
        after = [chance.violations for chance in own if chance.session.started >= since]
        broken = Baseline(_any(before)).against(_any(after)) if breakable else None
        repeated = Baseline(_again(before)).against(_again(after)) if breakable and entry.mode == "advise" else None
        fired = sum(session.key in fires[key] for session in later)
        spoken = [fire for fire in heard[entry.id] if fire.at >= since]
        found.append(Effect(entry, since, own, broken, repeated, later, fired, spoken))
    return found


def _any(violations: list[int]) -> list[int]:
    return [int(number > 0) for number in violations]


def _again(violations: list[int]) -> list[int]:
    return [int(number > 1) for number in violations if number]


def _chances(
    sessions: list[SessionRow], could: set[int] | None, fires: Counter[int], stopped: Counter[int]
) -> list[Chance]:
    had = (s for s in sessions if s.key in fires or (s.calls if could is None else s.key in could))
    return [Chance(session, max(fires[session.key] - stopped[session.key], 0)) for session in history.occasions(had)]


def _replayed(store: Store, probes: list[int]) -> tuple[dict[int, Counter[int]], dict[int, set[int]]]:
    """By probe: its fires in each session, and the sessions that kept it or were only counted."""
    fires: dict[int, Counter[int]] = defaultdict(Counter)
    kept: dict[int, set[int]] = defaultdict(set)
    among, keys = "WHERE probe IN (SELECT value FROM json_each(?))", as_json(probes)
    for probe, session in store.execute(f"SELECT probe, session FROM fires {among}", keys):
        fires[probe][session] += 1
    for probe, session in store.execute(f"SELECT probe, session FROM kept {among}", keys):
        kept[probe].add(session)
    return fires, kept


def _stopped(recorded: list[Fired]) -> dict[str, Counter[int]]:
    """By rule and session, its fires at calls that never ran, whichever rule refused them."""
    refused = {(fire.session_id, fire.call, fire.at) for fire in recorded if fire.refused}
    found: dict[str, Counter[int]] = defaultdict(Counter)
    for fire in recorded:
        if (fire.session_id, fire.call, fire.at) in refused:
            found[fire.rule][session_key(fire.host, fire.session_id)] += 1
    return found


def _in_this_mode_since(entry: Entry) -> int:
    since = entry.history[-1].at
    for happening in reversed(entry.history):
        if happening[1:] != ("activated", entry.mode):
            break
        since = happening.at
    return since


def _first_on(entry: Entry, entries: dict[str, Entry]) -> int:
    """Of this rule or of one that it replaced, since sessions under an earlier version are no baseline."""
    family, waiting = {entry.id}, [entry]
    while waiting:
        for id in set(waiting.pop().supersedes) & entries.keys() - family:
            family.add(id)
            waiting.append(entries[id])
    return min(at for id in family if (at := entries[id].active_since))
