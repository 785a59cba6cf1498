import math

import pytest

from reports.questions.paths.trust import in_words
from reports.words import costs, crossing_text, fares, interval, wins
from simulator.matches.statistics import Estimate


@pytest.mark.parametrize(
    ("value", "reach", "words"),
    [
        (0.13, 0.01, "costs 13 games in 100"),
        (0.024, 0.01, "costs 2.4 games in 100"),
        (-0.19, 0.01, "gains 19 games in 100"),
        (0.01, 0.005, "makes no real difference"),
        (0.03, 0.04, "makes no clear difference"),
    ],
)
def test_a_cost_in_words(value, reach, words):
    assert costs(Estimate(value, value - reach, value + reach)) == words


def test_a_loss_as_what_is_left_to_win():
    assert fares(Estimate(0.2, 0.19, 0.21), 4).startswith("wins only 5 games in 100, where 25")
    assert fares(Estimate(0.02, -0.01, 0.05), 4).endswith("fair share: no clear difference")


def test_wins_stand_beside_a_fair_share():
    assert wins(0.212, 4) == "21 games in 100, where 25 is a fair share"
    assert wins(0.01, 3) == "1 game in 100, where 33 is a fair share"


@pytest.mark.parametrize(
    ("other", "says"),
    [
        ("animals", "The verdict holds under every other reading that was tried."),
        ("undecided", "No other reading overturns the verdict, but it is undecided with B."),
        ("cities", "The verdict depends on how the rules are read: cities lead with B."),
    ],
)
def test_only_another_verdict_upsets_ours(other, says):
    assert in_words("animals", {"A": "animals", "B": other}) == says


def test_an_open_ended_crossing():
    assert crossing_text(Estimate(1.9, 1.8, math.inf)) == "1.9 (95% interval: 1.8 or more)"
    assert interval(Estimate(500, 500, math.inf), "count") == "500 or more"
