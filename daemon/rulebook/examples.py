"""Real examples for a rule: steps of history that it fired on, and their neighbours that it let pass."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from daemon.engine import patterns, place
from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Case, CaseStep, Rule
from daemon.ingest import folders
from daemon.rulebook import cases
from daemon.rulebook.backtest import Hit
from store import sessions
from store.database import Store
from store.sessions import Entry
from store.steps import Edit, Run

_OF_EACH_KIND = 2
_SESSIONS_READ = 5
_TRIES = 40
_MAX_TEXT = 240


class Found(NamedTuple):
    kind: Literal["fires", "silent"]
    case: Case
    session: int
    at: int


def from_history(store: Store, rules: RuleSet, key: str, hits: list[Hit]) -> list[Found]:
    """Each is cut down to a short case, and kept only if that behaves as the real step did."""
    rule, found = rules.rules[key], list[Found]()
    if rule.lane == "note":
        return []
    known = [*rule.examples.fires, *rule.examples.silent] if rule.examples else []
    newest = {hit.session: hit for hit in reversed(hits)}
    fired = {hit.step for hit in hits}
    for hit in sorted(newest.values(), key=lambda hit: -hit.at)[:_SESSIONS_READ]:
        if not (session := sessions.load(store, hit.session)).entries:
            continue  # forgotten while the person was making up their mind
        cutter = _Cutter(rule, session)
        for kind, tries in (("fires", cutter.firing(hit)), ("silent", cutter.neighbours(hit, fired))):
            if sum(example.kind == kind for example in found) == _OF_EACH_KIND:
                continue
            for case in filter(_is_short, islice(tries, _TRIES)):
                if (key in cases.fired(rules, case)) == (kind == "fires"):
                    if case not in known:
                        known.append(case)
                        found.append(Found("fires" if kind == "fires" else "silent", case, hit.session, hit.at))
                    break
        if len(found) == 2 * _OF_EACH_KIND:
            break
    return found


def _is_short(case: Case) -> bool:
    return all(len(text or "") <= _MAX_TEXT for step in case for text in (step.run, step.say, step.added, step.output))


class _Cutter:
    def __init__(self, rule: Rule, session: sessions.Session) -> None:
        self._rule = rule
        self._entries = session.entries
        self._top = folders.project_top(session.cwd, session.worktree)

    def _place(self, hit: Hit) -> int:
        return next((index for index, entry in enumerate(self._entries) if entry.key == hit.step), 0)

    def firing(self, hit: Hit) -> Iterator[Case]:
        index = self._place(hit)
        step = self._step(self._entries[index])
        if step is None:
            yield [CaseStep(say=hit.detail)]
            return
        ends = [step]
        if step.run and self._rule.lane in ("command", "ordering"):
            ends.insert(0, step.model_copy(update={"run": hit.detail}))  # the one command, out of a long call
        yield from ([end] for end in ends)
        if self._rule.ordering:
            edits = (self._step(entry) for entry in reversed(self._entries[:index]) if isinstance(entry.step, Edit))
            yield from ([edit, ends[0]] for edit in edits if edit)

    def neighbours(self, hit: Hit, fired: set[int]) -> Iterator[Case]:
        """What the agent did next with the same command or file, which is often the repair."""
        index = self._place(hit)
        ours = self._entries[index].step
        for entry in self._entries[index + 1 :]:
            step = entry.step
            if entry.key in fired or not entry.own:
                continue
            if isinstance(step, Run) and self._rule.lane == "command":
                alike = step.command.split(maxsplit=2)[:2] == hit.detail.split(maxsplit=2)[:2]
            elif isinstance(step, Run) and isinstance(ours, Run):
                alike = self._rule.lane == "error" and step.command == ours.command
            else:
                alike = isinstance(step, Edit) and isinstance(ours, Edit) and step.path == ours.path
            if alike and (neighbour := self._step(entry)):
                yield [neighbour]

    def _step(self, entry: Entry) -> CaseStep | None:
        step, matcher = entry.step, self._rule.matcher
        if not isinstance(step, Run | Edit):
            return None
        branch = step.branch if self._rule.scope_branches else None
        wanted = matcher.content_rx if matcher else None
        if isinstance(step, Run):
            output = patterns.line_with(wanted, entry.result.output) if wanted and entry.result else None
            return CaseStep(run=step.command, output=output, branch=branch)
        added = (wanted and patterns.line_with(wanted, step.added)) or (step.added if matcher else None)
        if matcher and not (wanted or matcher.content_not_rx):
            added = None
        return CaseStep(edit=place.locate(self._top, step.path).path, added=added, branch=branch)
