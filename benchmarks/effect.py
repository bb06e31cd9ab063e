"""How often "helped" is claimed, on simulated histories. Run: python -m benchmarks.effect [--runs N]

The verdict is read after every session, and one claim at any look counts.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from random import Random

from daemon.findings.change import Baseline

LOOKS = 300
WITHIN = 40

Sessions = Iterator[int]
"""How often each session broke the rule."""
Story = Callable[[Random], tuple[list[int], Sessions]]
"""The sessions before activation, and those that follow."""


def steady(random: Random, rate: float) -> Sessions:
    while True:
        yield (random.random() < rate) * random.choice((1, 1, 2, 3))


def moody(random: Random, calm: float, bad: float) -> Sessions:
    """Bad spells last 8 sessions on average, and take up a fifth of the time."""
    spell = random.random() < 0.2
    while True:
        yield next(steady(random, bad if spell else calm))
        spell = random.random() < (7 / 8 if spell else 1 / 32)


def take(sessions: Sessions, number: int) -> list[int]:
    return list(islice(sessions, number))


def broken(sessions: list[int]) -> int:
    return sum(map(bool, sessions))


def unpicked(rate: float, history: int, random: Random) -> tuple[list[int], Sessions]:
    sessions = steady(random, rate)
    return take(sessions, history), sessions


def worst_of(rules: int, rate: float, history: int, window: int, random: Random) -> tuple[list[int], Sessions]:
    pasts = [take(steady(random, rate), history) for _ in range(rules)]
    return max(pasts, key=lambda past: broken(past[-window:])), steady(random, rate)


def after_a_run(source: Callable[[Random], Sessions], enough: int, random: Random) -> tuple[list[int], Sessions]:
    """The person turns it on as soon as that many of the last ten sessions broke it."""
    sessions = source(random)
    past = take(sessions, 10)
    while broken(past[-10:]) < enough:
        past.append(next(sessions))
    return past, sessions


def spell(history: int, length: int, since: int, random: Random) -> tuple[list[int], Sessions]:
    """The rate really was 70% for a while, and went back to 15% by itself."""
    calm = steady(random, 0.15)
    return take(calm, history - length - since) + take(steady(random, 0.7), length) + take(calm, since), calm


def falling(history: int, random: Random) -> tuple[list[int], Sessions]:
    return take(steady(random, 0.5), history), steady(random, 0.1)


NO_EFFECT: dict[str, Story] = {
    **{f"steady {rate:.0%}, {n} before": partial(unpicked, rate, n) for rate in (0.1, 0.5, 0.9) for n in (15, 100)},
    **{
        f"worst of 20 at {rate:.0%}, {n} before": partial(worst_of, 20, rate, n, n)
        for rate in (0.05, 0.2, 0.5)
        for n in (8, 15, 40, 150)
    },
    "worst of 50 at 20%, 40 before": partial(worst_of, 50, 0.2, 40, 40),
    "worst of 50 at 50%, 40 before": partial(worst_of, 50, 0.5, 40, 40),
    "worst of 50 at 50%, 150 before": partial(worst_of, 50, 0.5, 150, 150),
    "worst of 50 at 20% in the last 20 of 100": partial(worst_of, 50, 0.2, 100, 20),
    "on after 5 bad in 10, steady 20%": partial(after_a_run, partial(steady, rate=0.2), 5),
    "on after 8 bad in 10, steady 50%": partial(after_a_run, partial(steady, rate=0.5), 8),
    "on after 6 bad in 10, spells of 60% in 10%": partial(after_a_run, partial(moody, calm=0.1, bad=0.6), 6),
    "a spell in the last 10 of 40": partial(spell, 40, 10, 0),
    "a spell in the last 20 of 60": partial(spell, 60, 20, 0),
    "a spell of 25 in the middle of 100": partial(spell, 100, 25, 30),
}
EFFECT: dict[str, Story] = {f"50% to 10%, {n} before": partial(falling, n) for n in (20, 30, 40, 60, 100, 200)}


def claims(story: Story, random: Random, looks: int) -> bool:
    """As for a rule that advises, which has two measures to pass by."""
    before, following = story(random)
    first, again = Baseline([min(n, 1) for n in before]), Baseline([int(n > 1) for n in before if n])
    firsts: list[int] = []
    agains: list[int] = []
    for times in islice(following, looks):
        firsts.append(min(times, 1))
        agains += [int(times > 1)] * bool(times)
        if first.against(firsts).verdict == "fell" or (times and again.against(agains).verdict == "fell"):
            return True
    return False


def friction_claims(random: Random, looks: int) -> bool:
    """Errors a session, as uneven as real ones, from the end of the worst of the last eight runs of ten."""
    sessions = [int(random.lognormvariate(0.5, 1.2)) for _ in range(120 + looks)]
    end = max(range(50, 121, 10), key=lambda end: sum(sessions[end - 10 : end]))
    baseline = Baseline(sessions[:end], counts=True)
    return any(baseline.against(sessions[end : end + seen]).verdict == "fell" for seen in range(looks + 1))


def share(story: Story, runs: int, looks: int, seed: int = 0) -> float:
    random = Random(seed)
    return sum(claims(story, random, looks) for _ in range(runs)) / runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    chosen = parser.parse_args()
    for title, stories, looks in (("No effect", NO_EFFECT, LOOKS), ("A real effect", EFFECT, WITHIN)):
        print(f"{title}: claimed within {looks} sessions, of {chosen.runs:,} runs")
        for name, story in stories.items():
            print(f"  {share(story, chosen.runs, looks, chosen.seed):6.1%}  {name}", flush=True)
    random = Random(chosen.seed)
    shrank = sum(friction_claims(random, LOOKS) for _ in range(chosen.runs)) / chosen.runs
    print(f"Friction that did not change: said to shrink within {LOOKS} sessions in {shrank:.1%}")


if __name__ == "__main__":
    main()
