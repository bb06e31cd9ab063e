"""What a stated standard means, where the calls around it show what its words point at."""

import re
from typing import NamedTuple

from daemon.engine import patterns
from daemon.engine.schema import Rule
from daemon.ingest.signals import states_standard
from daemon.mining import lexicon
from daemon.mining.miner import Scene
from daemon.mining.people import bodies, drafts, nearby, speech
from daemon.mining.people.drafts import Body
from store.steps import Run

_USE = r"\b(?:us(?:e|ing)|nutze|verwende|benutze|utilise|usa|instead of|rather than)\b|用|使|사용|써|использ"
_NOT_THAT = (
    rf"{lexicon.FORBIDS}|\b(?:not|instead|rather than|statt|au lieu|e[nm] vez)\b|, no \w+\W*$"
    "|而不是|ではなく|じゃなく|使わない|말고|대신|вместо"
)
DISUSE = r"\b(?:don['’]?t|do not|stop) us(?:e|ing)\b"
_USED = re.compile(r"(?:\buse |用 ?)`?([a-z0-9]+)")
_ORDER = (
    r"(?:^|[,;:] |\b(?:please|and|you should|you must|we|remember to|you to) )"
    r"(?:always|never|only|use|prefer|no \w+s? in)\b"
    r"|\b(?:from now on|going forward|nie(?:mals)?|immer|jamais|toujours|nunca|siempre)\b|[^\x00-\x{2fff}]"
)
_REASON = r"\b(?:because|since|we want|weil|parce que|porque)\b|[,:;–—-] (?:it|that|they|we|ci|i already) \w+|因为|ので"
# Any reason for holding back one of these is about the state of the work.
_ROUTINE = r"^(?:run |do )?`?(?:\w+ )?(?:push|commit|merge|rebase|pull|checkout|switch|install|deploy|build|test)\b"
_WE_USE = r"\b(?:we|this (?:repo\w*|project)) (?:only )?uses?\b"
_ATTRIBUTION = r"co-?author|\b(?:claude|codex|ai) attribution|generated (?:with|by) claude"
_FOLLOW_UP = re.compile(r"[,;] (?=(?:only |just )?(?:use|stage|create|open|write) )")
CUES = rf"{_NOT_THAT}|\bonly (?:run|use)\b|\bno \w+ in\b|^\W*no \w|{_WE_USE}|{_ATTRIBUTION}"


class Said(NamedTuple):
    scene: Scene
    at: int
    sentence: str
    lasting: bool
    """Its words say that it holds from now on."""

    @property
    def is_general(self) -> bool:
        """A ban with a reason outlives the moment, unless it opens the session and so belongs to that task."""
        explained = speech.says(_REASON, self.sentence) and not speech.says(_ROUTINE, speech.forbidden(self.sentence))
        return self.lasting or bool(self.at and explained)


class Reading(NamedTuple):
    banned: str
    """One word for what it rules out, if there is one. A later statement that blesses this word overrules it."""
    blessed: list[str]
    body: Body | None
    """None if the statement is no rule itself."""
    detail: str = ""
    needs: int = 1
    """In how many sessions it must be said, if its words do not show that it lasts."""

    def catches(self, line: str) -> bool:
        pattern = (self.body or {}).get("matcher", {}).get("content_rx")
        return bool(pattern and patterns.found(pattern, line))


def compiled(said: Said) -> list[Reading]:
    """What the words say by themselves, if they are an order that is not just for now."""
    if not (speech.forbidden(said.sentence) or speech.says(_ORDER, said.sentence)):
        return []
    from daemon.mining.declared import shape  # slow to import, and most sessions have no use for it

    rules = shape(drafts.as_sentence(said.sentence))
    if not rules and (parts := _FOLLOW_UP.split(said.sentence))[1:]:  # the rest says what to do instead
        rules = shape(drafts.as_sentence(parts[0]))
    return [_reading_of(rule, said) for rule in rules if said.is_general or (said.at and _is_a_habit(rule, said))]


def _is_a_habit(rule: Rule, said: Said) -> bool:
    """As in "Don't push" and "don't touch app.py" are about this task. Tools, messages and branches outlast it."""
    if not rule.matcher:
        return states_standard(said.sentence)
    if rule.matcher.body_rx or rule.scope_branches or speech.says(DISUSE, said.sentence):
        return True
    return rule.lane == "command" and speech.says(rf"{_USE}|\bonly\b", said.sentence)


def _reading_of(rule: Rule, said: Said) -> Reading:
    body = rule.body()
    if not rule.matcher or rule.matcher.body_rx:
        return Reading("", [], body)
    if any(" " in command for command in rule.matcher.command) and not rule.unless_asked_rx:
        body["unless_asked"] = True
    banned = "".join(lexicon.stems(rule.title)[-1:])
    used = [lexicon.stem(word) for word in _USED.findall(said.sentence.lower())]
    return Reading(banned, [word for word in used if word not in (banned, "")], body)


def other_tool(said: Said) -> Reading | None:
    """As in "Not npm, use pnpm", in any language: the agent ran the first, and then runs the second."""
    scene, at, sentence, _ = said
    custom = speech.says(_WE_USE, sentence)
    if not (custom or (speech.says(_USE, sentence) and speech.says(_NOT_THAT, sentence))):
        return None
    tools = (_tool_in(call, sentence) for call in nearby.calls(scene, nearby.answer(scene, at), 2))
    if wanted := next(filter(None, tools), ""):
        for old in nearby.calls(scene, nearby.before(scene, at), 3):
            rival = old.command.argvs[0][0]
            banned = rival if custom and bodies.are_rivals(rival, wanted) else _tool_in(old, sentence)
            if banned not in ("", wanted):
                return Reading(lexicon.stem(banned), [lexicon.stem(wanted)], bodies.replaced(banned, wanted), old.shown)
    return None


def _tool_in(call: nearby.Call, sentence: str) -> str:
    named = (argv[0] for argv in call.command.argvs if speech.is_named(argv[0], sentence))
    return next((program for program in named if program not in lexicon.FILLER), "")


def banned_command(said: Said) -> Reading | None:
    """As in "Don't amend, it breaks the review", after `git commit --amend`."""
    if said.is_general and (found := nearby.named_before(said.scene, said.at, speech.forbidden(said.sentence))):
        command, call = found
        body = bodies.ask_first(command, drafts.as_sentence(said.sentence))
        return Reading(lexicon.stem(command.split()[-1].lstrip("-")), [], body, call.shown)
    return None


def attribution(said: Said) -> Reading | None:
    """Nobody objects to the agent's signature on one commit only."""
    if speech.says(_ATTRIBUTION, said.sentence) and speech.says(
        rf"{lexicon.FORBIDS}|\b(?:remove|drop|no)\b", said.sentence
    ):
        signed = (
            step.command
            for at in nearby.before(said.scene, said.at)
            if type(step := said.scene.entries[at].step) is Run
        )
        if any(patterns.found(bodies.SIGNATURE, command) for command in signed):
            return Reading("", [], bodies.unsigned())
    return None
