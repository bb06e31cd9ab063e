"""Noticing that a host has changed its format: its newest transcripts give fewer steps than those before them."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec

from daemon.hosts.loose import field as text_at
from daemon.hosts.loose import inner
from daemon.hosts.protocol import Host, Search, Source

_RECENT, _EARLIER = 10, 30
_LARGEST_FILE = 8_000_000
_FEWEST_RECORDS = 50
_UNFAMILIAR = 0.2
_DAMAGED = 0.05


@dataclass
class Sample:
    paths: list[str] = field(default_factory=list)
    records: int = 0
    steps: int = 0
    damaged: int = 0

    def share(self, count: int) -> float:
        return count / self.records

    def shapes(self) -> Counter[str]:
        found = Counter[str]()
        for path in self.paths:
            with suppress(OSError), open(path, "rb") as file:
                found.update(map(_shape, file))
        return found


def drift(host: Host, environment: Mapping[str, str]) -> str | None:
    """Hosts add bookkeeping records all the time, so a new shape counts only if steps have gone missing too."""
    found = host.find(Search(environment, lambda _: None, lambda _: ""))
    files = [source for source in found if source.path.endswith(".jsonl") and source.size <= _LARGEST_FILE]
    files.sort(key=lambda source: -source.modified)
    split = min(_RECENT, len(files) // 2)
    recent, earlier = _sample(host, files[:split]), _sample(host, files[split : split + _EARLIER])
    if min(recent.records, earlier.records) < _FEWEST_RECORDS:
        return None
    if (damaged := recent.share(recent.damaged)) > max(_DAMAGED, 2 * earlier.share(earlier.damaged)):
        return f"{damaged:.0%} of the records in its newest transcripts do not have the shape that we know"
    if recent.share(recent.steps) >= earlier.share(earlier.steps) / 3:
        return None
    known = earlier.shapes()
    new = Counter({shape: count for shape, count in recent.shapes().items() if shape not in known})
    if recent.share(new.total()) > _UNFAMILIAR:
        names = ", ".join(shape for shape, _ in new.most_common(3))
        return f"{recent.share(new.total()):.0%} of the records in its newest transcripts are of new kinds ({names})"
    return None


def _sample(host: Host, sources: list[Source]) -> Sample:
    sample = Sample()
    for source in sources:
        with suppress(OSError), open(source.path, "rb") as file:
            reading = host.read(source, None)
            sample.steps += len(reading.steps)
            sample.damaged += reading.damaged
            sample.records += file.read().count(b"\n")
            sample.paths.append(source.path)
    return sample


def _shape(line: bytes) -> str:
    try:
        record = msgspec.json.decode(line)
    except (ValueError, RecursionError):
        return "not JSON"
    kinds = text_at(record, "type") or text_at(record, "role"), text_at(inner(record, "payload"), "type")
    return "/".join(filter(None, kinds))[:40] or "untyped"
