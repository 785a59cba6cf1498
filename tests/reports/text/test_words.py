import math

import pytest

from reports.questions.paths.trust import firmness
from reports.text.numbers import hundred, interval, wins
from simulator.matches.statistics import Estimate


def test_wins_stand_beside_a_fair_share():
    assert wins(0.212, 4) == "21 games in 100, where 25 is a fair share"
    assert wins(0.01, 3) == "1 game in 100, where 33 is a fair share"


def test_an_open_ended_crossing():
    assert interval(Estimate(1.9, -math.inf, 2)) == "2.0 or less"
    assert interval(Estimate(500, 500, math.inf), "count") == "500 or more"


@pytest.mark.parametrize(
    ("own", "others", "says"),
    [
        ("animals", ["animals"] * 2, "Animals are ahead in all 2 checks"),
        ("cities", ["cities", "undecided"], "Cities are clearly ahead in 1 of 2 checks"),
        ("animals", ["animals", "cities"], "Some checks favour animals, and some favour cities"),
        ("even", ["even", "undecided"], "Neither is clearly ahead in any check"),
    ],
)
def test_the_checks_heading_follows_their_verdicts(own, others, says):
    assert firmness(own, others).startswith(says)


def test_a_share_near_an_end_keeps_a_decimal():
    assert [*map(hundred, (0.985, 0.015, 0.601, 1))] == ["98.5", "1.5", "60", "100"]
