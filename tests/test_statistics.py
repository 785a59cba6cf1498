import math
from itertools import pairwise

import numpy as np
import pytest

from reports.commands.tournament import cycles
from reports.method.equilibrium import equilibrium
from reports.questions.luck import games_to_tell
from simulator.matches.match import Tally
from simulator.statistics import Estimate, across_tunings, crossing, lead, median, score, share
from tests.support import match_of, runner, tally_of


def tally_with(wins):
    """From how often each position won outright."""
    tally, size = Tally(len(wins)), len(wins)
    tally.add([sum(wins)])
    tally["wins"][0, :size] = [60 * each for each in wins]
    tally["wins"][1 : size + 1, :size] = np.diag(wins) * 3600
    return tally


def coverage(estimates, truth):
    return np.mean([each.low <= truth <= each.high for each in estimates])


def test_intervals_from_real_games_cover_the_truth():
    tallies = runner().play([match_of(*["random"] * 3, seed=seed) for seed in range(500)], 120)
    assert 0.925 < coverage([share(each, 0) for each in tallies], 1 / 3) < 0.975
    assert 0.925 < coverage([lead(each, [0], [1]) for each in tallies], 0) < 0.975
    apart = [share(one, 0).minus(share(other, 0)) for one, other in pairwise(tallies)]
    assert 0.925 < coverage(apart, 0) < 0.975
    scores = [score(each, 0) for each in tallies]
    assert 0.925 < coverage(scores, np.mean([each.value for each in scores])) < 0.975


@pytest.mark.parametrize("chances", [(0.5, 0.3, 0.2), (0.97, 0.02, 0.01)])
def test_intervals_cover_uneven_shares(chances):
    tallies = list(
        map(tally_with, np.random.default_rng(0).multinomial(300, chances, 1500).tolist())
    )
    assert 0.93 < coverage([share(each, 1) for each in tallies], chances[1]) < 0.975
    assert (
        0.93 < coverage([lead(each, [0], [1]) for each in tallies], chances[0] - chances[1]) < 0.975
    )


def test_an_interval_carries_the_spread_of_tunings():
    values = np.random.default_rng(0).normal(0.1, 0.03, (1500, 4))
    pooled = [across_tunings([Estimate(v, v - 0.005, v + 0.005) for v in row]) for row in values]
    assert 0.935 < coverage(pooled, 0.1) < 0.965


@pytest.mark.parametrize("wins", [[1, 0], [1000, 0]])
def test_intervals_never_collapse(wins):
    tally = tally_with(wins)
    assert share(tally, 0).low < 1 == share(tally, 0).high
    assert share(tally, 1).low == 0 < share(tally, 1).high
    assert lead(tally, [0], [1]).low < 1


def test_one_game_has_no_bounds_on_its_mean_score():
    assert score(tally_of("random", "random", games=1), 0).high == math.inf


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.005, 0.015, "even"),
        (0.01, 0.05, "up"),
        (-0.05, -0.01, "down"),
        (-0.01, 0.05, "undecided"),
    ],
)
def test_a_verdict_is_the_first_that_fits(low, high, verdict):
    assert Estimate((low + high) / 2, low, high).verdict("up", "down") == verdict


def test_a_crossing_and_its_interval():
    line = [Estimate(value, value - 1, value + 1) for value in (6, 2, -2)]
    assert crossing([1, 2, 3], line) == (2.5, 2.25, 2.75)
    assert crossing([1, 2], line[:2]) is None
    assert crossing([1, 2], [line[0], Estimate(-0.5, -1.5, 0.5)]).high == math.inf


def test_a_median_from_a_histogram():
    assert median([0, 400, 200, 400]) == (2, 2, 2)


def test_games_to_tell_matches_the_binomial():
    # Of 7 games at 80%, 4 or more are won 96.7% of the time; of 5, 3 or more 94.2%.
    assert (games_to_tell(0.8, 2), games_to_tell(0.5, 2)) == (7, math.inf)


def pairwise_game(matrix, size):
    """Each player's share is a fair one, plus their mean edge over the rivals."""
    edges = np.array(matrix) / (2 * size)
    return lambda pairs: [1 / size + edges[one, list(rivals)].mean() for one, rivals in pairs]


@pytest.mark.parametrize("size", [2, 4])
@pytest.mark.parametrize(
    ("matrix", "mix"),
    [
        ([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], [1 / 3, 1 / 3, 1 / 3]),
        ([[0, -0.5, 1], [0.5, 0, -0.5], [-1, 0.5, 0]], [0.25, 0.5, 0.25]),
        ([[0, 1, -1], [-1, 0, -1], [1, 1, 0]], [0, 0, 1]),
    ],
    ids=["rock-paper-scissors", "weighted", "dominant"],
)
def test_known_equilibria(matrix, mix, size):
    assert equilibrium(3, size, pairwise_game(matrix, size)) == pytest.approx(mix, abs=0.002)


def test_cycles():
    assert cycles([[0, 1, 0, 1], [0, 0, 1, 1], [1, 0, 0, 1], [0, 0, 0, 0]]) == [[0, 1, 2]]
    assert cycles([[0, 1, 1], [0, 0, 1], [0, 0, 0]]) == []
