"""Choosing among the options: the one that is rated highest, or one drawn at a temperature."""

from simulator.engine.state import Array
from simulator.native.bits import unlikely
from simulator.native.int16_layers import ONE
from simulator.toolkit import (
    FOLLOWER,
    NONE,
    ROWS,
    View,
    colour_of,
    move_card,
    move_row,
    random_fraction,
)
from strategies.network.effects import EFFECTS, has_effects, most_like
from strategies.network.layers import OUTPUTS
from strategies.network.options import EFFECTS_ARRIVING, EFFECTS_LEAVING, choice_of, merit

KEENNESS = 10  # the merit that a haste of 1 adds to claiming
LEAST_ODDS = 0.1  # of the best option's. Less likely ones are never drawn (min-p sampling)


def chosen(view: View, outputs: Array, listed: Array) -> int:
    """The move or scoring choice that is rated best, or one drawn at the temperature."""
    ratings, best, most = view._ratings, listed[0], -1e9
    for place in range(len(listed)):
        option = listed[place]
        keenness = KEENNESS * view.params.haste if move_card(option) == FOLLOWER else 0.0
        rating = ratings[place] = _logit(view, outputs, option, place) + keenness
        if rating > most:
            best, most = option, rating
    total, temperature = 0.0, view.params.temperature
    for place in range(len(listed) if temperature else 0):
        odds = _odds((most - ratings[place]) / temperature)
        total += odds
        if odds and random_fraction(view) * total < odds:  # a reservoir of one
            best = listed[place]
    return choice_of(best)


def _logit(view: View, outputs: Array, option: int, place: int) -> float:
    """Of the option at this place in the list. Training draws from the softmax of these."""
    if not unlikely(has_effects(view)):
        return merit(outputs, option)
    option, row, total = printed_option(view, option), move_row(option), 0
    colour = colour_of(move_card(option))
    for effect in range(EFFECTS):
        rate = outputs[row * OUTPUTS + EFFECTS_ARRIVING + effect]
        total += int(view._effects[place, effect]) * int(rate)
        if colour not in (row, NONE):  # it goes face down, so all four rows are listed
            rate = outputs[colour * OUTPUTS + EFFECTS_LEAVING + effect]
            total += int(view._effects[place - row + colour, effect]) * int(rate)
    return merit(outputs, option) + total / ONE**2


def printed_option(view: View, option: int) -> int:
    """Of a move: the same with the printed card that is most like its own."""
    return most_like(view, move_card(choice_of(option))) * ROWS + move_row(option)


def _odds(gap: float) -> float:
    """exp(-gap), by multiplication alone: `math.exp` may round differently on another machine."""
    odds = max(1 - gap / 256, 0.0)
    for _ in range(8):
        odds *= odds
    return odds if odds >= LEAST_ODDS else 0.0
