"""The failures of one session, each with the retry that got past it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from daemon.engine import outcome, patterns
from daemon.mining.miner import Scene
from daemon.mining.repairs import blame, changes, invocation, signatures, steps
from daemon.mining.repairs.blame import Suspect
from daemon.mining.repairs.failure import Change, Failure
from daemon.mining.repairs.invocation import LOOKING, READERS, Invocation
from daemon.mining.repairs.signatures import Complaint
from store.steps import Edit, Result, Run, Say

_COMMANDS_NEAR = 6
_STEPS_NEAR = 40
_ENDS = 500
"""Of what a look at files printed. A refusal comes first or last, and the rest is the files' text."""
_MAX_HINT = 30
_ERROR_CONTEXT = 240
_MAX_QUOTE = 200
_LOOKS = rf"(?:rtk )?(?:{'|'.join(sorted(READERS))}|read|{LOOKING})\b"
# What such a call prints is some file's text, and no complaint of its own.
_SHOWS_TEXT = rf"(?:^|&&|;)\s*{_LOOKS}"
_ONLY_LOOKS = rf"\A(?:cd \S+ && )?{_LOOKS}"
_EDITS = r"\b(?:sed|perl) -\w*i|\bcat >|apply_patch|\.write(?:_text)?\("
_CALLS_A_SERVICE = rf"\b(?:{'|'.join(invocation.CLIENTS)}) "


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
    if found := _complaint(scene, call, lambda: _retries(scene, index)):
        complaint, suspects = found
        if complaint.kind == "harmless":
            return [Failure("harmless", complaint.signature)]
        return _failure(scene, index, call, complaint, suspects)
    if call.result.status == "ok" and patterns.found(_CALLS_A_SERVICE, call.run.command):
        return [Failure("harmless", "", route=route) for route in invocation.routes_in(call.run.command)]
    return []


def _complaint(scene: Scene, call: _Call, retries: Callable[[], list[_Call]]) -> tuple[Complaint, list[Suspect]] | None:
    output, failed = call.result.output, call.result.status == "failed"
    looking = not failed and patterns.found(_SHOWS_TEXT, call.run.command)
    if looking and len(output) > 2 * _ENDS:
        output = f"{output[:_ENDS]}\n{output[-_ENDS:]}"
    if not (signs := signatures.signs(output)) and not failed:
        return None
    for complaint in signatures.named(output, signs):
        blamed = blame.suspects(complaint, _working(scene, call), output)
        if blamed[1]:
            return blamed
    other = None if looking else signatures.other(output, signs, failed)
    if not other or not _may_teach(other, call, retries):
        return None
    suspects = blame.suspects(other, _working(scene, call), output)[1]
    summaries = {_summary(scene, call, suspect) for suspect in suspects}
    if "green" in summaries and not failed:
        return (other._replace(kind="harmless"), suspects) if other.kind == "other" else None
    if "red" in summaries and not signatures.is_about_surroundings(other.line):
        other = other._replace(kind="ordinary")
    return (other, suspects) if suspects and (other.kind == "other" or failed or "red" in summaries) else None


def _working(scene: Scene, call: _Call) -> list[Suspect]:
    return blame.working(scene, call.run.command)


def _following(scene: Scene, index: int, *, past_edits: bool) -> Iterator[Say | _Call]:
    """After an edit, the edit may be what repaired it."""
    left, failed = _COMMANDS_NEAR, scene.entries[index].step
    for entry in scene.entries[index + 1 : index + _STEPS_NEAR]:
        step, result = entry.step, entry.result
        if not left or (type(step) is Edit and not past_edits):
            break
        if type(step) is Say:
            yield step
        elif type(step) is Run and type(failed) is Run and result and result.ran and step.subagent == failed.subagent:
            left -= 1
            yield _Call(step, result)


def _retries(scene: Scene, index: int) -> list[_Call]:
    calls = (later for later in _following(scene, index, past_edits=False) if isinstance(later, _Call))
    return [later for later in calls if not patterns.found(_ONLY_LOOKS, later.run.command)]


def _may_teach(complaint: Complaint, call: _Call, retries: Callable[[], list[_Call]]) -> bool:
    """Most failures are followed by a look and an edit, and are not worth parsing."""
    if complaint.kind == "ordinary":
        return any(later.result.status == "ok" for later in retries())
    if call.result.status != "failed" or signatures.is_about_surroundings(complaint.line):
        return True
    return patterns.found(_CALLS_A_SERVICE, call.run.command) or bool(retries())


def _summary(scene: Scene, call: _Call, suspect: Suspect) -> outcome.Colour:
    """What a test or lint run says of itself."""
    return outcome.colour(suspect.command, scene.script(call.run.command), replace(call.result, status="unknown"))


def _failure(scene: Scene, index: int, call: _Call, complaint: Complaint, suspects: list[Suspect]) -> list[Failure]:
    """Of several suspects, the guilty one is the one that was changed. If none was, nobody can tell."""
    if not (signature := complaint.signature):
        return []
    if complaint.kind in ("other", "ordinary") and scene.place(call.run.cwd, suspects[0].command.cwd).scratch:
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
    known = len({failure.head for failure in failures}) == 1 or complaint.token
    return failures[:1] if known and complaint.kind != "ordinary" else []


class _Search:
    """Walks on from a failure until the same thing works."""

    def __init__(self, scene: Scene, call: _Call, suspect: Suspect, failure: Failure) -> None:
        self.scene, self.call, self.suspect, self.failure = scene, call, suspect, failure
        self.said = ""
        self.between: list[_Call] = []
        self.unexplained = failure.kind in ("other", "ordinary")
        at = call.result.output.find(failure.line[:_MAX_HINT])
        self.error = f"{failure.line}\n{call.result.output[at : at + _ERROR_CONTEXT] if at >= 0 else ''}"

    def repaired(self, index: int) -> Failure:
        best = self.failure
        for later in _following(self.scene, index, past_edits=not self.unexplained):
            if isinstance(later, Say):
                self.said = later.text
                continue
            if self._may_retry(later.run.command) and (found := self._in_call(later)):
                best = found if best is self.failure or found.repair == found.command else best
                # Other flags may be another job, done to prepare this one.
                if not (self.unexplained and {"add", "drop"} <= {change.how for change in found.changes}):
                    break
            self.between.append(later)
        return best

    def _may_retry(self, text: str) -> bool:
        """By the text alone, since parsing is the costly part."""
        tried = self.suspect.call
        if "`" in self.said or (tried.program in text and tried.head.rpartition(" ")[2] in text):
            return True
        if tried.program in text and self.failure.kind == "option":  # its subcommand may be the refused word
            return True
        return all(word in text for word in tried.words[tried.start + 1 :][:2] if word[-1:] != "…") and (
            self.failure.kind == "missing" or not patterns.found(_SHOWS_TEXT, text)
        )

    def _in_call(self, later: _Call) -> Failure | None:
        for retry in _working(self.scene, later):
            if (found := self._changes(later, retry)) is not None and self._worked(later, retry):
                if self.unexplained and any(
                    patterns.found(_EDITS, call.run.command) for call in (*self.between, later)
                ):
                    return self.failure
                found = found or self._steps_taken(later, retry)
                if any(changes.is_bypass(retry.call.head, change) for change in found) or self._is_unclear(found):
                    return self.failure
                return replace(self.failure, repair=retry.call.text, changes=tuple(found), quote=self._quote(found))
        return None

    def _is_unclear(self, found: list[Change]) -> bool:
        """Too much changed to tell what helped, or a red run only gave way to another run."""
        hows = {change.how for change in found} - {"drop"}
        if self.failure.kind == "ordinary" and hows <= {"word"}:
            return True
        return self.unexplained and len(hows) > 1 and len(found) > 2

    def _changes(self, later: _Call, retry: Suspect) -> list[Change] | None:
        failed = self.suspect.call
        found = changes.between(failed, retry.call, self.error)
        if self.failure.kind == "slow":
            if unattended := [change for change in found or () if changes.is_unattended(change)]:
                return unattended
            return [Change("patience")] if retry.call.words[:_COMMANDS_NEAR] == failed.words[:_COMMANDS_NEAR] else None
        if found is None:
            typed = f"`{retry.call.text}`" in self.said and retry.call.program not in READERS
            return [Change("instead", "", retry.call.text)] if typed else None
        was = self.scene.place(self.call.run.cwd, self.suspect.command.cwd)
        now = self.scene.place(later.run.cwd, retry.command.cwd)
        if now != was and now.inside and was.inside:
            return [Change("folder", "", now.path), *found]
        exported = [step.words[1:] for step in self._done(later, retry, "export ") if step.program == "export"]
        settings = dict(word.partition("=")[::2] for words in exported for word in words)
        return [*found, *changes.variables(failed.variables | retry.call.variables, settings)]

    def _worked(self, later: _Call, retry: Suspect) -> bool:
        """A test that now runs and is red has got past the failure, unless that was a red test itself."""
        if patterns.found(self.failure.signature, later.result.output):
            return False
        if self.failure.kind == "ordinary":
            return outcome.colour(retry.command, self.scene.script(later.run.command), later.result) == "green"
        complaint = _complaint(self.scene, later, lambda: [later])
        if complaint and complaint[0].kind not in ("harmless", "ordinary") and retry in complaint[1]:
            return False
        return later.result.status != "failed" or _summary(self.scene, later, retry) == "red"

    def _done(self, later: _Call, retry: Suspect, holding: str = "") -> Iterator[Invocation]:
        """What was new and went well between the failure and its retry."""
        before = {other.call.text for other in _working(self.scene, self.call)}
        for call in (*self.between, later):
            went_well = call.result.status != "failed" and self.failure.line not in call.result.output
            if holding in call.run.command and (went_well or call is later):
                for done in _working(self.scene, call):
                    if call is later and done is retry:
                        return
                    if done.call.text not in before:
                        yield done.call

    def _steps_taken(self, later: _Call, retry: Suspect) -> list[Change]:
        return steps.changes(list(self._done(later, retry)), self.call.result.output, self.failure.kind == "ordinary")

    def _quote(self, found: list[Change]) -> str:
        """The person's line that gave the repair."""
        given = [change.new for change in found if len(change.new) > 2]
        lines = (line.strip() for line in self.said.splitlines() if any(new in line for new in given))
        return next((line for line in lines if len(line) <= _MAX_QUOTE), "")
