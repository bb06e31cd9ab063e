"""`rules sessions`: list, show, queue, mark and forget."""

from typing import TYPE_CHECKING

import click

from cli import confirm, options
from cli.mark import mark
from cli.sweeps.unread import queue_options, sweep_flags
from cli.text import count, day, iso, one_line, per_host, print_json, say, table, verbatim
from store.errors import RulesError

if TYPE_CHECKING:
    from daemon.ingest.history import Selection, SessionRow
    from store.database import Store

_SHORTEST_ID = 8
_MAX_CONFIRMED = 15


@click.group(epilog="Example: rules sessions list --days 7")
def sessions() -> None:
    """List, read, mark as read or erase stored sessions."""


@sessions.command("list", epilog="Example: rules sessions list --all --host codex")
@options.selection
@options.as_json
def list_(selection: "Selection", as_json: bool) -> None:
    """List sessions, newest first."""
    from cli import workspace
    from daemon.ingest import history

    with workspace.caught_up(findings=False) as (store, _, _), store.snapshot():
        found, ids = history.select(store, selection), [row.id for row in history.everything(store)]
    if as_json:
        print_json([_as_json(row) for row in found.sessions])
    elif found.sessions:
        _table(found.sessions, ids)
        say(
            f"{count(len(found.sessions), 'session')} {workspace.scope(found)}. Next: `rules sessions show ID`.",
            bold=True,
        )
    else:
        say(workspace.why_empty(found))


@sessions.command(epilog="Example: rules sessions show 3f2a91c0")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--digest", is_flag=True, help="The few KB of each that a reader is sent.")
@options.as_json
def show(ids: tuple[str, ...], digest: bool, as_json: bool) -> None:
    """Read sessions, with your turns numbered. The start of an id is enough."""
    from cli import transcript, workspace
    from daemon.ingest import history
    from store.sessions import load

    with workspace.caught_up(findings=False) as (store, _, _), store.snapshot():
        rows = history.by_ids(history.everything(store), ids)
        if digest:
            _digests(store, rows, as_json)
            return
        if as_json:
            print_json([{**_as_json(row), "steps": transcript.as_json(load(store, row.key))} for row in rows])
            return
        for row in rows:
            transcript.show(row, load(store, row.key))
    say("Next: run `rules report` to see the rules that your sessions suggest.", bold=True)


def _digests(store: "Store", rows: "list[SessionRow]", as_json: bool) -> None:
    from daemon.lessons import digests, merging, questions
    from store.sessions import load

    texts = [digests.of(row, load(store, row.key)) for row in rows]
    if as_json:
        print_json([{**_as_json(row), "digest": text} for row, text in zip(rows, texts, strict=True)])
    else:
        verbatim("\n\n".join(filter(None, [*texts, questions.known_lessons(rows, merging.lessons(store))])))
        say("\nNext: record a facet for each with `rules sessions mark FILE`.", bold=True)


@sessions.command(epilog="Example: rules sessions queue --all --limit 10")
@options.selection
@queue_options
@click.option("--check", is_flag=True, help="Exit 1 while any session is unread.")
@options.as_json
def queue(selection: "Selection", limit: int, newest: bool, again: bool, check: bool, as_json: bool) -> None:
    """List the sessions that no reader has read, the most telling first."""
    from cli import workspace
    from daemon.ingest import history
    from daemon.lessons import queue as unread

    with workspace.caught_up(findings=False) as (store, sync, _), store.snapshot():
        found, ids = history.select(store, selection), [row.id for row in history.everything(store)]
        waiting = unread.ranked(unread.unread(store, found.sessions, again=again), sync.environment, newest=newest)
        backlog = unread.backlog(store, unread.unread(store, found.sessions) if again else waiting, selection.hosts)
    unknown = None in backlog.values()
    top = [(place // unread.BATCH + 1, *each) for place, each in enumerate(waiting[:limit])]
    if as_json:
        print_json([{**_as_json(row), "signal": signal, "batch": batch} for batch, row, signal in top])
    elif not (found.sessions or unknown):
        say(workspace.why_empty(found))
    else:
        length = _id_length(ids)
        cells: list[tuple[str, ...]] = [
            (str(batch), r.id[:length], _last(r), r.host, one_line(r.repo, 28), str(signal), one_line(r.title, 50))
            for batch, r, signal in top
        ]
        if cells:
            table(("BATCH", "ID", "LAST ACTIVE", "HOST", "REPO", "SIGNAL", "FIRST PROMPT"), cells)
        then = f"`rules sweep --reader claude{sweep_flags(selection)}`" if top else "`rules report`"
        say(f"Unread {workspace.scope(found)}: {per_host(backlog)}. Next: {then}.", bold=True)
    if check and (unknown or any(backlog.values())):
        click.get_current_context().exit(1)


sessions.add_command(mark)


@sessions.command(epilog="Example: rules sessions forget --repo client-work --older-than 90 --yes")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--repo", metavar="NAME|PATH", help="Every session of this repository.")
@click.option("--older-than", type=options.Number(0), metavar="DAYS", help="Every session that ended longer ago.")
@confirm.options
@options.as_json
def forget(
    ids: tuple[str, ...], repo: str | None, older_than: int | None, dry_run: bool, yes: bool, as_json: bool
) -> None:
    """Erase sessions from the store for good.

    They are not read in again, and the agents' own transcripts are left alone.
    A session must meet every condition given.
    """
    from cli import workspace
    from daemon.ingest import history
    from daemon.rulebook import citations

    if not (ids or repo or older_than is not None):
        raise click.UsageError("Say which sessions to erase: give their ids, --repo or --older-than.")
    with workspace.caught_up() as (store, sync, _):
        stored = history.everything(store, excluded_too=True)
        stored += citations.only_quoted(store, stored)
        rows = list(dict.fromkeys(history.by_ids(stored, ids))) if ids else stored
        if repo:
            name = history.find_repo(store, stored, repo)
            rows = [row for row in rows if row.repo == name]
        if older_than is not None:
            rows = [row for row in rows if row.ended < history.now() - older_than * history.DAY]
        citing = citations.rules_citing(store, {row.key for row in rows})
        if rows and not as_json:
            _table(rows[:_MAX_CONFIRMED], [row.id for row in stored])
            for entry in citing:
                kept = "It keeps its title, statement and check"
                say(f'Rule {entry.id} "{one_line(entry.rule.title)}" loses its quotes and examples from them. {kept}.')
        if rows and not dry_run:
            confirm.ask(f"Erase {count(len(rows), 'session')} for good?", yes)
            if not sync.forget([row.key for row in rows]).scrubbed:
                raise RulesError(
                    "The sessions are erased, but their text stays on disk while another program reads the store.",
                    "Close that program, then run `rules sync`.",
                )
    if as_json:
        print_json({"dry_run": dry_run, "sessions": [row.id for row in rows], "rules": [e.id for e in citing]})
    elif not rows:
        say("No stored session meets those conditions. Next: `rules sessions list --all` shows them all.", bold=True)
    elif dry_run:
        say(f"This would erase {count(len(rows), 'session')}. Next: run it again without --dry-run.", bold=True)
    else:
        say(f"Erased {count(len(rows), 'session')}. The agents' own transcripts are untouched.", bold=True)


def _as_json(row: "SessionRow") -> dict[str, object]:
    return {
        **{name: getattr(row, name) for name in ("id", "host", "repo", "stamp", "cwd", "turns", "calls", "title")},
        "started": iso(row.started),
        "ended": iso(row.ended),
    }


def _id_length(all_ids: list[str]) -> int:
    # Codex's ids start with the time, so neighbours can share eight characters.
    return next((n for n in (_SHORTEST_ID, 13, 18) if len({id[:n] for id in all_ids}) == len(all_ids)), 100)


def _table(rows: "list[SessionRow]", all_ids: list[str]) -> None:
    length = _id_length(all_ids)
    cells: list[tuple[str, ...]] = [
        (r.id[:length], _last(r), r.host, one_line(r.repo, 28), str(r.turns), str(r.calls), one_line(r.title, 50))
        for r in rows
    ]
    table(("ID", "LAST ACTIVE", "HOST", "REPO", "TURNS", "CALLS", "FIRST PROMPT"), cells)


def _last(row: "SessionRow") -> str:
    return day(row.ended, row.approximate)
