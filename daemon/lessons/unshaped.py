"""The topics that still wait for a check."""

from daemon.ingest.history import History
from daemon.lessons import merging, readings, shapes, topics, wording
from daemon.lessons.candidates import compiled
from daemon.lessons.topics import Topic
from daemon.mining import candidates
from daemon.mining.check import Declaration
from daemon.rulebook import book
from store.database import Store


def waiting(store: Store, history: History, given: list[Declaration]) -> list[Topic]:
    """Of these sessions and their repositories, the likeliest to matter first."""
    selected = {session.key for session in history.sessions}
    repos = {None, history.repo, *(session.repo for session in history.sessions)}
    read = readings.every(store)
    found = topics.of_readings(read, merging.lessons(store))
    found = [topic._replace(sendable=tuple(s for s in topic.sightings if s.session in selected)) for topic in found]
    found = [topic for topic in found if topic.sendable]
    found += topics.of_sentences(each for each in [*candidates.everything(store).left, *given] if each.repo in repos)
    settled = {*shapes.stored(store), *(e.candidate for e in book.entries(store).values() if e.state == "retired")}
    found = [topic for topic in found if topic.wants_a_check and topic.id not in settled and not compiled(topic)]
    facets = [reading.facet for reading in read if reading.session.key in selected]
    complaints = [text for facet in facets for text in (*facet.corrections, *(f.detail for f in facet.friction))]
    return sorted(found, key=lambda topic: -_promise(topic, complaints))


def _promise(topic: Topic, complaints: list[str]) -> float:
    """A sentence that the person has had to repeat, or that names code, is worth more than other sentences."""
    if topic.sightings:
        return 2 + len(topic.sightings)
    return min(sum(wording.share(topic.text, text) >= 0.3 for text in complaints), 3) + ("`" in topic.text)
