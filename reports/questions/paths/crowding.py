"""Whether a path pays more when fewer rivals follow it.

Whoever is alone on the stronger path also faces weaker rivals, and wins more for that alone. So
what counts is how the ratio of the two specialists' wins moves.
"""

from collections.abc import Sequence
from functools import partial

from reports.answer import Finding, Table
from reports.experiments.experiment import Experiment, PooledTallies, Replicates
from reports.output.standard_charts import size_table
from reports.questions.paths import PATHS
from simulator.matches.statistics import Estimate, share
from simulator.matches.tallies import Tally


def crowding(experiment: Experiment) -> dict[str, Estimate]:
    """For the JSON. Two players make no crowd."""
    if experiment.size == 2:
        return {}
    gains = gains_alone(experiment, experiment.ignoring("cities"), experiment.ignoring("animals"))
    return {f"alone_in_{path}": gain for path, gain in zip(PATHS, gains, strict=True)}


def crowding_table(findings: Sequence[Finding]) -> list[Table]:
    rows = {
        each.players: {f"Alone in {path}": each.details[f"alone_in_{path}"] for path in PATHS}
        for each in findings
        if each.players > 2
    }
    title = "Games in 100 gained by being the only herder, or the only builder"
    note = "Every rival is of the other kind. The gain allows for one kind being stronger anyway."
    return [size_table("crowding", title, rows, "difference", note)] if rows else []


def gains_alone(experiment: Experiment, one: Replicates, other: Replicates) -> list[Estimate]:
    """Each player's wins alone among the other kind, less those expected without crowding."""
    alone: list[PooledTallies] = [
        experiment.play([lone, *[crowd] * (experiment.size - 1)], 0.2)
        for lone, crowd in ((one, other), (other, one))
    ]
    expected = [
        each.figure(partial(_if_roles_swapped, size=experiment.size)) for each in reversed(alone)
    ]
    return [each.share(0).minus(swapped) for each, swapped in zip(alone, expected, strict=True)]


def _if_roles_swapped(tally: Tally, size: int) -> Estimate:
    """What one of this crowd would win alone among the lone player's kind, at the same odds."""
    value, high, low = ((1 - p) / (1 - p + (size - 1) ** 2 * p) for p in share(tally, 0))
    return Estimate(value, low, high)
