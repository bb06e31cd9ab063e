"""A sweep of recent sessions: say what will be sent, ask, read, and show what came of it."""

from contextlib import nullcontext
from pathlib import Path

from cli import workspace
from cli.sweeps import sweep_text
from cli.sweeps.sending import Sending
from cli.sweeps.unread import kilobytes, sweep_flags
from cli.text import count, note, print_json
from daemon.hosts.reading import Question
from daemon.ingest import history
from daemon.ingest.history import Selection
from daemon.lessons import calls, merging, questions, record, sweep, unshaped
from daemon.lessons.recorded import Recorded
from daemon.mining import candidates
from daemon.mining.instructions import sources


def run(
    sending: Sending,
    selection: Selection,
    files: tuple[Path, ...],
    limit: int,
    *,
    newest: bool,
    again: bool,
    rejected: bool,
) -> bool:
    """False if a call failed or a facet was refused."""
    (store, sync, _), caller = sending.opened, sending.caller
    documents = sources.given(files)
    chosen, problems, sent = history.select(store, selection), [], (0, 0)
    with caller.alone() if caller else nullcontext():
        rows = sweep.due(store, chosen.sessions, sync.environment, limit, newest=newest, again=again)
        lessons = merging.lessons(store)
        if caller or sending.dry_run:
            given, recorded = candidates.compiled(documents).left, Recorded(store, sync.environment, documents)
            asked = [questions.reading(store, batch, lessons) for batch in sweep.batches(rows)]
            shaping = bool(rows) or sweep.has_new_topics(store, chosen, given)
            if not caller or sending.dry_run:
                items = questions.items(store, unshaped.waiting(store, chosen, given) * shaping, recorded.documents)
                sending.show([*asked, *[questions.shaping(items.values())] * bool(items)])
                return True
            if shaping:
                sending.agree(caller, _what(len(rows), asked))
            work = sweep.Sweep(store, caller, recorded, chosen, given, again, note)
            swept, problems, sent = work.run(rows), work.problems, (caller.calls, caller.sent)
            sync.catch_up()
        else:
            swept = record.leave(store, lessons, 0, 0, None)
    with store.snapshot():
        report = workspace.report(sending.opened, selection, files)
        result = sweep_text.Result(store, report, swept, problems, *sent, selection.hosts)
        if sending.as_json:
            print_json(sweep_text.as_json(result, rejected))
        else:
            sweep_text.show(result, selection, files, sweep_flags(selection, files), rejected)
    return not problems


def _what(sessions: int, asked: list[Question]) -> str:
    most = kilobytes(2 * calls.size(questions.shaping([])) + questions.MAX_SHAPING_BYTES + sweep.MAX_RETRY_BYTES)
    shaping = f"at most {most} of your standards and instructions, to turn into checks"
    digests = f"digests of {count(sessions, 'session')} ({kilobytes(sum(map(calls.size, asked)))}"
    return f"{digests} in {count(len(asked), 'call')}), then {shaping}" if asked else shaping
