"""The trained weights, which `python -m training.turns` writes."""

from functools import cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct, msgpack

from daemon.ingest.signals.features import Features

FILE = Path(__file__).with_name("weights.msgpack")
_PACKED = FILE.read_bytes()
VERSION = f"{crc32(_PACKED):08x}"
_TERSE = 8  # words and pairs


class Flags(NamedTuple):
    correction: bool
    standard: bool


class Linear(Struct):
    """Whole numbers, so that the order of a sum cannot change it."""

    weights: dict[int, int]
    threshold: float

    def score(self, features: Features) -> float:
        groups = zip(features, features.scales(), strict=True)
        return sum([scale * sum(map(self.weights.get, group, repeat(0))) for group, scale in groups])


class Model(Struct):
    correction: Linear
    standard: Linear
    sentence_threshold: float
    """For `standard`, on a sentence that may be quoted as one. It is stricter than a turn's."""

    def flags(self, features: Features) -> Flags:
        standard = self.standard.score(features) > self.standard.threshold
        if standard and len(features.words) <= _TERSE:  # a few words are about the task at hand, unless they say not
            standard = features.is_worded_as_a_rule()
        return Flags(self.correction.score(features) > self.correction.threshold, standard)


@cache
def load() -> Model:
    return msgpack.decode(_PACKED, type=Model)
