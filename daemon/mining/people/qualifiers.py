"""The same name typed with the same request, as in "file a Jira ticket, board: Payments"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from msgspec import Struct

from daemon.ingest.history import SessionRow
from daemon.mining import lexicon
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import drafts, speech

_MAKE = r"\b(?:create|log|open|file|raise|add|write|post|send|deploy|publish|upload|make|erstelle|cr.e|crea)\b"
_LABELLED = re.compile(
    r"\b(project|team|board|label|milestone|epic|sprint|channel|assignee|reviewer|queue|namespace|cluster|region"
    r"|profile|bucket|workspace|space|account|environment|template|component|category|folder)"
    r"(?: ?[:=] ?[`\"']?([#@]?\w[\w/-]{1,30})| [`\"']?((?-i:[#@A-Z])[\w/-]{1,30}))"
    r"|\b(in|to|under|on|against|into|using) (?:the )?[`\"']?((?-i:[#@][a-z]|[A-Z][a-z])[\w/-]{1,30})\b(?!\.\w| ?:)",
    re.IGNORECASE,
)
# With no label, a name after "in" is a place to file these, and otherwise a part of the product.
_FILED = r"\b(?:issue|ticket|bug|task|card|story|epic|pr|pull request|post|message)s?\b"
_VAGUE = frozenset(("new", "one", "small", "quick", "short", "separate", "another", "first", "up"))
_WORDS_OF_THING = 6
_MIN_SHARE = 0.7


class Noted(Struct, array_like=True):
    things: list[str]
    """Pairs of words, one of which may name what was asked for."""
    label: str
    name: str
    quote: str
    """Kept only with a name, since the other requests are merely counted."""


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for turn in speech.turns(scene):
        for sentence in () if turn.brief else speech.saying(_MAKE, turn):
            if things := _things(sentence):
                match = _LABELLED.search(turn.words, turn.words.find(sentence))
                filed = match and (match[1] or speech.says(_FILED, sentence))
                label, name = filter(None, match.groups()) if match and filed else ("", "")
                quote = next((said for said in (sentence, *turn.sentences) if name and name in said), "")
                yield turn.at, Noted(things, label.lower(), name if quote else "", quote)


def _things(sentence: str) -> list[str]:
    asked = lexicon.words_of(" ".join(speech.governed(_MAKE, sentence, _WORDS_OF_THING)))
    return [" ".join(pair) for pair in pairwise(asked) if lexicon.FILLER.isdisjoint(pair) and _VAGUE.isdisjoint(pair)]


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Check]:
    requested: dict[tuple[str, str], set[int]] = defaultdict(set)
    for clue in clues:
        for thing in clue.data.things:
            requested[clue.session.repo, thing].add(clue.session.key)
    for key, group in drafts.grouped((clue for clue in clues if clue.data.name), lambda n: n.name.lower()).items():
        name = group[-1].data.name
        own = set(lexicon.words_of(name))
        things = Counter(thing for clue in group for thing in clue.data.things if own.isdisjoint(thing.split()))
        for thing, _ in things.most_common(1):
            together = drafts.sessions_of(clue for clue in group if thing in clue.data.things)
            if together >= max(drafts.ENOUGH, _MIN_SHARE * len(requested[group[0].session.repo, thing])):
                label = drafts.commonest(clue.data.label for clue in group)
                yield from drafts.candidate("qualifier", key, _body(thing, label, name), group)


def _body(thing: str, label: str, name: str) -> drafts.Body:
    first, last = thing.split()
    return {
        "title": f"New {thing}: {label} {name}",
        "statement": f'For a new {thing}, assume "{label} {name}" unless you are told otherwise.',
        "did": f'had to be told "{label} {name}" for a {thing}',
        "quote_rx": drafts.literal(name),
        "anchors": [thing] if thing.endswith("s") else [thing, f"{thing}s"],
        "examples": {
            "fires": [{"say": f"Create a {thing} for that"}],
            "silent": [{"say": f"Is it {first}?"}, {"say": f"Which {last} is that?"}],
        },
    }
