"""What a stated standard means, where the calls around it show what its words point at."""

import posixpath
import re
from itertools import chain, islice
from typing import NamedTuple

from daemon.engine import patterns
from daemon.engine.schema import Rule
from daemon.ingest.signals import states_standard
from daemon.mining.miner import Scene
from daemon.mining.people import bodies, drafts, nearby, speech
from daemon.mining.people.drafts import Body

_USE = r"\b(?:us(?:e|ing)|nutze|verwende|benutze|utilise|usa|instead of|rather than)\b|用|使"
_NOT_THAT = rf"{speech.FORBIDS}|\b(?:not|instead|rather than|statt|au lieu|en vez)\b|而不是|ではなく|じゃなく|使わない"
_DISUSE = r"\b(?:don['’]?t|do not|stop) us(?:e|ing)\b"
_USED = re.compile(r"(?:\buse |用 ?)`?([a-z0-9]+)")
_ORDER = (
    r"(?:^|[,;:] |\b(?:please|and|you should|you must|we|remember to|you to) )"
    r"(?:always|never|only|use|prefer|no \w+s? in)\b"
    r"|\b(?:from now on|going forward|nie(?:mals)?|immer|jamais|toujours|nunca|siempre)\b|[^\x00-\x{2fff}]"
)
_REASON = r"\b(?:because|since|we want|weil|parce que|porque)\b|[,:;–—-] (?:it|that|they|we) \w+|因为|ので"
# Any reason for holding back one of these is about the state of the work.
_ROUTINE = r"^(?:run |do )?`?(?:\w+ )?(?:push|commit|merge|rebase|pull|checkout|switch|install|deploy|build|test)\b"
_UNWANTED = r"\b(?:i|we) (?:don['’]?t|do not|never) (?:want|use)\b"
_UNCHANGED = (
    r"\b(?:never|don['’]?t|do not)(?: ever)? (?:edit|touch|modify|change|update)\b"
    r"|(?:n['’]t|\bnot|\bnever)(?: ever)? be (?:edited|touched|modified|changed|updated)\b"
)
_CODE = re.compile(r"`([^`\n]{2,60})`")
_FROM_TO = re.compile(r"\b([a-z]{5,30})\W{0,2} (?:to|->|→) \W?([a-z]{4,30})\b")
_CHOICES = [
    (r"\b(?:british|uk) (?:english|spelling)", r"\b(?:american|us) (?:english|spelling)"),
    (r"\b(?:use|with) tabs\b", r"\b(?:use|with) (?:\w+ )?spaces\b"),
    (r"\b(?:use|with) single quotes", r"\b(?:use|with) double quotes"),
]
_CHOICE_NAMES = [("British spelling", "US spelling"), ("tabs", "spaces"), ("single quotes", "double quotes")]
_ANY_CHOICE = "|".join(chain.from_iterable(_CHOICES))
CUES = rf"{_NOT_THAT}|{_ANY_CHOICE}|\bonly (?:run|use)\b|\bno \w+ in\b"
_CALLS_NEAR = 8
_CHANGES_NEAR = 12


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

    def catches(self, line: str) -> bool:
        pattern = (self.body or {}).get("matcher", {}).get("content_rx")
        return bool(pattern and patterns.found(pattern, line))


def compiled(said: Said) -> list[Reading]:
    """What the words say by themselves, if they are an order that is not just for now."""
    if not (speech.forbidden(said.sentence) or speech.says(_ORDER, said.sentence)):
        return []
    from daemon.mining.declared import shape  # slow to import, and most sessions have no use for it

    rules = shape(drafts.as_sentence(said.sentence))
    return [_reading_of(rule, said) for rule in rules if said.is_general or (said.at and _is_a_habit(rule, said))]


def _is_a_habit(rule: Rule, said: Said) -> bool:
    """As in "Don't push" and "don't touch app.py" are about this task. Tools, messages and branches outlast it."""
    if not rule.matcher:
        return states_standard(said.sentence)
    if rule.matcher.body_rx or rule.scope_branches or speech.says(_DISUSE, said.sentence):
        return True
    return rule.lane == "command" and speech.says(rf"{_USE}|\bonly\b", said.sentence)


def _reading_of(rule: Rule, said: Said) -> Reading:
    body = rule.body()
    if not rule.matcher or rule.matcher.body_rx:
        return Reading("", [], body)
    if any(" " in command for command in rule.matcher.command) and not rule.unless_asked_rx:
        body["unless_asked"] = True
    banned = "".join(speech.stems(rule.title)[-1:])
    used = [speech.stem(word) for word in _USED.findall(said.sentence.lower())]
    return Reading(banned, [word for word in used if word not in (banned, "")], body)


def other_tool(said: Said) -> Reading | None:
    """As in "Not npm, use pnpm", in any language: the agent ran the first, and then runs the second."""
    scene, at, sentence, _ = said
    if not (speech.says(_USE, sentence) and speech.says(_NOT_THAT, sentence)):
        return None
    tools = (_tool_in(call, sentence) for call in nearby.calls(scene, nearby.answer(scene, at), 2))
    if wanted := next(filter(None, tools), ""):
        for old in nearby.calls(scene, nearby.before(scene, at), 3):
            if (banned := _tool_in(old, sentence)) not in ("", wanted):
                return Reading(speech.stem(banned), [speech.stem(wanted)], bodies.replaced(banned, wanted), old.shown)
    return None


def _tool_in(call: nearby.Call, sentence: str) -> str:
    named = (argv[0] for argv in call.command.argvs if speech.is_named(argv[0], sentence))
    return next((program for program in named if program not in speech.FILLER), "")


def banned_command(said: Said) -> Reading | None:
    """As in "Don't amend, it breaks the review", after `git commit --amend`."""
    if said.is_general and (found := nearby.named_before(said.scene, said.at, speech.forbidden(said.sentence))):
        command, call = found
        body = bodies.ask_first(command, drafts.as_sentence(said.sentence))
        return Reading(speech.stem(command.split()[-1].lstrip("-")), [], body, call.shown)
    return None


def banned_text(said: Said) -> Reading | None:
    """As in "Don't use `any`", after an edit that added it, or before one to a file that the words name."""
    scene, at, sentence, _ = said
    words = " ".join(speech.governed(_UNWANTED, sentence)) or speech.forbidden(sentence)
    code = _CODE.match(words.removeprefix("use ").removeprefix("using "))
    if not code or not (said.is_general or speech.says(_DISUSE, sentence)):
        return None
    for change in islice(nearby.changes(scene, nearby.before(scene, at)), _CHANGES_NEAR):
        if speech.is_named(code[1], change.added) and (kind := bodies.extension(change.path)) not in (
            "",
            *bodies.PROSE,
        ):
            body = bodies.not_in(code[1], f".{kind} files", bodies.of_kinds([kind]), change.path, sentence)
            line = patterns.line_with(drafts.literal(code[1]), change.added) or ""
            return Reading(code[1], [], body, line.strip()[: speech.MAX_SENTENCE])
    for change in islice(nearby.changes(scene, nearby.answer(scene, at)), _CHANGES_NEAR):
        if speech.is_named(name := posixpath.basename(change.path), sentence) and code[1] not in change.added:
            body = bodies.not_in(code[1], name, f"^{drafts.literal(change.path)}$", change.path, sentence)
            return Reading(code[1], [], body, change.path)
    return None


def frozen_file(said: Said) -> Reading | None:
    """As in "The base schema should never be changed", where a file of the session has that name."""
    scene, at, sentence, lasting = said
    if not (lasting and speech.says(_UNCHANGED, sentence)):
        return None
    clause = next((part for part in speech.CLAUSE_END.split(sentence) if speech.says(_UNCHANGED, part)), "")
    words = speech.stems(clause)
    for path in nearby.files(scene, chain(nearby.before(scene, at), nearby.answer(scene, at))):
        name = posixpath.basename(path)
        parts = [part for part in speech.stems(posixpath.splitext(name)[0]) if not part.isdigit()]
        if speech.is_named(name, clause) or (len(parts) > 1 and " ".join(parts) in " ".join(words)):
            return Reading(name, [], bodies.protected(path, sentence), path)
    return None


def choice(said: Said) -> Reading | None:
    """One side of a familiar either-or, which rules out the other."""
    for sides, names in zip(_CHOICES, _CHOICE_NAMES, strict=True):
        taken = [speech.says(side, said.sentence) for side in sides]
        if sum(taken) == 1 and not speech.says(speech.FORBIDS, said.sentence):
            wanted, banned = names if taken[0] else names[::-1]
            body = bodies.note(f"Use {wanted}") | _misspelling(said.sentence, wanted)
            return Reading(banned, [wanted], body if said.lasting else None)
    return None


def _misspelling(sentence: str, wanted: str) -> Body:
    """As in "From colour to color" gives a word to look for. No list of others is made up."""
    for old, new in _FROM_TO.findall(sentence) if "spelling" in wanted else ():
        if old[:4] == new[:4] and old.removesuffix("e") not in new:
            return {
                "statement": f"Use {wanted} in names, messages and docs: {new}, not {old}.",
                "did": f'wrote "{old}"',
                "quote_rx": rf"spelling|\b{old}",
                "delivery": "agent_hook",
                "matcher": {"event": "edit", "content_rx": f"(?i){old.removesuffix('e')}"},
                "examples": {
                    "fires": [{"edit": "notes.md", "added": old}],
                    "silent": [{"edit": "notes.md", "added": new}, f"grep {old} notes.md"],
                },
            }
    return {}
