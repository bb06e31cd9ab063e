"""Turning rules on and off, and turning candidates down."""

from collections.abc import Iterable
from typing import NamedTuple

from daemon.rulebook import book, citations, drafts, files, marks
from daemon.rulebook.book import Entry
from daemon.rulebook.drafts import Draft
from store.database import Store
from store.errors import RulesError, UsageError
from store.rule_events import Cited, Mode


class Activation(NamedTuple):
    entry: Entry
    mode: Mode
    replaces: list[Entry]

    @property
    def changes(self) -> bool:
        return self.entry.state != "active" or self.entry.mode != self.mode


def plan(entries: dict[str, Entry], ids: Iterable[str], mode: Mode | None) -> list[Activation]:
    """With no mode given, a rule keeps the one that the person last chose for it, or for the rule that it replaces."""
    chosen, found = [entries[id] for id in dict.fromkeys(ids)], []
    for entry in chosen:
        _check(entry, mode)
        replaces = [] if entry.state == "active" else [o for o in entries.values() if _gives_way(o, entry, entries)]
        inherited = [other.mode for other in replaces if can_hold(entry) and not entry.active_since]
        found.append(Activation(entry, mode or next(iter(inherited), entry.mode), replaces))
        rivals = [other for other in chosen if other is not entry and _are_versions(entry, other, entries)]
        if rivals and entry.state != "active":
            raise UsageError(f"{entry.id} and {rivals[0].id} are versions of one rule.", "Turn on one of them.")
    return found


def can_hold(entry: Entry) -> bool:
    return entry.rule.lane in ("command", "edit", "ordering") and not files.needs_newer(entry.rule)


def _check(entry: Entry, mode: Mode | None) -> None:
    if entry.erased:
        raise RulesError(f"{entry.id} was erased with its sessions.", "Write the rule in a file, and propose that.")
    if mode in ("pause", "block") and not can_hold(entry):
        needs = f"it needs rules {entry.rule.min_hook_version}"
        why = needs if files.needs_newer(entry.rule) else "only rules that fire before a command or an edit can"
        raise UsageError(f"{entry.id} ({entry.rule.title}) cannot {mode}: {why}.", "Turn it on with --mode advise.")


def _gives_way(other: Entry, entry: Entry, entries: dict[str, Entry]) -> bool:
    return other.state == "active" and _are_versions(entry, other, entries)


def _are_versions(entry: Entry, other: Entry, entries: dict[str, Entry]) -> bool:
    """Going back to an older version replaces the newer one too."""
    if other.id in _forebears(entry, entries) or entry.id in _forebears(other, entries):
        return True
    if not marks.cover(entry.rule.scope_repos, other.rule.scope_repos):
        return False
    ours, theirs = ((marks.title(each.rule), marks.declared_in(each.rule)) for each in (entry, other))
    return ours == theirs or bool(entry.candidate and entry.candidate == other.candidate)


def _forebears(entry: Entry, entries: dict[str, Entry]) -> set[str]:
    found, waiting = set[str](), set(entry.supersedes)
    while waiting:
        found.add(id := waiting.pop())
        waiting |= set(entries[id].supersedes) - found
    return found


def activate(store: Store, ids: Iterable[str], mode: Mode | None) -> list[Activation]:
    with book.changing(store):
        planned = plan(book.entries(store), ids, mode)
        for entry, chosen, replaces in (activation for activation in planned if activation.changes):
            if entry.marks and not entry.active_since:  # a dismissed candidate's wording now has to last
                book.file(store, entry)
            book.activate(store, entry.id, chosen)
            book.supersede(store, (other.id for other in replaces), entry.id)
    return planned


def retire(store: Store, ids: Iterable[str], candidates: Iterable[Draft], reason: str = "") -> None:
    reason = drafts.cleaned(reason)
    with book.changing(store):
        entries = book.entries(store)
        for id in dict.fromkeys(ids):
            if entries[id].in_play:
                book.retire(store, id, reason)
        for draft in candidates:
            id = draft.candidate if draft.candidate not in entries else marks.content(draft.rule)[:8]
            if id not in entries:
                rule, examples = draft._replace(rule=drafts.storable(draft.rule), quotes=()).parted(id)
                book.dismiss(store, id, rule, draft.origin, reason)
                citations.save(store, [Cited(id, "body", book.as_text(rule), draft.drawn_from), *examples])
