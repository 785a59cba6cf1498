"""Real games against simulated ones. The unit is the game: each gives one figure per measure.

`agrees` is a test of equivalence, and `disagrees` a permutation test of the difference.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import gammainc, gammaincc, ndtr, ndtri, stdtrit

from reports.playtests.plays import Play
from simulator.engine.cards import SOURCE_NAMES
from simulator.engine.state import Array
from simulator.matches.statistics import Estimate, proportion, sample_mean, t_quantile
from simulator.matches.tallies import WIN

AGREES, DISAGREES, TOO_FEW = "agrees", "disagrees", "too few"
FIRST = "first_player"
MEASURES = ("score", "spread", "margin", FIRST, *SOURCE_NAMES)
# For all of a sheet's tests of one level. It is under the promised 5%, since they are approximate.
FALSE_ALARMS = 0.04
TOLERANCE = 0.5  # standard deviations of one simulated game's figure
LEAST_TOLERANCE, SHARE_TOLERANCE = 1, 0.1  # in points, and in the first player's share of wins
FEWEST = 15  # games that can agree, even in what hardly varies
POWER = 0.8  # with which the games that are asked for would tell
MORE_PLAYS = np.r_[1:10, 10:100:5, 100:1000:50, 1000:10_001:500]
Figures = Mapping[str, Array]  # by measure, one for each game that has it
BySize = Mapping[int, Figures]


def _from_scores(scores: Array) -> dict[str, Array]:
    ranked = np.sort(scores, axis=1)
    best = ranked[:, -1]
    return {
        "score": scores.mean(axis=1),
        "spread": best - ranked[:, 0],
        "margin": best - ranked[:, -2],
    }


def real_figures(plays: Sequence[Play]) -> dict[str, Array]:
    """Of games at one table size."""
    first = [
        (play.scores[play.first] == max(play.scores)) / play.scores.count(max(play.scores))
        for play in plays
        if play.first is not None
    ]
    found = {
        name: [np.mean(p.sources[name]) for p in plays if name in p.sources]
        for name in SOURCE_NAMES
    }
    return _from_scores(np.array([play.scores for play in plays], float)) | {
        name: np.array(each, float) for name, each in {FIRST: first, **found}.items() if each
    }


def simulated_figures(results: Array) -> dict[str, Array]:
    """From the runner's results, by game and player."""
    sources = dict(zip(SOURCE_NAMES, results["points"].mean(axis=1).T, strict=False))
    first = results["win"][results["seat"] == 0] / WIN
    return _from_scores(results["score"].astype(float)) | {FIRST: first} | sources


def mean_of(measure: str, values: Array) -> Estimate:
    """Student's interval over the games, or Wilson's for a share."""
    if measure == FIRST:
        return proportion(float(values.sum()), len(values))
    floor = -math.inf if measure in ("score", "house", "new_cards") else 0
    return sample_mean(values).within(floor, math.inf)


@dataclass(frozen=True)
class Pool:
    """One level's simulated games at one table size, by network."""

    replicates: Sequence[Figures]

    @cached_property
    def figures(self) -> Figures:
        return {name: np.concatenate([each[name] for each in self.replicates]) for name in MEASURES}

    @cached_property
    def between(self) -> dict[str, float]:
        """The variance of the networks' means: a group may play like any one of them."""
        means = {name: [each[name].mean() for each in self.replicates] for name in MEASURES}
        return {name: np.var(each, ddof=int(len(each) > 1)) for name, each in means.items()}


class Comparison(NamedTuple):
    """Of one measure, at one table size, with one level."""

    verdict: str
    difference: Estimate  # the real mean less the simulated one
    tolerance: float
    z: float  # the difference in standard errors
    more_plays: int | None  # that would tell; None after a verdict, or if no number would


Comparisons = Mapping[int, Mapping[str, Comparison]]  # by table size and measure


def compared(real: BySize, pools: Mapping[int, Pool]) -> Comparisons:
    """All of a sheet's tests of one level, which share the false alarms (Bonferroni)."""
    tests = sum(len(each) - (size == 2) for size, each in real.items())  # spread is margin there
    return {
        size: {
            name: _compared(name, values, pools[size], FALSE_ALARMS / (2 * tests))
            for name, values in figures.items()
        }
        for size, figures in real.items()
    }


def _compared(measure: str, real: Array, pool: Pool, tail: float) -> Comparison:
    simulated, between = pool.figures[measure], pool.between[measure]
    plays, games, gap = len(real), len(simulated), float(real.mean() - simulated.mean())
    usual = float(simulated.std())
    tolerance = SHARE_TOLERANCE if measure == FIRST else max(TOLERANCE * usual, LEAST_TOLERANCE)
    # A few real games can be alike by chance, so they count as no steadier than simulated ones.
    deviation = max(float(real.std(ddof=int(plays > 1))), usual)
    freedom, error = min(plays, games) - 1, math.sqrt(deviation**2 / plays + usual**2 / games)
    half = t_quantile(freedom) * error if freedom else math.inf
    difference = Estimate(gap, gap - half, gap + half)
    z, chance = _permutation_test(real, simulated, between, step=float(measure == FIRST))
    if abs(gap) + half <= tolerance and plays >= FEWEST:
        return Comparison(AGREES, difference, tolerance, z, None)
    if chance < tail and plays > 1:
        return Comparison(DISAGREES, difference, tolerance, z, None)
    totals = plays + MORE_PLAYS[plays + MORE_PLAYS >= FEWEST]
    errors = np.sqrt(deviation**2 / totals + usual**2 / games)
    agreeing = np.maximum(tolerance - stdtrit(np.minimum(totals, games) - 1, 0.975) * errors, 0)
    disagreeing = -ndtri(tail) * np.sqrt(usual**2 * (1 / totals + 1 / games) + between)
    drift = max(deviation, 1e-6) * np.sqrt(1 / plays - 1 / totals)
    enough = totals[_undecided(gap, drift, agreeing, disagreeing) <= 1 - POWER] - plays
    return Comparison(TOO_FEW, difference, tolerance, z, int(enough[0]) if len(enough) else None)


def _permutation_test(
    real: Array, simulated: Array, between: float, step: float
) -> tuple[float, float]:
    """z, and how often a random choice from all the games would have a mean so far out that way.

    The chance comes from the exact first three moments (Pearson III), since margins are skewed,
    and is never let below the normal one. `step` is for the continuity correction of a count.
    """
    both = np.concatenate([real, simulated])
    plays, total, centred = len(real), len(both), both - both.mean()
    if not (variance := float(centred @ centred) / total) > 1e-12 or total < 3:
        return 0, 1
    sampling = variance * (total - plays) / (plays * (total - 1))
    part = (total - plays) / total  # of a gap that shows against the mean of both
    error, gap = math.sqrt(sampling + between * part**2), float(centred[:plays].mean())
    z = max(abs(gap) - step / (2 * plays), 0) / error
    skew = float(centred**2 @ centred) / total / variance**1.5 * math.copysign(1, gap)
    skew *= (total - 2 * plays) / (total - 2) * math.sqrt((total - 1) / (plays * (total - plays)))
    chance = ndtr(-z)
    if abs(skew) > 1e-3:
        shape = 4 / skew**2
        reach = max(shape + 2 * z / skew, 0)
        chance = max(chance, (gammaincc if skew > 0 else gammainc)(shape, reach))
    return gap / error, float(chance)


def _undecided(gap: float, drift: Array, agreeing: Array, disagreeing: Array) -> Array:
    """The chance of no verdict after more games: 1 less the predictive power.

    With those games the gap drifts by so much, and gets none if its size is between the limits.
    """
    signed = np.array([[gap], [-gap]])
    between = ndtr((disagreeing - signed) / drift) - ndtr((agreeing - signed) / drift)
    return np.asarray(np.maximum(between, 0).sum(axis=0))


def fits(comparisons: Iterable[Comparison]) -> bool:
    return all(each.verdict != DISAGREES for each in comparisons)


def distance(comparisons: Iterable[Comparison]) -> float:
    return sum(each.z**2 for each in comparisons)


def everywhere(comparisons: Comparisons) -> list[Comparison]:
    return [each for measures in comparisons.values() for each in measures.values()]
