"""Filing: verify a rule's examples, compare it with the book, and put it there as proposed."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal

from daemon.engine.ruleset import RuleSet
from daemon.ingest import history
from daemon.rulebook import book, cases, citations, conflicts, drafts, examples, marks
from daemon.rulebook.backtest import Backtest, Hits, backtest
from daemon.rulebook.book import Entry
from daemon.rulebook.cases import Trial
from daemon.rulebook.conflicts import Conflict, Profile
from daemon.rulebook.drafts import Draft
from store.database import Store
from store.errors import RulesError, UsageError
from store.rule_events import Cited

MAX_AT_ONCE = 1000
_ID_LENGTH = 8


@dataclass
class Filing:
    entry: Entry
    """As it is filed or would be; if "unchanged", as it already stands."""
    outcome: Literal["filed", "unchanged", "duplicate", "failed"]
    trials: list[Trial] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    """For a duplicate, only the rule that keeps it out."""
    cited: list[Cited] = field(default_factory=list)
    real_examples: int = 0
    sessions: int = 0


class Desk:
    """Replays the drafts and the book's rules over history once, and can then judge any of the drafts quickly."""

    def __init__(
        self, store: Store, wrappers: tuple[str, ...], pending: list[Draft], replay: Backtest = backtest
    ) -> None:
        if len(pending) > MAX_AT_ONCE:
            raise RulesError(f"That is {len(pending):,} rules.", f"File at most {MAX_AT_ONCE:,} at once.")
        self._store, self._wrappers, self._replay = store, wrappers, replay
        self._drafts = [draft._replace(rule=drafts.storable(draft.rule)) for draft in pending]
        self._hits: Hits = {}
        self._examples: dict[str, list[examples.Found]] = {}
        self._rules = RuleSet({})
        self._profiles: dict[str, Profile] = {}
        with store.snapshot():
            self._rows = {row.key: row for row in history.everything(store)}
            self._study(book.entries(store))

    def _study(self, entries: dict[str, Entry]) -> None:
        """Only what is new is replayed: another process may have filed a rule since the last time."""
        rules = {id: entry.rule for id, entry in entries.items()}
        rules |= {_key(place): draft.rule for place, draft in enumerate(self._drafts)}
        if not (new := {key: rule for key, rule in rules.items() if key not in self._rules.rules}):
            return
        repos = {repo for draft in self._drafts for repo in draft.rule.scope_repos or (None,)}
        rows = [row for row in self._rows.values() if None in repos or marks.meet([row.repo], [*filter(None, repos)])]
        self._hits |= self._replay(self._store, new, self._wrappers, rows)
        self._rules = RuleSet(rules, self._wrappers)
        self._profiles = {key: Profile(key, self._rules, self._hits[key]) for key in rules}

    def plan(self, places: Iterable[int] | None = None) -> list[Filing]:
        """What filing the drafts at these places would do, each in the light of those before it."""
        entries = book.entries(self._store)
        self._study(entries)
        same = {marks.content(entry.rule): entry for entry in entries.values()}
        profiles, filings = dict(self._profiles), []
        for place in range(len(self._drafts)) if places is None else places:
            content = marks.content(self._drafts[place].rule)
            filings.append(filing := self._judge(place, entries, profiles, same.get(content)))
            if filing.outcome == "filed":
                same[content] = entries[filing.entry.id] = filing.entry
                profiles[filing.entry.id] = profiles[_key(place)]
                for id in _proposed(entries, filing.entry.supersedes):
                    entries[id] = replace(entries[id], state="superseded")
        return filings

    def file(self, places: Iterable[int] | None = None) -> list[Filing]:
        with book.changing(self._store):
            filings = self.plan(places)
            states = book.entries(self._store)
            for filing in (filing for filing in filings if filing.outcome == "filed"):
                entry = filing.entry
                book.file(self._store, entry)
                citations.save(self._store, filing.cited)
                book.supersede(self._store, replaced := _proposed(states, entry.supersedes), entry.id)
                states[entry.id] = entry
                states |= {id: replace(states[id], state="superseded") for id in replaced}
        return filings

    def _judge(self, place: int, entries: dict[str, Entry], profiles: dict[str, Profile], same: Entry | None) -> Filing:
        key, draft = _key(place), self._drafts[place]
        sessions = len({hit.session for hit in self._hits[key]})
        id = same.id if same else _free_id(draft, entries)
        rule, cited = draft.parted(id)
        entry = Entry(id, rule, draft.origin, suggested_mode=draft.suggested_mode, candidate=draft.candidate)
        entry.book = draft.book
        trials = cases.try_examples(self._rules, key)
        if not all(trial.passed for trial in trials):
            return Filing(entry, "failed", trials)
        if same:
            return Filing(same, "unchanged", trials, sessions=sessions)
        if (named := rule.supersedes_rule_id) and named not in entries:
            raise UsageError(
                f"{rule.title!r}: supersedes_rule_id {named!r} is not in your rulebook.",
                "Give a whole id from `rules list`, or remove the key.",
            )
        compared = (conflicts.between(profiles[key], draft.candidate, profiles[id], e) for id, e in entries.items())
        found = [conflict for conflict in compared if conflict]
        if blocker := _blocker(entry, found):
            return Filing(entry, "duplicate", trials, [blocker], sessions=sessions)
        entry.supersedes = _superseded(entry, found, entries)
        real = self._real_examples(key, id)
        return Filing(entry, "filed", trials, found, cited + real, len(real), sessions)

    def _real_examples(self, key: str, id: str) -> list[Cited]:
        if key not in self._examples:
            self._examples[key] = examples.from_history(self._store, self._rules, key, self._hits[key])
        return [
            Cited(id, kind, citations.as_text(case), (citations.source(self._rows[session]),), at)
            for kind, case, session, at in self._examples[key]
        ]


def _key(place: int) -> str:
    return f"draft {place}"


def _free_id(draft: Draft, entries: dict[str, Entry]) -> str:
    """A candidate keeps its id. A later version of it, or a rule from a file, gets one from its content."""
    if draft.candidate and draft.candidate not in entries and draft.book == book.PERSONAL:
        return draft.candidate
    number = int(marks.content(draft.rule)[:_ID_LENGTH], 16)
    return next(id for step in count() if (id := f"{number + step:0{_ID_LENGTH}x}") not in entries)


def _blocker(entry: Entry, found: list[Conflict]) -> Conflict | None:
    """Another active rule with the same check, or one with that check which the person turned down."""
    is_revision = any(conflict.kind == "revision" and conflict.other.in_play for conflict in found)
    for conflict in found:
        other = conflict.other
        if entry.book == book.REPO and (other.book != book.REPO or other.in_play):
            continue  # what a team shares is put to the person
        if conflict.kind == "same_check" and marks.cover(other.rule.scope_repos, entry.rule.scope_repos):
            wanted_after_all = any(c.kind == "same_check" and c.other.state == "proposed" for c in found)
            if other.state == "active" or (other.state == "retired" and not (is_revision or wanted_after_all)):
                return conflict
    return None


def _superseded(entry: Entry, found: list[Conflict], entries: dict[str, Entry]) -> tuple[str, ...]:
    ids: list[str] = []
    for kind, other, _ in found:
        covers = marks.cover(entry.rule.scope_repos, other.rule.scope_repos)
        if other.book != entry.book:
            continue  # a clash across books is named, and left to the person
        if other.in_play and (kind == "revision" or (kind in ("same_check", "same_fires") and covers)):
            # A proposal that is replaced hands on the active rules that it was waiting to replace.
            ids += other.id, *(id for id in other.supersedes if entries[id].state == "active")
    return tuple(dict.fromkeys(ids))


def _proposed(entries: dict[str, Entry], ids: Iterable[str]) -> list[str]:
    """These give way at once. An active rule does so only when its successor is turned on."""
    return [id for id in ids if entries[id].state == "proposed"]
