"""Rules compiled together, so that a step is scanned once however many there are."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from daemon.engine import consent, needs, patterns, programs, shell, writes
from daemon.engine.patterns import PatternSet
from daemon.engine.shell import Command, Script
from daemon.engine.specs import Spec, arguments

if TYPE_CHECKING:  # pydantic would double the time of a hook with no service
    from daemon.engine.schema import Matcher, Ordering, Rule

_LETTER = r"[0-9A-Za-z_À-ɏͰ-ӿ]"  # scripts written without spaces do not continue an identifier
_COMMANDS_KEPT, _LONGEST_KEPT = 4096, 300
_MOST_SCREENED = 24  # rules; with more, nearly every call passes
_MOVES_BRANCH = [needs.words(f"git {subcommand}") for subcommand in programs.BRANCH_MOVES]


class Facts(NamedTuple):
    """What the rules can tell about one command from the call's text alone."""

    command: Command
    starts: set[str]
    """The patterns that match at one of its program names."""
    rules: list[str]
    """The command and error rules whose command conditions it meets."""
    writes: list[tuple[str, str | None]]


class Call(NamedTuple):
    script: Script
    facts: list[Facts]
    """Only for commands that matter to some rule."""
    changes_state: bool = False
    may_fire: bool = False
    """Before it runs."""


_NOTHING = Call(Script([], 0), [])


class _Alone(NamedTuple):
    """What holds of a command wherever it stands."""

    starts: set[str]
    rules: list[str]
    is_event: bool
    """It writes a file, moves to a branch, or is a step of an ordering."""


class RuleSet:
    def __init__(self, rules: Mapping[str, Rule], wrappers: Iterable[str] = ()) -> None:
        self.rules = dict(rules)
        self.matchers: dict[str, Matcher] = {id: rule.matcher for id, rule in rules.items() if rule.matcher}
        self.orderings: dict[str, Ordering] = {id: rule.ordering for id, rule in rules.items() if rule.ordering}
        self.edit_rules = {id: matcher for id, matcher in self.matchers.items() if matcher.event == "edit"}
        self.error_rules = {id: matcher for id, matcher in self.matchers.items() if matcher.event == "output"}
        self.anchors = {id: _anchor_pattern(rule.anchors) for id, rule in rules.items() if rule.anchors}
        self.notes = [id for id, rule in rules.items() if rule.lane == "note"]
        self.reads_bodies = any(matcher.body_rx or matcher.body_not_rx for matcher in self.matchers.values())
        self.errors = PatternSet(matcher.content_rx or "" for matcher in self.error_rules.values())
        self.follows_files = bool(self.edit_rules or self.orderings or self.reads_bodies)
        self._wrappers = programs.wrappers(wrappers)
        self._index_commands()
        self._paths = PatternSet(self._path_patterns())
        self.consent = consent.Consent(
            {
                id: (list(map(consent.words_for, self._specs[id])) if rule.unless_asked else [], rule.unless_asked_rx)
                for id, rule in rules.items()
                if rule.unless_asked or rule.unless_asked_rx
            }
        )
        # A call is evaluated twice, and agents repeat themselves.
        self.call = lru_cache(maxsize=512)(self._call)
        self.screened = self.call if len(rules) > _MOST_SCREENED else lru_cache(maxsize=512)(self._screened)
        self._alone: dict[tuple[str, ...], _Alone] = {}
        self.path_hits = lru_cache(maxsize=512)(self._path_hits)
        self.watching = lru_cache(maxsize=512)(self._watching)

    def _index_commands(self) -> None:
        self._specs = {id: list(map(Spec.parse, matcher.command)) for id, matcher in self.matchers.items()}
        self._exempt = {id: list(map(Spec.parse, matcher.command_not)) for id, matcher in self.matchers.items()}
        self._by_program: dict[str, dict[str, list[tuple[str, Spec]]]] = defaultdict(dict)
        self._by_pattern: dict[str, list[str]] = defaultdict(list)
        self._by_unquoted: dict[str, list[str]] = defaultdict(list)
        self._for_any: list[str] = []
        self._in_context = {
            id for id, m in self.matchers.items() if m.feeds_rx or m.piped_to_rx or {m.piped, m.backticks} != {None}
        }
        others: list[str | None] = []
        for id, matcher in self.matchers.items():
            for spec in self._specs[id]:
                self._by_program[spec.program].setdefault("".join(spec.subcommands[:1]), []).append((id, spec))
            if matcher.command_rx:
                self._by_pattern[matcher.command_rx].append(id)
            elif matcher.unquoted_rx and not matcher.command:
                self._by_unquoted[matcher.unquoted_rx].append(id)
            elif matcher.event == "bash" and not matcher.command:
                self._for_any.append(id)
            others += matcher.feeds_rx, matcher.piped_to_rx
        self.ordered = {rx for o in self.orderings.values() for rx in (o.required_command_rx, o.gated_command_rx) if rx}
        self._starts = PatternSet([*self._by_pattern, *filter(None, others), *sorted(self.ordered)], at_start=True)
        self._unquoted = PatternSet(self._by_unquoted)

    def _path_patterns(self) -> Iterable[str]:
        checks: list[Matcher | Ordering] = [*self.edit_rules.values(), *self.orderings.values()]
        found = [pattern for check in checks for pattern in (check.path_rx, check.path_not_rx)]
        return filter(None, [*found, *(ordering.required_path_rx for ordering in self.orderings.values())])

    def _path_hits(self, path: str) -> set[str]:
        """A path in the project is tried with a leading slash too, so that both `^src/` and `/src/` match."""
        return {*self._paths.matching(path), *(() if path.startswith("/") else self._paths.matching(f"/{path}"))}

    def _watching(self, path: str) -> list[tuple[str, Matcher]]:
        """The edit rules that the path concerns."""
        hits = self.path_hits(path)
        return [
            (id, m)
            for id, m in self.edit_rules.items()
            if (not m.path_rx or m.path_rx in hits) and m.path_not_rx not in hits
        ]

    @cached_property
    def _screen(self) -> needs.Screen:
        wanted = [each for m in self.matchers.values() if m.event == "bash" for each in needs.of_command(m)]
        wanted += [each for pattern in self.ordered for each in needs.of_pattern(pattern)]
        return needs.Screen([*wanted, *_MOVES_BRANCH], or_writes=self.follows_files)

    def _screened(self, text: str) -> Call:
        """The call, if it could matter to any rule but those on errors."""
        return self.call(text) if self._screen.passes(text) else _NOTHING

    def _call(self, text: str) -> Call:
        script = shell.parse(text, self._wrappers)
        known = [self._alone.get(tuple(command.forms)) or self._learn(command) for command in script.commands]
        facts, changes_state, may_fire = [], False, False
        for command, (starts, named, is_event) in zip(script.commands, known, strict=True):
            written = writes.of(command) if command.source.redirects or is_event else []
            if starts or named or written or is_event:
                rules = [id for id in named if id not in self._in_context or self._fits(id, command, script, known)]
                facts.append(Facts(command, starts, rules, written))
                changes_state = changes_state or is_event or bool(written)
                may_fire = may_fire or any(id not in self.error_rules for id in rules)
        return Call(script, facts, changes_state, may_fire or changes_state)

    def _learn(self, command: Command) -> _Alone:
        if len(self._alone) >= _COMMANDS_KEPT:
            self._alone.clear()
        starts = {hit for form in command.forms for hit in self._starts.matching(form)}
        named = [id for id in self._named_by(command, starts) if self._fits_alone(id, command)]
        argv = command.argvs[-1] if command.argvs else [""]
        is_event = programs.may_move_branch(argv) or bool(starts & self.ordered or writes.by_program(argv))
        found = _Alone(starts, named, is_event)
        if max(map(len, command.forms)) < _LONGEST_KEPT:  # a plain form holds its heredoc
            self._alone[tuple(command.forms)] = found
        return found

    def _named_by(self, command: Command, starts: set[str]) -> dict[str, None]:
        named = list(self._for_any)
        for pattern in sorted(starts):
            named += self._by_pattern.get(pattern, ())
        if self._by_unquoted:
            for pattern in self._unquoted.matching(command.source.unquoted()):
                named += self._by_unquoted[pattern]
        for argv in command.argvs:
            if by_subcommand := self._by_program.get(argv[0]):
                parsed = arguments(argv)
                for subcommand in dict.fromkeys(("", *parsed.operands[:1])):
                    named += [id for id, spec in by_subcommand.get(subcommand, ()) if spec.matches(argv, parsed)]
        return dict.fromkeys(named)

    def is_exempt(self, id: str, command: Command) -> bool:
        if (pattern := self.matchers[id].command_not_rx) and any(patterns.found(pattern, f) for f in command.forms):
            return True
        return any(
            spec.program == argv[0] and spec.matches(argv, arguments(argv))
            for spec in self._exempt[id]
            for argv in command.argvs
        )

    def _fits_alone(self, id: str, command: Command) -> bool:
        matcher = self.matchers[id]
        if matcher.unquoted_rx and not patterns.found(matcher.unquoted_rx, command.source.unquoted()):
            return False
        return not ((matcher.command_not_rx or matcher.command_not) and self.is_exempt(id, command))

    def _fits(self, id: str, command: Command, script: Script, known: list[_Alone]) -> bool:
        matcher = self.matchers[id]
        if matcher.piped not in (None, command.piped) or matcher.backticks not in (None, command.source.backticks):
            return False
        others = list(zip(script.commands, known, strict=True))
        if matcher.feeds_rx and not any(
            matcher.feeds_rx in alone.starts and other.follows & command.bit for other, alone in others
        ):
            return False
        return not matcher.piped_to_rx or any(
            matcher.piped_to_rx in alone.starts and command.piped_to & other.bit for other, alone in others
        )


def _anchor_pattern(anchors: Iterable[str]) -> re.Pattern[str]:
    """Whole identifiers. One with no capital letter matches in any case."""
    spelled = []
    for anchor in anchors:
        words = r"\s+".join(map(re.escape, anchor.split()))
        spelled.append(f"(?i:{words})" if anchor == anchor.lower() else words)
    return re.compile(rf"(?<!{_LETTER})(?:{'|'.join(spelled)})(?!{_LETTER})")
