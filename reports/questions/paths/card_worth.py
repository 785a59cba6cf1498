"""What one more animal or city is worth, in any colour and in the best one."""

from collections.abc import Mapping

from reports.answer import Block, Cell, Heading, Sized, Table
from reports.experiments.experiment import Experiment
from reports.questions.paths import PATHS, Part
from reports.words import figure
from simulator.engine.cards import COLOURS
from simulator.matches.gifts import BEST_COLOUR
from simulator.matches.statistics import Worth


def card_worth(experiments: Mapping[int, Experiment]) -> Part:
    worths = {
        size: {name: each.worth(name) for name in BEST_COLOUR} for size, each in experiments.items()
    }
    rules = next(iter(experiments.values())).rules
    animals, cities = (COLOURS * rules[f"deck.{path}"] for path in PATHS)
    rows: list[list[Cell]] = [
        [size, name, *worths[size][name], *experiment.worth(best)]
        for size, experiment in experiments.items()
        for name, best in BEST_COLOUR.items()
    ]
    blocks: list[Block] = [
        Heading("What one more card is worth"),
        f"The duel weighs whole paths, of {animals} animals and {cities} cities, so it does not "
        "say which card to prefer. Here an all-rounder gets an extra card from outside the "
        "deck, with the cards that they claim.",
        *(Sized(size, [_comparison(**each)]) for size, each in worths.items()),
        Table(
            "card-worth",
            "The worth of one more card, given in a random round",
            {"Players": "count", "Card": "text"}
            | {"Any colour: final points": "number", "Any colour: games in 100": "difference"}
            | {"Best colour: final points": "number", "Best colour: games in 100": "difference"},
            rows,
            "The best colour is that of the largest herd, or the one that the chest has least of.",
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
    return Part(blocks, details)


def _comparison(animal: Worth, city: Worth) -> str:
    verdict = {1: "an animal is worth more", -1: "a city is worth more"}.get(
        animal.points.minus(city.points).sign, "neither is clearly worth more"
    )
    return (
        f"Card for card, {verdict}: one more animal adds {figure(animal.points.value)} points to "
        f"a final score, and one more city {figure(city.points.value)}."
    )
