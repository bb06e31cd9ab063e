"""The engine's one function: (rules, session state, step) gives the next state and what fires."""

from __future__ import annotations

import posixpath
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from daemon.engine import bodies, comments, orderings, patterns, place, programs
from daemon.engine.place import Place
from daemon.engine.ruleset import Call, Facts, RuleSet
from daemon.engine.shell import Command
from daemon.engine.specs import arguments
from daemon.engine.state import Fire, State, Verdict
from store.steps import Edit, Prompt, Result, Run, Say

if TYPE_CHECKING:  # pydantic would double the time of a hook with no service
    from daemon.engine.schema import Matcher

_FILES_KEPT = 4
_MESSAGE_FILES = ("", ".md", ".txt", ".msg", ".tmp")


def evaluate(
    rules: RuleSet, state: State, step: Say | Prompt | Run | Edit | None, result: Result | None = None
) -> Verdict:
    """A call is evaluated before it runs, and again with its result. No step means that the session starts."""
    if result and not result.ran:
        return Verdict(state, [], [])
    errors = rules.errors.matching(result.output) if result and result.output and not result.background else []
    if not (errors or _may_matter(rules, state, step, ended=bool(result))):
        return Verdict(state, [], [])
    now = _Evaluation(rules, state.copy())
    if isinstance(step, Run):
        now.branch = now.branch_at(step.branch)
        call = rules.call(step.command) if errors else rules.screened(step.command)
        if result:
            now.after_run(step, call, result, errors)
        else:
            now.before_run(step, call)
    elif isinstance(step, Edit):
        now.branch = now.branch_at(step.branch)
        where = place.locate(state.root, step.path)
        if not result:
            now.before_change(where, step.added)
            now.names(where.path, where)
        elif result.status != "failed":
            now.after_change(now.state, where, step.added if step.whole_file else None)
    elif step:
        now.prompt(step.text)
    else:
        for id in rules.notes:
            now.fire(id, "", None)
    return Verdict(now.state, list(now.fires.values()), now.kept)


def _may_matter(rules: RuleSet, state: State, step: Say | Prompt | Run | Edit | None, *, ended: bool) -> bool:
    if not isinstance(step, (Run, Edit)) or (state.switched and state.switched[0] != step.branch):
        return True
    if rules.anchors and not ended:
        return True
    if isinstance(step, Edit):
        return rules.follows_files
    call = rules.screened(step.command)
    return call.changes_state if ended else call.may_fire


class _Evaluation:
    def __init__(self, rules: RuleSet, state: State) -> None:
        self.rules = rules
        self.state = state
        self.branch = ""
        self.fires: dict[str, Fire] = {}
        self.kept: list[str] = []

    def applies(self, id: str, where: Place | None) -> bool:
        rule, repo = self.rules.rules[id], self.state.repo
        if id in self.state.asked:
            return False
        if where and not where.inside:
            of_the_project = rule.scope_folders == "project" or (rule.scope_repos and repo is not None)
            if of_the_project or (rule.scope_folders == "not_scratch" and where.scratch):
                return False
        if rule.scope_repos and repo is not None and repo.lower() not in map(str.lower, rule.scope_repos):
            return False
        return not rule.scope_branches or bool(
            self.branch and any(fnmatchcase(self.branch, b) for b in rule.scope_branches)
        )

    def in_scope(self, id: str, paths: list[str]) -> bool:
        rule = self.rules.rules[id]
        if rule.scope_exclude_paths and any(place.within(path, rule.scope_exclude_paths) for path in paths):
            return False
        return not rule.scope_paths or any(place.within(path, rule.scope_paths) for path in paths)

    def command_in_scope(self, id: str, run: Run, command: Command) -> bool:
        """A command is where it runs, and where its arguments point."""
        rule = self.rules.rules[id]
        if not (rule.scope_paths or rule.scope_exclude_paths):
            return True
        words = ["", *(arguments(command.argvs[-1]).operands if command.argvs else ())]
        return self.in_scope(id, [place.locate(self.state.root, run.cwd, command.cwd, word).path for word in words])

    def fire(self, id: str, detail: str, where: Place | None) -> None:
        if id not in self.fires and self.applies(id, where):
            matcher = self.rules.matchers.get(id)
            every_time = matcher is not None and matcher.warn_once_per in ("call", "turn")
            self.fires[id] = Fire(id, detail, id in self.state.told and not every_time)
            self.state.told.add(id)

    def prompt(self, text: str) -> None:
        for id, asked in self.rules.consent.verdicts(text).items():
            (self.state.asked.add if asked else self.state.asked.discard)(id)
        for id, ordering in self.rules.orderings.items():
            orderings.on_prompt(self.state, id, ordering, text)
        self.names(text, None)

    def names(self, text: str, where: Place | None) -> None:
        for id, pattern in self.rules.anchors.items():
            if (match := pattern.search(text)) and self.in_scope(id, [where.path if where else "."]):
                self.fire(id, text[max(match.start() - 60, 0) : match.end() + 60], where)

    def before_change(self, where: Place, added: str | None) -> None:
        for id, matcher in self.rules.watching(where.path):
            if (line := _offending(matcher, where.path, added)) is not None and self.in_scope(id, [where.path]):
                self.fire(id, f"{where.path}: {line.strip()}" if line else where.path, where)

    def after_change(self, state: State, where: Place, whole_text: str | None) -> list[str]:
        """The orderings that it arms."""
        if self.rules.reads_bodies:
            name = posixpath.basename(where.path)
            state.files.pop(name, None)
            if whole_text is not None and posixpath.splitext(name)[1] in _MESSAGE_FILES:
                state.files = dict([*state.files.items(), (name, whole_text)][-_FILES_KEPT:])
        if not where.inside:
            return []
        hits = self.rules.path_hits(where.path)
        return [
            id
            for id, ordering in self.rules.orderings.items()
            if orderings.on_change(state, id, ordering, hits, self.in_scope(id, [where.path]))
        ]

    def before_run(self, run: Run, call: Call) -> None:
        if self.rules.anchors:
            self.names(run.command, place.locate(self.state.root, run.cwd))
        if not call.facts:
            return
        ahead = self.state  # as it will be once the earlier commands of this call have run
        checks: dict[str, int] = {}  # for each ordering, the required commands in this call since it was last armed
        for facts in call.facts:
            command = facts.command
            where = place.locate(self.state.root, run.cwd, command.cwd)
            for id in facts.rules:
                matcher = self.rules.matchers[id]
                if (
                    matcher.event == "bash"
                    and _body_fits(matcher, command, ahead)
                    and (not matcher.push_to or _pushes_to(matcher.push_to, command, self.branch))
                    and self.command_in_scope(id, run, command)
                ):
                    in_context = matcher.piped or matcher.feeds_rx or matcher.piped_to_rx
                    self.fire(
                        id,
                        run.command[max(run.command.find(command.text), 0) :] if in_context else command.shown,
                        where,
                    )
            if not facts.starts.isdisjoint(self.rules.ordered):
                self._check_order(run, facts, where, ahead, checks)
            for path, text in facts.writes:
                target = place.locate(self.state.root, run.cwd, command.cwd, path)
                self.before_change(target, text)
                ahead = ahead.copy()
                for id in self.after_change(ahead, target, text):
                    checks.pop(id, None)
            if where.inside:
                self.branch = _branch_after(command, self.branch)

    def _check_order(self, run: Run, facts: Facts, where: Place, ahead: State, checks: dict[str, int]) -> None:
        for id, ordering in self.rules.orderings.items():
            if ordering.required_command_rx in facts.starts and not where.scratch:
                checks[id] = checks.get(id, 0) | facts.command.bit
            elif orderings.is_gated(ordering, facts) and where.inside and self.applies(id, where):
                if checks.get(id, 0) & facts.command.needs:
                    self.kept.append(id)
                elif not orderings.is_armed(ahead, id, ordering):
                    if ahead.cleared.get(id):
                        self.kept.append(id)
                elif ahead.armed.get(id) or self.command_in_scope(id, run, facts.command):
                    self.fire(id, facts.command.shown, where)

    def after_run(self, run: Run, call: Call, result: Result, errors: list[str]) -> None:
        for id, matcher in self.rules.error_rules.items() if errors else ():
            if matcher.content_rx in errors:
                self._check_error(id, matcher, run, call, result.output)
        for facts in call.facts:
            where = place.locate(self.state.root, run.cwd, facts.command.cwd)
            if not where.scratch and not facts.starts.isdisjoint(self.rules.ordered):
                for id, ordering in self.rules.orderings.items():
                    orderings.on_finished(self.state, id, ordering, facts, call.script, result)
            for path, text in facts.writes:
                self.after_change(self.state, place.locate(self.state.root, run.cwd, facts.command.cwd, path), text)
            moved = _branch_after(facts.command, self.branch)
            if moved != self.branch and where.inside and result.status != "failed":
                self.state.switched, self.branch = (run.branch, moved), moved

    def _check_error(self, id: str, matcher: Matcher, run: Run, call: Call, output: str) -> None:
        if matcher.content_not_rx and patterns.found(matcher.content_not_rx, output):
            return
        if matcher.command or matcher.command_rx:
            causes = [facts.command for facts in call.facts if id in facts.rules]
        else:
            # `cd logs && cat error.log` is as exempt as `cat error.log`.
            acting = [c for c in call.script.commands if c.argvs and c.argvs[-1][0] != "cd"] or call.script.commands
            causes = [command for command in acting if not self.rules.is_exempt(id, command)]
        for command in causes:
            if self.command_in_scope(id, run, command):
                line = patterns.line_with(matcher.content_rx or "", output) or ""
                self.fire(
                    id, f"{command.text[:60]} → {line.strip()}", place.locate(self.state.root, run.cwd, command.cwd)
                )

    def branch_at(self, reported: str) -> str:
        """Codex reports the branch once a session, so follow the agent's own moves until the host reports another."""
        if self.state.switched and self.state.switched[0] != reported:
            self.state.switched = None
        return self.state.switched[1] if self.state.switched else reported


def _offending(matcher: Matcher, path: str, added: str | None) -> str | None:
    """The added line that breaks an edit rule; empty if the path, or something missing, is what breaks it."""
    if not (matcher.content_rx or matcher.content_not_rx):
        return ""
    if added is None or (matcher.content_rx and not patterns.found(matcher.content_rx, added)):
        return None
    text = comments.strip(path, added) if matcher.code_only else added
    if not text.strip() or (matcher.content_not_rx and patterns.found(matcher.content_not_rx, text)):
        return None
    return patterns.line_with(matcher.content_rx, text) if matcher.content_rx else ""


def _body_fits(matcher: Matcher, command: Command, state: State) -> bool:
    if not (matcher.body_rx or matcher.body_not_rx):
        return True
    if (body := bodies.of(command, state.files)) is None:
        return False
    has_banned = not matcher.body_rx or patterns.found(matcher.body_rx, body)
    return has_banned and not (matcher.body_not_rx and patterns.found(matcher.body_not_rx, body))


def _pushes_to(branches: tuple[str, ...], command: Command, current: str) -> bool:
    """Whether a `git push` updates one of the branches: by name, or else the one that is checked out."""
    operands, flags, _ = arguments(command.argvs[-1] if command.argvs else [""])
    refspecs = operands[2:] or ([] if "--tags" in flags else ["HEAD"])
    targets = [refspec.rpartition(":")[2].lstrip("+").removeprefix("refs/heads/") for refspec in refspecs]
    named = [current if target == "HEAD" else target for target in targets]
    return operands[:1] == ["push"] and any(name and fnmatchcase(name, glob) for name in named for glob in branches)


def _branch_after(command: Command, branch: str) -> str:
    argv = command.argvs[-1] if command.argvs else [""]
    if not programs.may_move_branch(argv):
        return branch
    operands, flags, _ = arguments(argv)
    if len(operands) < 2 or operands[0] not in programs.BRANCH_MOVES or "--" in flags:
        return branch
    if operands[0] == "switch" or not flags.isdisjoint(("-b", "-B")):
        return operands[1]
    return branch if "." in operands[1] or len(operands) > 2 else operands[1]  # it may name files
