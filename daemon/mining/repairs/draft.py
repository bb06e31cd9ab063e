"""A rule in the making, and the checks that it becomes."""

import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import ValidationError

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import MAX_TITLE, Examples, Rule
from daemon.mining.check import Check, Harm, Sighting, Weighing, id_of
from daemon.mining.repairs.failure import WITH_A_REPAIR, Clues, Failure
from daemon.mining.repairs.signatures import any_of, escape
from daemon.rulebook import cases

Shape = dict[str, Any]
"""The fields of a matcher that say which commands it is about."""

END = r"(?:\s|$)"
_MAX_SIGNATURES = 4
_MAX_TRIALS = 4
_SLIP_SHARE = 0.02
_SLIPS_ENOUGH = 5


class Draft(NamedTuple):
    origin: str
    """With the repository, what gives it its id."""
    repo: str | None
    """None for trouble with this machine."""
    clues: Clues
    titles: list[str]
    """The first that fits is used."""
    statement: str
    did: str
    before: list[Shape]
    """Commands that may be bound to fail, the preferred first."""
    after: Shape
    """Commands whose error it explains."""
    needs: int = WITH_A_REPAIR
    signature: str = ""
    """If that of its failures will not do."""
    harm: Harm = "wasteful"
    neighbour: str = ""
    """A command like the failing one that is fine, for when history shows no repair."""
    is_slip: bool = False
    """The error says all that is needed, so it costs one call and is worth a rule only if it is frequent."""

    def among(self, sessions: int) -> "Draft":
        frequent = min(round(_SLIP_SHARE * sessions), _SLIPS_ENOUGH) if self.is_slip else 0
        return self._replace(needs=max(self.needs, frequent))

    def checks(self) -> Iterator[Check]:
        signatures = list(dict.fromkeys(clue.data.signature for clue in self.clues))
        signature = self.signature or any_of(signatures[:_MAX_SIGNATURES])
        matchers = [{"event": "bash", **shape, "predicts_rx": signature} for shape in self.before]
        matchers.append({"event": "output", **self.after, "content_rx": signature})
        weighing = Weighing(
            harm=self.harm, audience="repo" if self.repo else "machine", shown_by="sightings", needs=self.needs
        )
        sightings = tuple(
            Sighting(session.key, step, at, failure.command, failure.quote, failure.repair)
            for session, step, at, failure in self.clues
        )
        for matcher in matchers:
            if rule := self._rule(matcher):
                yield Check(
                    id_of("repairs", self.repo or "", self.origin), "repairs", rule, weighing, sightings=sightings
                )

    def _rule(self, matcher: Shape) -> Rule | None:
        """None unless it tells a real failure from its repair."""
        titles = [title.replace("`", "") for title in self.titles]
        body = {
            "title": next((title for title in titles if len(title) <= MAX_TITLE), titles[-1][:MAX_TITLE]),
            "statement": self.statement,
            "did": self.did,
            "matcher": matcher,
            "scope_repos": [self.repo] if self.repo else [],
            "source": "repairs",
        }
        try:
            rule = Rule.model_validate(body)
        except ValidationError:  # its words come from sessions, so they may be past a limit
            return None
        compiled = RuleSet({"": rule})
        failures = sorted((clue.data for clue in self.clues), key=lambda failure: not failure.changes)
        for failure in failures[:_MAX_TRIALS]:
            examples = _examples(failure, self.neighbour)
            catches = all(cases.fired(compiled, case) for case in examples.fires)
            if catches and not any(cases.fired(compiled, case) for case in examples.silent):
                return rule.model_copy(update={"examples": examples})
        return None


def _examples(failure: Failure, neighbour: str) -> Examples:
    mention = {"run": f"echo {shlex.quote(failure.command)}", "exit": 0, "output": failure.command}
    fine = {"run": failure.repair if failure.changes else neighbour or failure.command, "exit": 0}
    failed = {"run": failure.command, "exit": 1, "output": failure.line}
    return Examples.model_validate({"fires": [failed], "silent": [fine, mention]})


def starting(heads: list[str]) -> str:
    """A pattern for commands that start with any of these words."""
    return any_of([escape(head) for head in heads]) + END


def listed(words: list[str], joint: str = "and") -> str:
    quoted = [f"`{word}`" for word in dict.fromkeys(words)]
    return f"{', '.join(quoted[:-1])} {joint} {quoted[-1]}" if len(quoted) > 1 else quoted[0]
