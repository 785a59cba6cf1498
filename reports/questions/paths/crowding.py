"""Whether a path pays more when fewer rivals follow it.

Whoever is alone on the stronger path also faces weaker rivals, and wins more for that alone. So
what counts is how the ratio of the two specialists' wins moves.
"""

from collections.abc import Mapping
from functools import partial

from reports.answer import Block, Chart, Heading, Sized
from reports.experiments.experiment import Copies, Experiment, PooledTallies
from reports.questions.paths import PATHS, Part
from reports.words import costs
from simulator.matches.match import Tally
from simulator.matches.statistics import Estimate, share


def crowding(experiments: Mapping[int, Experiment]) -> Part:
    heading = Heading("Crowding")
    if not (roomy := {size: each for size, each in experiments.items() if size > 2}):
        return Part([heading, "With two players no path can be crowded."])
    gains = {
        size: gains_alone(each, each.ignoring("cities"), each.ignoring("animals"))
        for size, each in roomy.items()
    }
    signs = {each.sign for both in gains.values() for each in both}
    titles = {1: "A path pays more when fewer follow it", -1: "A path pays more in company"}
    title = titles.get(signs.pop(), "Crowding has no clear effect") if len(signs) == 1 else ""
    blocks: list[Block] = [
        heading,
        "Is a path better when nobody else follows it? Here every player is a specialist, and "
        "the gain is counted after allowing for one path being the stronger anyway.",
        *(Sized(size, [_in_words(both)]) for size, both in gains.items()),
        Chart(
            "crowding",
            title or "What being alone on a path gains",
            [f"{size} players" for size in gains],
            {"": {path: [both[i] for both in gains.values()] for i, path in enumerate(PATHS)}},
            "difference",
            y_label="Games in 100 gained",
            reference=0,
        ),
    ]
    keys = [f"alone_in_{path}" for path in PATHS]
    return Part(blocks, {size: dict(zip(keys, both, strict=True)) for size, both in gains.items()})


def gains_alone(experiment: Experiment, one: Copies, other: Copies) -> list[Estimate]:
    """Each player's wins alone among the other kind, less those expected without crowding."""
    alone: list[PooledTallies] = [
        experiment.play([lone, *[crowd] * (experiment.size - 1)], 0.5)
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
    return " ".join(
        f"Being the only one to go for {path} {costs(gain.times(-1))}."
        for path, gain in zip(PATHS, gains, strict=True)
    )
