"""Requests that a person types again and again, and the skills that they invoke."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from daemon.ingest.history import SessionRow
from daemon.mining import lexicon
from daemon.mining.check import Habit, Sighting
from daemon.mining.miner import Clue, Scene
from store.steps import Say, Skill

Noted = tuple[str, tuple[str, ...]]
"""A request and its content words, or a skill's name and none."""

ENOUGH_SESSIONS = 4
_MAX_LENGTH = 200
_FEWEST_WORDS = 3  # "commit and push" is typed sooner than a skill's name
_MOST_WORDS = 9
_ALIKE = 0.5  # of its words: requests that only begin alike are different tasks
_TOKEN = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[^\W\d_]{2,}")
_REFERENCE = re.compile(r"\w+://\S+|\b[A-Za-z]+-\d+\b")  # a link, or a ticket's key
_NAMES_A_SKILL = re.compile(r"(?:^|\s)[/$][a-z][\w:-]+(?:\s|$)")
# These matter in a standard, but do not tell one request from another.
_FILLER = lexicon.FILLER.union(
    lexicon.words_of("about good great into like new no not one out want where"),
    lexicon.words_of("der die das und bitte le la les et de el los"),
)


def words(text: str) -> tuple[str, ...]:
    tokens = _TOKEN.findall(_REFERENCE.sub(" ", text).lower())
    return tuple(sorted({lexicon.stem(token) for token in tokens if token not in _FILLER}))


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for index, entry in enumerate(scene.entries):
        step = entry.step
        if type(step) is Skill:
            yield index, (step.name, ())
        elif type(step) is Say and len(step.text) <= _MAX_LENGTH and not _NAMES_A_SKILL.search(step.text):
            said = words(step.text)
            if _FEWEST_WORDS <= len(said) <= _MOST_WORDS and not scene.flags[entry.key].correction:
                yield index, (step.text, said)


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Habit]:
    skills: dict[tuple[str, str], list[Sighting]] = defaultdict(list)
    requests: dict[tuple[str, tuple[str, ...]], list[Clue[Noted]]] = defaultdict(list)
    for clue in clues:
        text, said = clue.data
        if not said:
            skills[clue.session.repo, text].append(Sighting(clue.session.key, clue.step, clue.at))
        for gist in combinations(said, _FEWEST_WORDS):
            requests[clue.session.repo, gist].append(clue)
    for (repo, name), sightings in skills.items():
        yield Habit("skill", repo, name, tuple(sightings), words(name))
    taken: set[int] = set()
    common = [(key, group) for key, group in requests.items() if len(group) >= ENOUGH_SESSIONS]
    for (repo, _), group in sorted(common, key=lambda item: (-len(item[1]), item[0])):
        members = [clue for clue in group if clue.step not in taken]
        uses = Counter(word for clue in members for word in clue.data[1])
        usual = {word for word, times in uses.items() if 2 * times > len(members)}
        members = [clue for clue in members if len(usual & set(clue.data[1])) >= _ALIKE * len(clue.data[1])]
        if len({clue.session.key for clue in members}) >= ENOUGH_SESSIONS:
            taken.update(clue.step for clue in members)
            yield _request(repo, members, usual)


def _request(repo: str, members: list[Clue[Noted]], usual: set[str]) -> Habit:
    typical = min(members, key=lambda clue: (len(usual.symmetric_difference(clue.data[1])), len(clue.data[0])))
    sightings = tuple(Sighting(clue.session.key, clue.step, clue.at, quote=clue.data[0]) for clue in members)
    return Habit("request", repo, typical.data[0], sightings, tuple(sorted(usual)))
