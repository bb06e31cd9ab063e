"""Whether a rate changed between two runs of sessions. A session is one value: 0 or 1, or a count.

Three things would fake a fall, and each is allowed for: the streak that drew attention, picking the worst of many
rules, and looking again after every session. `benchmarks/effect.py` measures how often one is claimed all the same.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot, sqrt
from operator import mul
from typing import Literal, NamedTuple

Verdict = Literal["fell", "rose", "no_change", "too_early", "no_baseline"]

BASELINE_SESSIONS = 200
FEWEST_BEFORE = 6
FEWEST_AFTER = 12
_FEWEST_TROUBLED = 3
_SHORTEST_STREAK = 5
_LONG_ENOUGH = 100
# In standard errors. The baseline stops growing, so a fixed width can hold over any number of looks.
_LOOKS = 2.2
_PICKING = 1.75  # and up to one more, as a long baseline can afford it
_RISE = 3.0
_STREAK = 3.0


class Rate(NamedTuple):
    total: int
    sessions: int

    @classmethod
    def of(cls, values: Sequence[int]) -> "Rate":
        return cls(sum(values), len(values))

    @property
    def mean(self) -> float:
        return self.total / self.sessions if self.sessions else 0.0


class Change(NamedTuple):
    verdict: Verdict
    before: Rate
    usual: Rate
    """Before, without its bad streak if it had one."""
    after: Rate
    interval: tuple[float, float] | None
    """Of the rate after, less the rate before."""


class Baseline:
    def __init__(self, values: Sequence[int], *, counts: bool = False) -> None:
        """Oldest first. Unless they are `counts`, each is 0 or 1."""
        self._counts = counts
        recent = list(values[-BASELINE_SESSIONS:])
        start, end = self._streak(recent)
        usual = recent[:start] + recent[end:]
        self._whole, self._usual = Rate.of(recent), Rate.of(usual)
        self._troubled = sum(map(bool, usual))
        self._spread, self._bursts = self._spread_of(usual), _bursts(usual)

    def against(self, values: Sequence[int]) -> Change:
        usual, after = self._usual, Rate.of(values)
        thin = usual.sessions < FEWEST_BEFORE or self._troubled < _FEWEST_TROUBLED
        if usual.sessions < FEWEST_BEFORE or after.sessions < FEWEST_AFTER:
            return Change("no_baseline" if thin else "too_early", self._whole, usual, after, None)
        low, high = interval = self._interval(after, self._bursts * max(self._spread, self._spread_of(values)))
        verdict: Verdict = "too_early"
        if low > 0:
            verdict = "rose"
        elif thin:
            verdict = "no_baseline"
        elif high < 0:
            verdict = "fell"
        elif low > -usual.mean / 2 or after.sessions >= _LONG_ENOUGH:
            verdict = "no_change"
        return Change(verdict, self._whole, usual, after, interval)

    def _interval(self, after: Rate, spread: float) -> tuple[float, float]:
        """Newcombe's way to join two score intervals. Each end takes the baseline that makes a change least likely."""
        now, usual, whole = after.mean, self._usual, self._whole
        picking = _PICKING + usual.sessions / BASELINE_SESSIONS
        discounted = self._bounds(usual.mean, usual.sessions, picking, spread)[0]
        was_least = self._bounds(discounted, usual.sessions, _LOOKS, spread)[0]
        now_most = self._bounds(now, after.sessions, _LOOKS, spread)[1]
        was_most = self._bounds(whole.mean, whole.sessions, _RISE, spread)[1]
        now_least = self._bounds(now, after.sessions, _RISE, spread)[0]
        return (
            now - whole.mean - hypot(now - now_least, was_most - whole.mean),
            now - discounted + hypot(now_most - now, discounted - was_least),
        )

    def _bounds(self, mean: float, sessions: int, errors: float, spread: float) -> tuple[float, float]:
        """The true rates that are this many of their own standard errors from the mean: Wilson's, for a share."""
        k = errors**2 * spread / sessions
        a, b = 1 if self._counts else 1 + k, mean + k / 2
        root = sqrt(max(b * b - a * mean * mean, 0))
        return (b - root) / a, (b + root) / a

    def _spread_of(self, values: Sequence[int]) -> float:
        """How many times Poisson's variance. One long session can hold most of a month's errors."""
        if not (self._counts and (total := sum(values)) and len(values) > 1):
            return 1.0
        mean = total / len(values)
        return max(1.0, float(sum(map(mul, values, values)) - total * mean) / (len(values) - 1) / mean)

    def _streak(self, values: list[int]) -> tuple[int, int]:
        """The stretch that is furthest above the mean, if it stands out and the rest is the larger part."""
        mean = Rate.of(values).mean
        best, stretch, excess, start = 0.0, (0, 0), 0.0, 0
        for place, value in enumerate(values):
            if (excess := excess + value - mean) <= 0:
                excess, start = 0.0, place + 1
            elif excess > best:
                best, stretch = excess, (start, place + 1)
        share = (stretch[1] - stretch[0]) / len(values) if values else 0
        variance = mean * (self._spread_of(values) if self._counts else 1 - mean)
        stands_out = best > _STREAK * sqrt(variance * len(values) * share * (1 - share))
        troubled = sum(map(bool, values[stretch[0] : stretch[1]]))
        return stretch if stands_out and share <= 0.5 and troubled >= _SHORTEST_STREAK else (0, 0)


def _bursts(values: list[int]) -> float:
    """How many sessions it takes to learn as much as from one, where each resembles the last."""
    mean = Rate.of(values).mean
    apart = [value - mean for value in values]
    if not (squares := sum(map(mul, apart, apart))):
        return 1.0
    alike = min(max(sum(a * b for a, b in pairwise(apart)) / squares, 0), 0.8)
    return float((1 + alike) / (1 - alike))
