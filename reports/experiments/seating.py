"""Which seats are favoured, and the head starts that make up for it."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from reports.experiments.experiment import Experiment, PooledTallies
from simulator.engine.cards import MAX_POINTS, MIN_PLAYERS
from simulator.engine.state import Array
from simulator.matches.statistics import MARGIN, Estimate, per_player_score
from simulator.rules.keys import HEAD_STARTS
from simulator.rules.rule_set import Rules

PROBE = 0.08  # of a mean score: the head start from which the worth of a point is measured
ADJUSTMENTS = 2
RELATIVE_ERROR = 0.2  # of a correction


def seat_edges(tallies: PooledTallies) -> list[Estimate]:
    """How far each seat is above a fair share, at a table of equals."""
    size = tallies.replicates[0].players
    return [tallies.share(seat, field="seat_wins").plus(-1 / size) for seat in range(size)]


def seats_verdict(edges: Sequence[Estimate]) -> str:
    """`uneven` if a seat is clearly off by half the margin; `even` if all are surely within it."""
    tested = [each.adjusted_for(len(edges) - (len(edges) == 2)) for each in edges]
    if any(each.sign and abs(each.value) > MARGIN / 2 for each in tested):
        return "uneven"
    within = all(each.verdict("above", "below") == "even" for each in edges)
    return "even" if within else "undecided"


def with_head_starts(rules: Rules, starts: Sequence[int]) -> Rules:
    """These head starts at their table size. Other sizes keep theirs."""
    tables = list(rules[HEAD_STARTS])
    tables[len(starts) - MIN_PLAYERS] = list(starts)
    return rules.changed({HEAD_STARTS: tables})


def starts_in(rules: Rules, size: int) -> list[int]:
    return [*rules[HEAD_STARTS][size - MIN_PLAYERS], *[0] * size][:size]


def head_starts(experiment: Experiment, tolerance: float) -> list[int]:
    """Whole points that level the seats. Today's stay if every edge is within the tolerance.

    They are fitted to the experiment's deals, so test them on others.
    """
    size = experiment.size
    starts, edges = starts_in(experiment.rules, size), seat_edges(experiment.equals)
    if all(abs(each.value) < tolerance for each in edges):
        return starts

    probe = max(1, round(PROBE * abs(experiment.equals.figure(per_player_score).value)))
    # Given by the match and not by the rules, so that no warning names a value that nobody chose.
    probed = seat_edges(experiment.play_equals(1 / 4, head_starts=(probe,)))
    if probed[0].value - edges[0].value < MARGIN / 2:
        return starts
    # A seat's log odds are linear in its points, which its win share is not.
    per_point = (_log_odds(probed)[0] - _log_odds(edges)[0]) / probe * size / (size - 1)
    ideals, weights = [], []
    for turn in range(ADJUSTMENTS):
        if turn:
            edges = seat_edges(
                experiment.under(with_head_starts(experiment.rules, starts)).play_equals(1)
            )
        ideal = np.array(starts) - _log_odds(edges) / per_point
        ideals.append(ideal - ideal.mean())
        sampling = fmean(each.half_width for each in edges)
        misfit = RELATIVE_ERROR * max(abs(each.value) for each in edges)
        weights.append(1 / (sampling**2 + misfit**2))
        starts = _whole_points(np.average(ideals, axis=0, weights=weights))
        if misfit < sampling:  # so small a correction needs no second
            break
    return starts


def _log_odds(edges: Sequence[Estimate]) -> Array:
    shares = np.clip([each.value + 1 / len(edges) for each in edges], 0.001, 0.999)
    return np.asarray(np.log(shares / (1 - shares)))


def _whole_points(ideal: Array) -> list[int]:
    """Only differences between seats count, so it adds the offset that rounds best."""
    rounded = [np.round(ideal + offset) for offset in np.arange(0, 1, 0.02)]
    best = min(rounded, key=lambda each: np.std(each - ideal))
    return [int(min(each, MAX_POINTS)) for each in best - best.min()]
