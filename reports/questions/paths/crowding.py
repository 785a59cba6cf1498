"""Whether a path pays more when fewer rivals follow it.

Whoever is alone on the stronger path also faces weaker rivals, and wins more for that alone. So
what counts is how the ratio of the two specialists' wins moves.
"""

from collections.abc import Mapping
from functools import partial

from reports.answer import Block, Chart
from reports.experiments.experiment import Experiment, PooledTallies, Replicates
from reports.questions.paths import PATHS, Part
from reports.text.numbers import costs, size_labels
from simulator.matches.statistics import Estimate, share
from simulator.matches.tallies import Tally


def crowding(experiments: Mapping[int, Experiment]) -> Part:
    if not (roomy := {size: each for size, each in experiments.items() if size > 2}):
        return Part({}, [])
    gains = {
        size: gains_alone(each, each.ignoring("cities"), each.ignoring("animals"))
        for size, each in roomy.items()
    }
    method: list[Block] = [
        "Every player is a specialist. The gain allows for one path being the stronger anyway.",
        Chart(
            "crowding",
            "What being alone on a path gains",
            size_labels(gains),
            {"": {path: [both[i] for both in gains.values()] for i, path in enumerate(PATHS)}},
            "difference",
            y_label="Games in 100 gained",
            reference=0,
        ),
    ]
    keys = [f"alone_in_{path}" for path in PATHS]
    details = {size: dict(zip(keys, both, strict=True)) for size, both in gains.items()}
    return Part({size: _in_words(both) for size, both in gains.items()}, method, details)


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


def _in_words(gains: list[Estimate]) -> str:
    animals, cities = (costs(gain.times(-1)) for gain in gains)
    if animals == cities:
        return f"Among specialists, being alone on either path {animals}."
    return f"Among specialists, being alone on animals {animals}, and on cities {cities}."
