"""A repository's book. What its `.rules/` holds is copied into the store as proposed, and hooks read only the store.

So a file that arrives or changes turns nothing on, and an active rule keeps the content that the person saw.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

import msgspec
from msgspec import Struct

from daemon import git, versions
from daemon.engine.ruleset import RuleSet
from daemon.ingest import history
from daemon.ingest.naming import Naming
from daemon.rulebook import book, conflicts, repofiles
from daemon.rulebook.book import REPO, Entry
from daemon.rulebook.conflicts import Conflict, Profile
from daemon.rulebook.filing import Desk
from daemon.settings import Settings
from store.database import Store

_NOTE = "repository books"


class Checkout(Struct):
    """Its `.rules/` as it was last read. Only a change acts, so clones that differ do not undo each other."""

    repo: str
    stamps: dict[str, str]
    ids: list[str] = []
    problems: list[str] = []


def checkouts(store: Store) -> dict[str, Checkout]:
    """By their tops, those that have or had a `.rules/`."""
    return msgspec.convert(store.note(_NOTE) or {}, dict[str, Checkout])


def top_here() -> str:
    """Of the checkout that this process is in, or empty."""
    with suppress(FileNotFoundError):  # the folder may have been deleted
        return git.top_of(os.getcwd())
    return ""


def is_unseen(store: Store, top: str) -> bool:
    """A fresh clone or a worktree, to which no session leads."""
    return bool(top and repofiles.paths(top)) and top not in checkouts(store)


def inputs(store: Store) -> dict[str, str]:
    """The paths at which a change would show, with their stamps."""
    unused = {folder: "" for top in _roots(store) if not versions.stamp(folder := os.path.join(top, repofiles.FOLDER))}
    return unused | {path: stamp for checkout in checkouts(store).values() for path, stamp in checkout.stamps.items()}


def refresh(store: Store, settings: Settings, also: str = "") -> None:
    """`also` is the top of one more checkout, which is then followed from now on."""
    known, roots = checkouts(store), _roots(store)
    for top in filter(None, dict.fromkeys([*roots, *known, also])):
        stamps, before = _stamps(top), known.get(top)
        if before and before.stamps == stamps and roots.get(top, before.repo) == before.repo:
            continue
        if before or any(stamps.values()):
            repo = roots.get(top) or (name_of(store, settings, top) if any(stamps.values()) else "")
            known[top] = now = Checkout(repo, stamps)
            _file_arrivals(store, settings, top, now, before)
            if not any(stamps.values()):
                del known[top]
            with book.changing(store):
                _withdraw(store, known)
                store.set_note(_NOTE, msgspec.to_builtins(known))


def name_of(store: Store, settings: Settings, top: str) -> str:
    """As the hook will name the sessions there."""
    name = history.select(store, history.Selection(folder=top)).repo or os.path.basename(top)
    return Naming(settings).alias([name], [top]) or name


def _roots(store: Store) -> dict[str, str]:
    rows = store.execute("SELECT DISTINCT root, repo FROM repos WHERE NOT excluded ORDER BY repo").fetchall()
    return {root: repo for root, repo in rows if os.path.isabs(root) and os.path.lexists(f"{root}/.git")}


def _stamps(top: str) -> dict[str, str]:
    return {
        path: versions.stamp(path) for path in (os.path.join(top, repofiles.FOLDER), *map(str, repofiles.paths(top)))
    }


def _file_arrivals(store: Store, settings: Settings, top: str, now: Checkout, before: Checkout | None) -> None:
    found, held = repofiles.read(top, now.repo, settings.wrappers), before.ids if before else []
    now.problems = found.problems
    entries = book.entries(store)
    # A file that is broken for now, as in a merge, has not been withdrawn.
    now.ids = [id for id in held if id in entries and entries[id].rule.source_ref in found.unread]
    for filing in Desk(store, settings.wrappers, found.drafts).file() if found.drafts else ():
        entry = filing.entry
        if filing.outcome == "failed":
            now.problems.append(f"{top}/{entry.rule.source_ref} fails its own examples. `rules test FILE` shows which.")
        elif filing.outcome != "duplicate":
            now.ids.append(entry.id)
        if entry.state == "superseded" and entry.id not in held:  # the file went back to this version
            with book.changing(store):
                book.file(store, entry)


def _withdraw(store: Store, known: dict[str, Checkout]) -> None:
    book.supersede(
        store, [entry.id for entry in _absent(book.entries(store).values(), known) if entry.state == "proposed"], ""
    )


def _absent(entries: Iterable[Entry], known: dict[str, Checkout]) -> Iterator[Entry]:
    held = {id for checkout in known.values() for id in checkout.ids}
    return (entry for entry in entries if entry.book == REPO and entry.id not in held)


def outdated(store: Store, entries: Iterable[Entry]) -> list[Entry]:
    """Active rules whose file has since changed or gone. They stay on until the person says otherwise."""
    return [entry for entry in _absent(entries, checkouts(store)) if entry.state == "active"]


def waiting(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.book == REPO and entry.state == "proposed"]


def clashes(entries: dict[str, Entry], entry: Entry) -> list[Conflict]:
    """With the active rules of the other book. Only the person can settle one."""
    others = [other for other in entries.values() if other.book != entry.book and other.state == "active"]
    if not others:
        return []
    rules = RuleSet({each.id: each.rule for each in (entry, *others)})
    ours = Profile(entry.id, rules, ())
    return [*filter(None, (conflicts.between(ours, "", Profile(other.id, rules, ()), other) for other in others))]
