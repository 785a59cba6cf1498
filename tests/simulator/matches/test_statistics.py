import math
from functools import partial
from itertools import pairwise
from statistics import fmean

import numpy as np
import pytest

from reports.commands.tournament import _gap, cycles
from reports.experiments.equilibrium import equilibrium
from reports.experiments.experiment import sequential
from reports.experiments.measures import worst_imbalance
from reports.questions.luck import games_to_tell
from simulator.matches.score_histograms import score_edges
from simulator.matches.statistics import (
    Estimate,
    across,
    crossing,
    lead,
    median,
    quantile,
    score,
    share,
    weighted,
)
from simulator.matches.tallies import Tally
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


def pooled(chance, copies, spread, truth=0.1):
    """Each copy's figure has a sampling error of 0.01, and the copies differ by `spread`."""
    values = chance.normal(truth, math.hypot(spread, 0.01), copies)
    return across([Estimate(each, each - 0.0196, each + 0.0196) for each in values])


@pytest.mark.parametrize("copies", [3, 4])
@pytest.mark.parametrize(("spread", "most"), [(0, 0.995), (0.02, 0.975), (0.2, 0.965)])
def test_an_interval_carries_the_spread_of_copies(copies, spread, most):
    chance = np.random.default_rng(0)
    figures = [pooled(chance, copies, spread) for _ in range(1200)]
    assert 0.935 < coverage(figures, 0.1) < most
    assert 0.935 < coverage([one.minus(other) for one, other in pairwise(figures)], 0) < most


@pytest.mark.parametrize("count", [5, 20])
def test_widened_intervals_over_few_copies_hold_together(count):
    chance = np.random.default_rng(0)
    families = [[pooled(chance, 4, 0.2).times(2).plus(1) for _ in range(count)] for _ in range(300)]
    held = [coverage([each.among(count) for each in family], 1.2) == 1 for family in families]
    assert 0.92 < np.mean(held) < 0.98


def test_luck_alone_makes_none_of_many_figures_stand_out():
    chance = np.random.default_rng(0)
    families = [[pooled(chance, 3, 0, truth=0) for _ in range(12)] for _ in range(300)]
    assert np.mean([any(each.adjusted_for(12).sign for each in row) for row in families]) < 0.05
    assert np.mean([any(each.sign for each in row) for row in families]) > 0.08


@pytest.mark.parametrize(("truth", "early"), [(0, 0), (0.02, 0.04), (0.04, 0.21), (0.1, 0.99)])
def test_a_sequential_figure_covers_the_truth_and_stops_when_it_is_clear(truth, early):
    """All the games have an error of 0.01, and include those of the first look."""

    def after(quarters, part):
        value, half = fmean(quarters[: int(4 * part)]), 0.0196 / math.sqrt(part)
        return Estimate(value, value - half, value + half)

    runs = np.random.default_rng(0).normal(truth, 0.02, (4000, 4)).tolist()
    found = [sequential(partial(after, quarters)) for quarters in runs]
    assert coverage(found, truth) > 0.94
    assert np.mean([each.half_width > 0.02 for each in found]) == pytest.approx(early, abs=0.02)


def test_a_difference_is_taken_copy_by_copy():
    old = [Estimate(each, each - 0.1, each + 0.1) for each in (10, 20, 30)]
    change = across([each.plus(1) for each in old]).minus(across(old))
    assert 0.9 < change.low < change.value == 1


@pytest.mark.parametrize("truths", [(0.1, -0.1, 0.1, 0.1), (0.1, 0, 0.05, -0.02), (0, 0, 0, 0)])
def test_the_worst_of_several_and_their_weighted_sum_cover_the_truth(truths):
    values = np.random.default_rng(0).normal(truths, 0.01, (1000, 4)).tolist()
    rows = [[Estimate(each, each - 0.0196, each + 0.0196) for each in row] for row in values]
    worst = [worst_imbalance({n: {"path_balance": e} for n, e in enumerate(row)}) for row in rows]
    assert coverage(worst, max(map(abs, truths))) > 0.935
    weights = [0.5, -0.3, 0.1, 0.1]
    assert 0.93 < coverage([weighted(row, weights) for row in rows], np.dot(truths, weights)) < 0.97


def test_a_median_covers_the_truth():
    chances = np.diff(1 - 0.97 ** np.arange(400), append=1)
    histograms = np.random.default_rng(0).multinomial(300, chances, 600)
    assert 0.94 < coverage(list(map(median, histograms)), 22) < 0.99


def test_two_equal_entrants_are_seldom_ranked():
    ranked = 0
    for wins in np.random.default_rng(0).binomial(1000, 0.5, 600).tolist():
        won, fair = share(tally_with([wins, 1000 - wins]), 0), Estimate(0.5, 0.5, 0.5)
        ranked += abs(_gap([fair, won], [won.short_of(1), fair], 0, 1, 2).sign)
    assert 0.03 < ranked / 600 < 0.07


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


@pytest.mark.parametrize("points", [0, 31, 32, 187, 9999])
def test_a_quantile_from_widening_bins(points):
    scores = np.random.default_rng(0).integers(points, 2 * points + 1, 4000)
    edges = score_edges()
    bins = np.searchsorted(edges, scores, "right") - 1
    found = quantile(np.bincount(bins, minlength=len(edges) - 1), edges, 0.8)
    assert found == pytest.approx(np.quantile(scores, 0.8), rel=0.01, abs=0.5)


def test_a_median_from_a_histogram():
    assert median([0, 400, 200, 400]) == (2, 2, 2)
    assert median([0, 100, 900]) == (2, 2, math.inf)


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
