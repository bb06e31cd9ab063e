"""The half of ingest that writes: pieces become events, in one transaction with their positions."""

from daemon.hosts import HOSTS
from daemon.hosts.files import printable
from daemon.ingest import folders
from daemon.ingest.reading import Piece
from daemon.ingest.repos import Naming
from store import log, membership, sources
from store.database import Store
from store.events import Grew, Located, Member, Thread, event_row
from store.sources import Bookmark


def parser_names(host: str, naming: Naming) -> tuple[str, str]:
    """What a bookmark says for a source that was read, and for one left out under these settings."""
    return f"{HOSTS[host].VERSION}", f"{HOSTS[host].VERSION} excluded {naming.digest}"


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
        read, left_out = parser_names(task.host, self._naming)
        earlier = sources.get(self._store, task.key)
        if thread and membership.is_forgotten(self._store, thread.session):
            sources.save(self._store, Bookmark(task.key, task.host, "", task.source.stamp, read))
            return False
        if thread and self._naming.excludes(thread.cwd, thread.remote, self._located[thread.cwd]):
            sources.save(
                self._store, Bookmark(task.key, task.host, "", task.source.stamp, left_out, earlier and earlier.session)
            )
            return False
        if thread and piece.steps:
            self._append(thread, piece)
        session = thread.session if thread and piece.steps else earlier and earlier.session
        damaged = earlier.damaged if piece.error and earlier else piece.damaged
        bookmark = Bookmark(
            task.key, task.host, printable(task.source.path), "" if piece.more else task.source.stamp, read
        )
        sources.save(
            self._store, bookmark._replace(session=session, damaged=damaged, error=piece.error, position=piece.position)
        )
        return True

    def _append(self, thread: Thread, piece: Piece) -> None:
        store, session, steps = self._store, thread.session, piece.steps
        for header, held in membership.threads(log.of_session(store, session)):
            if header.name == thread.name:  # a rewritten file repeats what we hold
                steps = tuple(step for step in steps if step[0] not in held or held[step[0]].event != step[2])
        if not steps:
            return
        log.append_steps(store, [(key, body) for _, _, key, body in steps])
        grew = Grew(thread, [Member(step, key, at) for step, at, key, _ in steps], log.latest(store, session))
        located = self._located[thread.cwd]
        log.append(store, [event_row(event, session) for event in (located, grew) if event])
