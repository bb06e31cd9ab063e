from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import effect as simulation
from daemon.findings.change import Baseline

HALF, TENTH = [1, 0], [0] * 9 + [1]


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (HALF * 20, TENTH * 4, "fell"),
        (HALF * 20, [], "too_early"),
        (HALF * 20, [0] * 5, "too_early"),
        (HALF * 20, [1, 0, 0] * 6, "too_early"),
        (HALF * 50, HALF * 50, "no_change"),
        (TENTH * 6, HALF * 20, "rose"),
        ([], [0] * 100, "no_baseline"),
        ([1] * 5, [0] * 100, "no_baseline"),
        ([0] * 40 + [1], [0] * 1000, "no_baseline"),
    ],
)
def test_verdicts(before, after, verdict):
    assert Baseline(before).against(after).verdict == verdict


def test_the_end_of_a_bad_streak_is_not_a_fall():
    change = Baseline(TENTH * 4 + [0] * 4 + [1] * 12).against(TENTH * 30)
    assert change.verdict == "no_change"
    assert change.before == (16, 56)
    assert change.usual.mean <= 0.1


def test_a_streak_that_goes_on_is_not_a_rise():
    assert Baseline([0] * 26 + [1] * 22).against([1] * 8 + [1, 1, 0] * 8).verdict != "rose"


def test_one_terrible_session_is_not_a_change_in_counts():
    calm = [0, 1, 0, 2] * 10
    assert Baseline([*calm, 300, *calm], counts=True).against(calm).verdict == "too_early"
    assert Baseline(calm, counts=True).against([*calm, 300]).verdict == "too_early"
    assert Baseline([3, 6, 2, 9] * 10, counts=True).against(calm).verdict == "fell"


@given(st.data(), st.booleans())
def test_the_interval_holds_what_was_seen_and_agrees_with_the_verdict(data, counts):
    values = st.lists(st.integers(0, 500 if counts else 1), min_size=24, max_size=80)
    change = Baseline(data.draw(values), counts=counts).against(data.draw(values))
    low, high = change.interval
    assert low - 1e-9 <= change.after.mean - change.before.mean <= high + 1e-9
    assert change.verdict != "fell" or high < 0
    assert (change.verdict == "rose") == (low > 0)


@pytest.mark.parametrize(
    "story", ["worst of 20 at 50%, 40 before", "on after 5 bad in 10, steady 20%", "a spell in the last 10 of 40"]
)
def test_a_rule_with_no_effect_is_rarely_said_to_help_however_often_one_looks(story):
    assert simulation.share(simulation.NO_EFFECT[story], runs=150, looks=120) <= 0.05


def test_a_fall_from_half_to_a_tenth_is_mostly_found_within_40_sessions():
    assert simulation.share(simulation.EFFECT["50% to 10%, 40 before"], runs=200, looks=40) > 0.55


def test_the_simulated_picking_would_fool_a_plain_comparison():
    random, story = Random(0), simulation.NO_EFFECT["worst of 20 at 50%, 40 before"]
    pairs = [(before, simulation.take(after, 40)) for before, after in (story(random) for _ in range(50))]
    assert sum(simulation.broken(before) > simulation.broken(after) for before, after in pairs) > 40
