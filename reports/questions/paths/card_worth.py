"""What one more animal or city is worth, in any colour and in the best one."""

from collections.abc import Mapping

from reports.answer import Block, Cell, Table
from reports.experiments.experiment import Experiment
from reports.questions.paths import Part
from reports.text.numbers import figure
from simulator.matches.extra_cards import BEST_COLOUR
from simulator.matches.statistics import Worth


def card_worth(experiments: Mapping[int, Experiment]) -> Part:
    worths = {
        size: {name: each.worth(name) for name in BEST_COLOUR} for size, each in experiments.items()
    }
    rows: list[list[Cell]] = [
        [size, name, *worths[size][name], *experiment.worth(best)]
        for size, experiment in experiments.items()
        for name, best in BEST_COLOUR.items()
    ]
    method: list[Block] = [
        "The duel weighs whole paths, not single cards. Here an all-rounder gets one more card.",
        Table(
            "card-worth",
            "The worth of one more card, given in a random round",
            {"Players": "count", "Card": "text"}
            | {"Any colour: final points": "number", "Any colour: games in 100": "difference"}
            | {"Best colour: final points": "number", "Best colour: games in 100": "difference"},
            rows,
            "The best colour is the largest herd's, or the chest's rarest.",
        ),
    ]
    details = {
        size: {
            f"{name}_card_{field}": value
            for name, worth in each.items()
            for field, value in worth._asdict().items()
        }
        for size, each in worths.items()
    }
    return Part({size: _comparison(**each) for size, each in worths.items()}, method, details)


def _comparison(animal: Worth, city: Worth) -> str:
    if not (animal.points.sign or city.points.sign):
        return ""
    gap = animal.points.minus(city.points)
    return (
        f"One more animal adds {figure(animal.points.value)} points to a final score, and one more "
        f"city {figure(city.points.value)}{': no clear difference' * (not gap.sign)}."
    )
