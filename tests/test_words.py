import math

import pytest

from reports.words import by_verdict, costs, crossing_text
from simulator.statistics import Estimate


def near(value, reach=0.005):
    return Estimate(value, value - reach, value + reach)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([0.03, 0.13], "costs 3 to 13"),
        ([-0.003, 0.13], "costs 0 to 13"),
        ([-0.19], "gains 19"),
        ([-0.07, 0.1], "gains up to 7 or costs up to 10"),
        ([-0.003, 0.002], "makes no clear difference"),
    ],
)
def test_a_negative_cost_reads_as_a_gain(values, words):
    assert costs(map(near, values), "") == words


def test_table_sizes_are_grouped_by_verdict():
    effects = {2: near(0, 0.05), 3: near(0.06), 4: near(0.09), 5: near(0.08)}
    assert by_verdict(effects, "gains {}", "loses {}", "is even") == (
        "gains 6 to 9 points of win share with 3 to 5 players (most with 4), and makes no clear "
        "difference with 2 players"
    )


def test_an_open_ended_crossing():
    assert crossing_text(Estimate(1.9, 1.8, math.inf)) == "1.9 (95% interval: 1.8 or more)"
