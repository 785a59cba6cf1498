"""Estimates with 95% intervals, from tallies."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

import numpy as np

from simulator.engine.state import Array
from simulator.matches.extra_cards import GAMES, LEAD, SCORE, WINS
from simulator.matches.tallies import GIVEN, NOT_GIVEN, WIN, Tally

MARGIN = 0.02  # of win share: a smaller difference counts as even
FEWEST_FITTED = 30  # games, for a regression's slope


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference from an independent estimate, by Newcombe's square-and-add rule."""
        value = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Estimate(value, value - below, value + above)

    def times(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return Estimate(self.value * factor, low, high)

    def plus(self, offset: float) -> "Estimate":
        return Estimate(self.value + offset, self.low + offset, self.high + offset)

    def short_of(self, level: float) -> "Estimate":
        return self.times(-1).plus(level)

    def among(self, comparisons: int) -> "Estimate":
        """Widened so that this many such intervals hold together (Bonferroni)."""
        factor = _z(comparisons) / Z
        below, above = self.value - self.low, self.high - self.value
        return Estimate(self.value, self.value - below * factor, self.value + above * factor)

    def adjusted_for(self, count: int) -> "Estimate":
        """Like `among`, but it widens only the sampling error, and no spread between replicates."""
        return self.among(count)

    def within(self, low: float, high: float) -> "Estimate":
        return Estimate(self.value, max(self.low, low), min(self.high, high))

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    @property
    def sign(self) -> int:
        """1 or -1 if the interval excludes zero, and otherwise 0."""
        return (self.low > 0) - (self.high < 0)

    def verdict(self, above: str, below: str, margin: float = MARGIN) -> str:
        if -margin <= self.low and self.high <= margin:
            return "even"
        return {1: above, -1: below, 0: "undecided"}[self.sign]


class Pooled(Estimate):
    """The mean over independent replicates of a player: its networks, or its tunings.

    It keeps their estimates. So widening knows how few they are, and a difference is taken one
    replicate at a time, which leaves out whatever sets that one apart on both sides.
    """

    replicates: Sequence[Estimate]

    def minus(self, other: Estimate) -> Estimate:
        if isinstance(other, Pooled) and len(other.replicates) == len(self.replicates):
            return across([*map(Estimate.minus, self.replicates, other.replicates)])
        return super().minus(other)

    def times(self, factor: float) -> Estimate:
        return _pooled(super().times(factor), [each.times(factor) for each in self.replicates])

    def plus(self, offset: float) -> Estimate:
        return _pooled(super().plus(offset), [each.plus(offset) for each in self.replicates])

    def within(self, low: float, high: float) -> Estimate:
        return _pooled(super().within(low, high), self.replicates)

    def among(self, comparisons: int) -> Estimate:
        return across([each.among(comparisons) for each in self.replicates], comparisons)

    def adjusted_for(self, count: int) -> Estimate:
        return across([each.among(count) for each in self.replicates])


def _pooled(estimate: Estimate, replicates: Sequence[Estimate]) -> Pooled:
    pooled = Pooled(*estimate)
    pooled.replicates = replicates
    return pooled


def across(replicates: Sequence[Estimate], comparisons: int = 1) -> Estimate:
    """The mean over independent replicates of a player, with an interval that carries their spread.

    Student's interval over the replicates holds both errors, but a few can agree by chance,
    so it is never let below the sampling error alone.
    """
    count, values = len(replicates), [each.value for each in replicates]
    if count == 1:
        return replicates[0]
    sampling = math.hypot(*(each.half_width for each in replicates)) / count
    half = max(sampling, t_quantile(count - 1, comparisons) * stdev(values) / math.sqrt(count))
    return _pooled(Estimate(fmean(values), fmean(values) - half, fmean(values) + half), replicates)


def _z(comparisons: int) -> float:
    return NormalDist().inv_cdf(1 - 0.025 / max(comparisons, 1))


Z = _z(1)


def t_quantile(freedom: float, comparisons: int = 1) -> float:
    if freedom > 200:
        z = _z(comparisons)
        return z + (z**3 + z) / (4 * freedom)  # exact to three places, and spares loading scipy
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - 0.025 / max(comparisons, 1)))


def _moments(tally: Tally, field: str, weights: Sequence[float] | Array) -> tuple[float, float]:
    """The mean and the variance, from game to game, of a weighted sum of a field's quantities."""
    size, games = len(weights), tally.games
    sums, products = tally[field][0, :size], tally[field][1 : size + 1, :size]
    scatter = (products * games - np.outer(sums, sums)).astype(float)  # exact up to here
    vector = np.array(weights, float)
    variance = max(0.0, vector @ scatter @ vector) / games**2
    return float(vector @ sums.astype(float)) / games, variance


def _wilson(value: float, variance: float, games: int) -> Estimate:
    """Wilson's interval, with the observed variance: a shared win varies less than a coin."""
    centre = (value + Z**2 / (2 * games)) / (1 + Z**2 / games)
    half = Z * math.sqrt(variance / games + Z**2 / (4 * games**2)) / (1 + Z**2 / games)
    return Estimate(value, min(value, centre - half), max(value, centre + half)).within(0, 1)


def proportion(count: float, games: int) -> Estimate:
    return _wilson(count / games, count / games * (1 - count / games), games)


def effective_proportion(value: float, variance: float, fewest: int, most: int) -> Estimate:
    """For a share whose estimate has this variance: Wilson's, at the effective sample size."""
    size = value * (1 - value) / variance if variance > 1e-12 else most
    size = round(min(max(size, fewest), most))
    return Estimate(value, *proportion(value * size, size)[1:])


def share(tally: Tally, *positions: int, field: str = "wins") -> Estimate:
    """The win share of a position in the line-up (or of a seat), or the mean of several."""
    wins = _moments(tally, field, _marks(tally, positions) / WIN)
    return _wilson(*wins, tally.games).times(1 / len(positions))


def _marks(tally: Tally, positions: Sequence[int]) -> Array:
    """1 for each of these positions, and 0 for the others."""
    if not positions or not set(positions) <= set(range(tally.players)):
        raise IndexError(f"positions in this line-up go from 0 to {tally.players - 1}")
    return np.array([each in positions for each in range(tally.players)], float)


def _contrast(tally: Tally, ours: Sequence[int], theirs: Sequence[int]) -> Array:
    return _marks(tally, ours) / len(ours) - _marks(tally, theirs) / len(theirs)


def lead(tally: Tally, ours: Sequence[int], theirs: Sequence[int], field: str = "wins") -> Estimate:
    """Our mean win share less theirs, taken game by game, since we share a table.

    One pseudo-win for each side keeps the interval from collapsing (Bonett and Price).
    """
    value, variance = _moments(tally, field, _contrast(tally, ours, theirs) / WIN)
    games, wins = tally.games, (1 / len(ours), -1 / len(theirs))
    centre = (value * games + sum(wins)) / (games + 2)
    square = ((variance + value**2) * games + wins[0] ** 2 + wins[1] ** 2) / (games + 2)
    half = Z * math.sqrt((square - centre**2) / (games + 2))
    return Estimate(value, min(value, centre - half), max(value, centre + half)).within(-1, 1)


def mean(tally: Tally, field: str, weights: Sequence[float] | Array) -> Estimate:
    """The mean per game of a weighted sum of points."""
    return _student(*_moments(tally, field, weights), tally.games)


def sample_mean(values: Array) -> Estimate:
    return _student(float(values.mean()), float(values.var()), len(values))


def _student(value: float, variance: float, games: int) -> Estimate:
    freedom = games - 1
    half = t_quantile(freedom) * math.sqrt(variance / freedom) if freedom else math.inf
    return Estimate(value, value - half, value + half)


def score(tally: Tally, position: int) -> Estimate:
    return mean(tally, "scores", _marks(tally, [position]))


def per_player_score(tally: Tally) -> Estimate:
    return mean(tally, "scores", [1 / tally.players] * tally.players)


class Worth(NamedTuple):
    """What one more card adds."""

    points: Estimate
    share: Estimate


def extra_card_worth(tally: Tally, kind: int) -> Worth:
    """The seat that got a kind of extra card, against a seat in games where nobody got it."""
    given, withheld = tally["extra_cards"][kind, GIVEN], tally["extra_cards"][kind, NOT_GIVEN]
    if min(given[0, GAMES], withheld[0, GAMES]) < 2:
        return Worth(Estimate(0, -math.inf, math.inf), Estimate(0, -1, 1))
    usual = _student(*_at_no_lead(withheld, SCORE)).times(1 / tally.players)
    wins, variance, games = _at_no_lead(given, WINS)
    won = _wilson(min(max(wins / WIN, 0), 1), variance / WIN**2, games)
    return Worth(_student(*_at_no_lead(given, SCORE)).minus(usual), won.plus(-1 / tally.players))


def _at_no_lead(moments: Array, figure: int) -> tuple[float, float, int]:
    """A figure's regression on the seat's lead: the intercept, the residual variance, the games.

    The seat is drawn at random, so its true mean lead is 0. The intercept is thus the figure's
    mean, less the luck of which seats were drawn (a control variate).
    """
    sums, games = moments[0], moments[0, GAMES]
    scatter = moments[1:] * games - np.outer(sums, sums)
    fitted = games >= FEWEST_FITTED and scatter[LEAD, LEAD]
    slope = scatter[figure, LEAD] / scatter[LEAD, LEAD] if fitted else 0
    residual = max(0, scatter[figure, figure] - slope * scatter[figure, LEAD])
    return (sums[figure] - slope * sums[LEAD]) / games, residual / games**2, games


def median(histogram: Sequence[int]) -> Estimate:
    """The median, between the order statistics that hold it 95% of the time.

    The last bin holds all that is larger, so an interval that reaches it has no upper end.
    """
    counted = np.cumsum(histogram)
    middle, reach = counted[-1] / 2, Z * math.sqrt(counted[-1]) / 2
    ranks = np.clip([middle, middle - reach, middle + reach + 1], 1, counted[-1])
    value, low, high = np.searchsorted(counted, ranks).tolist()
    return Estimate(value, low, high if high < len(histogram) - 1 else math.inf)


def quantile(histogram: Sequence[int], edges: Sequence[int], part: float) -> int:
    """The whole number below which this part lies, if each bin is evenly filled."""
    counted = np.cumsum([0, *histogram]).astype(float)
    last = int(np.searchsorted(counted, part * counted[-1]))
    reached = np.interp(
        part * counted[-1], counted[last - 1 : last + 1], edges[last - 1 : last + 1]
    )
    return math.ceil(float(reached)) - 1


def per_player(tally: Tally, field: str, index: int) -> Estimate:
    """The mean for one player of points that were tallied for the whole table."""
    return mean(tally, field, [0] * index + [1 / tally.players])


def standard_lead(tally: Tally) -> float:
    """How far the first player scores ahead of the others' mean, in standard deviations."""
    value, variance = _moments(tally, "scores", _contrast(tally, [0], range(1, tally.players)))
    return value / math.sqrt(variance + 1)


def weighted(estimates: Sequence[Estimate], weights: Sequence[float]) -> Estimate:
    """A weighted sum of independent estimates."""
    total, *others = (each.times(weight) for each, weight in zip(estimates, weights, strict=True))
    for each in others:
        total = total.minus(each.times(-1))
    return total


def average(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of independent estimates."""
    return weighted(estimates, [1 / len(estimates)] * len(estimates))


def crossing(positions: Sequence[float], estimates: Sequence[Estimate]) -> Estimate | None:
    """Where a curve through the estimates is zero, and between where its band holds zero.

    An end of that interval is infinite if the band still holds zero where the curve stops.
    """
    points = sorted(zip(positions, estimates, strict=True))

    def zeros(part: int) -> list[float]:
        return [
            x + (next_x - x) * y[part] / (y[part] - next_y[part])
            for (x, y), (next_x, next_y) in pairwise(points)
            if y[part] * next_y[part] <= 0 and y[part] != next_y[part]
        ]

    if not (middles := zeros(0)):
        return None
    edges = middles + zeros(1) + zeros(2)
    low = min(edges) if points[0][1].sign else -math.inf
    high = max(edges) if points[-1][1].sign else math.inf
    return Estimate(middles[len(middles) // 2], low, high)
