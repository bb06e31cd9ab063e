"""Saying what a reader will be sent, and asking first."""

import sys
from dataclasses import dataclass
from functools import cached_property

from cli import confirm
from cli.text import note, print_json, say, verbatim
from cli.workspace import Workspace
from daemon.hosts.reading import Question
from daemon.lessons import calls
from daemon.lessons.calls import Caller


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
