"""The rules that an export's ids stand for, made fit to share."""

from collections.abc import Callable
from functools import partial

from cli.rulebook.names import Names
from cli.text import one_line
from cli.workspace import Workspace
from daemon.findings.exports import items, private, routes
from daemon.findings.exports.bodies import PrivateError
from daemon.findings.exports.items import Item, LeftOut
from daemon.findings.exports.plan import Results
from daemon.findings.hits import of as hits_of
from daemon.lessons import merging
from daemon.mining import candidates
from daemon.rulebook import marks
from daemon.rulebook.book import Entry
from store.errors import RulesError


def gather(opened: Workspace, names: Names, wanted: tuple[str, ...], *, quotes: bool) -> Results:
    """With no id, the report's offered rows, workflows and skills."""
    report = names.report()
    results = Results({session.host for session in report.history.sessions} or {"claude"})

    lessons = {each.entry.id if each.entry else each.id: each for each in merging.lessons(opened.store)}

    def add(id: str, title: str, make: Callable[[], Item]) -> None:
        try:
            item = make()
            if lesson := lessons.get(id):
                typed = [text for session in lesson.sessions for text in items.typed_in(opened.store, session.key)]
                item = routes.routed(item, lesson.lesson, None if quotes else typed)
            results.items.append(item)
        except PrivateError as error:
            results.left_out.append(LeftOut(f'{id} "{one_line(private.line(title))}"', str(error)))

    for id in dict.fromkeys(names.id(name) for name in wanted):
        add(id, names.rule(id).title, partial(of_id, opened, names, id, quotes=quotes))
    if not wanted:
        for row in report.offered:
            add(row.check.id, row.rule.title, partial(items.of_row, opened.store, row, quotes=quotes))
        results.add_habits(opened.store, report, candidates.everything(opened.store).habits, quotes=quotes)
    return results


def of_id(opened: Workspace, names: Names, id: str, *, quotes: bool) -> Item:
    """A rule that is named is meant for the project, even if it is about this machine."""
    if entry := names.entries.get(id):
        item = _filed(opened, names, entry, quotes)
    elif row := names.proposal(id):
        item = items.of_row(opened.store, row, quotes=quotes)
    else:
        check = names.checks[id]
        item = items.of(id, check.rule, check.origin, items.sources_of(opened.store, check), "", quotes=quotes)
    return item._replace(place="project", written_down=False) if item.place == "memory" else item


def _filed(opened: Workspace, names: Names, entry: Entry, quotes: bool) -> Item:
    if entry.erased:
        raise RulesError(f"{entry.id} was erased with its sessions.", "Export the other rules without it.")
    said = items.said_for(opened.store, entry, names.checks.get(entry.candidate))
    # Filing adds examples from history to a rule's own.
    rule = names.rule(entry.id) if quotes or not items.is_authored(entry.rule, entry.origin) else entry.rule
    rule = rule.model_copy(update={"mode": entry.mode if entry.state == "active" else entry.suggested_mode})
    sessions = [row for row in names.report().history.sessions if marks.meet(rule.scope_repos, [row.repo])]
    hits = [] if rule.lane == "note" else hits_of(opened.store, {"": rule}, opened.sync.settings.wrappers, sessions)[""]
    fired = {hit.session for hit in hits}
    evidence = items.share("Came up", len(fired), len(sessions), max(hit.at for hit in hits)) if hits else ""
    return items.of(entry.id, rule, entry.origin, said, evidence, quotes=quotes)
