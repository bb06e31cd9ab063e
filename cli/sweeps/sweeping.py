"""A sweep of recent sessions: say what will be sent, ask, read, and show what came of it."""

import sys
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cli import confirm, workspace
from cli.sweeps import sweep_text
from cli.sweeps.unread import kilobytes, sweep_flags
from cli.text import count, note, print_json, say, verbatim
from cli.workspace import Workspace
from daemon.hosts.reading import Question
from daemon.ingest import history
from daemon.ingest.history import Selection
from daemon.lessons import calls, merging, questions, record, sweep, unshaped
from daemon.lessons.calls import Caller
from daemon.lessons.recorded import Recorded
from daemon.mining import candidates
from daemon.mining.instructions import sources


@dataclass
class Sending:
    """Who reads, if anyone, and the person's leave to send them text."""

    opened: Workspace
    named: str | None
    no_reader: bool
    dry_run: bool
    yes: bool
    as_json: bool

    @cached_property
    def caller(self) -> Caller | None:
        store, sync, _ = self.opened
        reader = sync.settings.reader if self.named is None else self.named
        return None if reader is None or self.no_reader else Caller(store, sync.settings, sync.environment, reader)

    def agree(self, caller: Caller, what: str) -> None:
        note(f"This sends {caller.name} {what}. Secrets are removed; --dry-run prints the text.")
        if caller.also_sends:
            note(caller.also_sends)
        if self.yes or (self.named is None and not sys.stdin.isatty()):  # naming one in the settings is a standing yes
            return
        confirm.need_terminal("sent")
        confirm.ask("Send it?", self.yes)

    def show(self, asked: list[Question]) -> None:
        texts = list(map(calls.as_text, asked))
        if self.as_json:
            print_json({"dry_run": True, "prompts": texts, "bytes": sum(map(calls.size, asked))})
        else:
            verbatim("\n".join(texts))
            say("Nothing was sent. Next: run it again with a reader and without --dry-run.", bold=True)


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
