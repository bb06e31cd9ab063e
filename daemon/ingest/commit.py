"""The half of ingest that writes: pieces become events, in one transaction with their positions."""

import itertools
import os

from daemon.hosts.files import printable
from daemon.ingest import folders
from daemon.ingest.naming import Naming
from daemon.ingest.reading import Piece
from daemon.ingest.scan import parser_names
from store import log, membership, sources
from store.database import Store
from store.events import Grew, Located, Member, Thread, event_row, slug_of
from store.sources import Bookmark


def _might_be(slug: str) -> list[str]:
    """The likely folders, and folders above them, that have this slug."""
    home = os.path.expanduser("~")
    below = slug.removeprefix(f"{slug_of(home)}-")
    top, words = home if below != slug else "", below.split("-")
    spans = itertools.combinations(range(len(words) + 1), 2)
    return ["/".join([top, *words[:start], mark.join(words[start:end])]) for start, end in spans for mark in "-_. "]


class Committer:
    def __init__(self, store: Store, naming: Naming) -> None:
        self._store = store
        self._naming = naming
        self._located: dict[str, Located | None] = {}

    def commit(self, pieces: list[Piece]) -> list[Piece]:
        """Returns the pieces that have more to read."""
        for piece in pieces:  # git runs before the write lock is taken
            if piece.thread and piece.thread.cwd not in self._located:
                self._located[piece.thread.cwd] = folders.locate(piece.thread.cwd)
        with self._store.transaction():
            return [piece for piece in pieces if self._commit(piece) and piece.more]

    def _commit(self, piece: Piece) -> bool:
        """False if the session is not to be stored."""
        task, thread = piece.task, piece.thread
        parsers = parser_names(task.host, self._naming.digest)
        earlier = sources.get(self._store, task.key)
        if thread and membership.is_forgotten(self._store, thread.session):
            sources.save(self._store, Bookmark(task.key, task.host, "", task.source.stamp, parsers.read))
            return False
        if thread and self._is_excluded(thread):
            left_out = parsers.excluded if thread.cwd else parsers.doubted
            sources.save(
                self._store, Bookmark(task.key, task.host, "", task.source.stamp, left_out, earlier and earlier.session)
            )
            return False
        if forgotten := membership.forgotten_among(self._store, (step[0] for step in piece.steps)):
            piece = piece._replace(steps=tuple(step for step in piece.steps if step[0] not in forgotten))
        if thread and piece.steps:
            self._append(thread, piece)
        session = thread.session if thread and piece.steps else earlier and earlier.session
        damaged = earlier.damaged if piece.error and earlier else piece.damaged
        stamp = "" if piece.more or piece.busy else task.source.stamp
        bookmark = Bookmark(task.key, task.host, printable(task.source.path), stamp, parsers.read)
        sources.save(
            self._store, bookmark._replace(session=session, damaged=damaged, error=piece.error, position=piece.position)
        )
        return True

    def _is_excluded(self, thread: Thread) -> bool:
        if thread.slug and not thread.cwd:  # when in doubt, keep it out
            paths = _might_be(thread.slug)
            return self._naming.hides([os.path.basename(path) for path in paths], paths)
        return self._naming.excludes(thread.cwd, thread.remote, self._located[thread.cwd])

    def _append(self, thread: Thread, piece: Piece) -> None:
        store, session, steps = self._store, thread.session, piece.steps
        if copy := membership.every_copy(log.of_session(store, session)).get((thread.name, thread.richness)):
            header, held = copy  # a rewritten file repeats what we hold
            steps = tuple(step for step in steps if step[0] not in held or held[step[0]].event != step[2])
            if not steps and (header.cwd or not thread.cwd):
                return
        log.append_steps(store, [(key, body) for _, _, key, body in steps])
        members = [Member(step, key, at, step in piece.approximate) for step, at, key, _ in steps]
        grew = Grew(thread, members, log.latest(store, session))
        located = self._located[thread.cwd]
        log.append(store, [event_row(event, session) for event in (located, grew) if event])
