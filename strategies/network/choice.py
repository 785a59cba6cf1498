"""Choosing among the options: the one that is rated highest, or one drawn at a temperature."""

from simulator.engine.state import Array
from simulator.toolkit import FOLLOWER, View, move_card, random_fraction
from strategies.network.options import merit

KEENNESS = 10  # the merit that a haste of 1 adds to claiming
LEAST_ODDS = 0.1  # of the best option's. Less likely ones are never drawn (min-p sampling)
# Read by its place among the parameters, since a plug-in may use the name for one of its own.
TEMPERATURE_SLOT = 9


def chosen(view: View, outputs: Array, listed: Array) -> int:
    best, most = listed[0], -1e9
    for option in listed:
        rated = rating(view, outputs, option)
        if rated > most:
            best, most = option, rated
    temperature, total = view._params[TEMPERATURE_SLOT], 0.0
    for option in listed[: len(listed) if temperature else 0]:
        odds = _odds((most - rating(view, outputs, option)) / temperature)
        if odds >= LEAST_ODDS:
            total += odds
            if random_fraction(view) * total < odds:  # a reservoir of one
                best = option
    return int(best)


def rating(view: View, outputs: Array, option: int) -> float:
    keenness = KEENNESS * view.params.haste if move_card(option) == FOLLOWER else 0.0
    return merit(outputs, option) + keenness


def _odds(gap: float) -> float:
    """exp(-gap), by multiplication alone: `math.exp` may round differently on another machine."""
    odds = max(1 - gap / 256, 0.0)
    for _ in range(8):
        odds *= odds
    return odds
