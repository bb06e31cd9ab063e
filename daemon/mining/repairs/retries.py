"""The failures of one session, each with the retry that got past it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from daemon.engine import outcome, patterns
from daemon.mining.miner import Scene
from daemon.mining.repairs import blame, changes, invocation, signatures
from daemon.mining.repairs.blame import Suspect
from daemon.mining.repairs.failure import Change, Failure
from daemon.mining.repairs.invocation import READERS
from daemon.mining.repairs.signatures import Complaint
from store.steps import Edit, Result, Run, Say

_COMMANDS_NEAR = 6
_STEPS_NEAR = 40
_MAX_STEPS_BETWEEN = 2
_MAX_QUOTE = 200
_LOOKING = r"git (?:diff|show|log|blame|grep|status|branch)|gh (?:\w+ (?:view|diff|list|checks))|\w+ (?:logs|ps)"
# What such a call prints is some file's text, and no complaint of its own.
_SHOWS_TEXT = rf"(?:^|&&|;)\s*(?:rtk )?(?:{'|'.join(sorted(READERS))}|read|{_LOOKING})\b"
_CALLS_A_SERVICE = rf"\b(?:{'|'.join(invocation.CLIENTS)}) "
_ORDINARY = re.compile(rf"{_LOOKING}|git (?:add|commit|stash|checkout|push).*|.* (?:status|version|info)")


class _Call(NamedTuple):
    run: Run
    result: Result


def observe(scene: Scene) -> Iterator[tuple[int, Failure]]:
    noted: set[Failure] = set()
    for index, entry in enumerate(scene.entries):
        if type(entry.step) is Run and entry.own and entry.result and entry.result.ran and entry.result.output:
            for failure in _in_run(scene, index, _Call(entry.step, entry.result)):
                if failure.kind != "harmless" or failure not in noted:
                    noted.add(failure)
                    yield index, failure


def _in_run(scene: Scene, index: int, call: _Call) -> list[Failure]:
    for complaint, suspects in _complaints(scene, call):
        if complaint.kind == "harmless":
            return [Failure("harmless", complaint.signature)]
        return _failure(scene, index, call, complaint, suspects)
    if call.result.status == "ok" and patterns.found(_CALLS_A_SERVICE, call.run.command):
        routes = (done.call.route for done in blame.working(scene.script(call.run.command)))
        return [Failure("harmless", "", route=route) for route in routes if route]
    return []


def _complaints(scene: Scene, call: _Call) -> list[tuple[Complaint, list[Suspect]]]:
    """At most one."""
    output = call.result.output
    for complaint in signatures.named(output):
        blamed = blame.suspects(complaint, blame.working(scene.script(call.run.command)), output)
        if blamed[1]:
            return [blamed]
    if call.result.status != "failed" and patterns.found(_SHOWS_TEXT, call.run.command):
        return []
    if not (other := signatures.other(output, call.result.status == "failed")):
        return []
    suspects = blame.suspects(other, blame.working(scene.script(call.run.command)), output)[1]
    summaries = {_summary(scene, call, suspect) for suspect in suspects}
    if "green" in summaries and call.result.status != "failed":
        return [(other._replace(kind="harmless"), suspects)]
    ordinary = "red" in summaries and not signatures.is_about_surroundings(other.line)
    return [(other, suspects)] if suspects and not ordinary else []


def _summary(scene: Scene, call: _Call, suspect: Suspect) -> outcome.Colour:
    """What a test or lint run says of itself."""
    return outcome.colour(suspect.command, scene.script(call.run.command), replace(call.result, status="unknown"))


def _failure(scene: Scene, index: int, call: _Call, complaint: Complaint, suspects: list[Suspect]) -> list[Failure]:
    """Of several suspects, the guilty one is the one that was changed. If none was, nobody can tell."""
    if not (signature := complaint.signature):
        return []
    if complaint.kind == "other" and scene.place(call.run.cwd, suspects[0].command.cwd).scratch:
        return []
    failures = []
    for suspect in suspects[:_COMMANDS_NEAR]:
        tried, token = suspect.call, complaint.token
        token = blame.holding(tried.words[1:], token) if complaint.kind == "option" else token
        line = invocation.without_home(complaint.line)
        failure = Failure(
            complaint.kind, signature, line, token, tried.text, tried.head, tried.marks, tried.route, tried.is_local
        )
        failures.append(_Search(scene, call, suspect, failure).repaired(index))
        if failures[-1].changes:
            return failures[-1:]
    return failures[:1] if len({failure.head for failure in failures}) == 1 or complaint.token else []


class _Search:
    """Walks on from a failure until the same thing works."""

    def __init__(self, scene: Scene, call: _Call, suspect: Suspect, failure: Failure) -> None:
        self.scene, self.call, self.suspect, self.failure = scene, call, suspect, failure
        self.said = ""
        self.done_before = {other.call.text for other in blame.working(scene.script(call.run.command))}
        self.steps: list[Suspect] = []

    def repaired(self, index: int) -> Failure:
        left = _COMMANDS_NEAR
        for entry in self.scene.entries[index + 1 : index + _STEPS_NEAR]:
            step, result = entry.step, entry.result
            if not left or (isinstance(step, Edit) and self.failure.kind == "other"):
                break  # after an edit, the edit may be what repaired it
            if isinstance(step, Say):
                self.said = step.text
            elif isinstance(step, Run) and result and result.ran and step.subagent == self.call.run.subagent:
                left -= 1
                if found := self._in_call(_Call(step, result)):
                    return found
        return self.failure

    def _in_call(self, later: _Call) -> Failure | None:
        about_else = self.failure.kind != "missing" and self.failure.program not in later.run.command
        if about_else and patterns.found(_SHOWS_TEXT, later.run.command):
            return None  # the agent is looking around, which is not worth parsing
        for retry in blame.working(self.scene.script(later.run.command)):
            found = self._changes(later, retry)
            if found is None:
                if self._is_a_step(retry) and later.result.status != "failed":
                    self.steps.append(retry)
            elif self._worked(later, retry):
                found = found or self._steps_taken()
                tangled = len({change.how for change in found} - {"drop"}) > 1 and len(found) > 2
                if any(changes.is_bypass(retry.call.head, change) for change in found) or (
                    tangled and self.failure.kind == "other"
                ):
                    return self.failure
                return replace(self.failure, repair=retry.call.text, changes=tuple(found), quote=self._quote(found))
        return None

    def _changes(self, later: _Call, retry: Suspect) -> list[Change] | None:
        failed = self.suspect.call
        if self.failure.kind == "slow":
            return [Change("patience")] if retry.call.words[:_COMMANDS_NEAR] == failed.words[:_COMMANDS_NEAR] else None
        found = changes.between(failed, retry.call, self.failure.line)
        if found is None:
            typed = f"`{retry.call.text}`" in self.said and retry.call.program not in READERS
            return [Change("instead", "", retry.call.text)] if typed else None
        was = self.scene.place(self.call.run.cwd, self.suspect.command.cwd)
        now = self.scene.place(later.run.cwd, retry.command.cwd)
        if now != was and now.inside and was.inside:
            return [Change("folder", "", now.path), *found]
        exported = [step.call.words[1:] for step in self.steps if step.call.program == "export"]
        settings = dict(word.partition("=")[::2] for words in exported for word in words)
        return [*found, *changes.variables(failed.variables | retry.call.variables, settings)]

    def _worked(self, later: _Call, retry: Suspect) -> bool:
        """A test that now runs and is red has got past the failure."""
        if patterns.found(self.failure.signature, later.result.output):
            return False
        for complaint, suspects in _complaints(self.scene, later):
            if complaint.kind != "harmless" and retry in suspects:
                return False
        return later.result.status != "failed" or _summary(self.scene, later, retry) == "red"

    def _is_a_step(self, done: Suspect) -> bool:
        call = done.call
        ordinary = call.program in READERS or _ORDINARY.fullmatch(call.head)
        return call.text not in self.done_before and (call.program == "export" or not ordinary)

    def _steps_taken(self) -> list[Change]:
        steps = {" ".join(w for w in call.words if w[:1] != "-"): " ".join(call.words) for _, call in self.steps}
        if any(step in self.call.result.output for step in steps):
            return []  # the error gave that advice itself
        return [Change("first", "", *step) for step in steps.items()] if len(steps) <= _MAX_STEPS_BETWEEN else []

    def _quote(self, found: list[Change]) -> str:
        """The person's line that gave the repair."""
        given = [change.new for change in found if len(change.new) > 2]
        lines = (line.strip() for line in self.said.splitlines() if any(new in line for new in given))
        return next((line for line in lines if len(line) <= _MAX_QUOTE), "")
