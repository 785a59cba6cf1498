"""Choosing among the options: the one that is rated highest, or one drawn at a temperature."""

from simulator.engine.cards import FIRST_NEW
from simulator.engine.phases import TURN
from simulator.engine.state import Array
from simulator.native.bits import rarely
from simulator.toolkit import (
    BONUS_JOKER,
    FOLLOWER,
    NONE,
    ROWS,
    View,
    colour_of,
    four,
    move_card,
    move_row,
    plays_face_down,
    random_fraction,
)
from strategies.network.new_cards import gain_in_row, most_like
from strategies.network.options import choice_of, merit, nobody_waits
from strategies.network.table import keeping_gains

KEENNESS = 10  # the merit that a haste of 1 adds to claiming
# For each unit of a card's harm: the merit of hiding it, and of sparing the row that I want.
HIDING, SPARING = 100, 50
SURE = 1e6  # the merit of a card that is to be played at once
LEAST_ODDS = 0.1  # of the best option's. Less likely ones are never drawn (min-p sampling)
# Read by its place among the parameters, since a plug-in may use the name for one of its own.
TEMPERATURE_SLOT = 9


def chosen(view: View, outputs: Array, listed: Array) -> int:
    """As the engine takes it."""
    best, most, temperature = listed[0], -1e9, view._params[TEMPERATURE_SLOT]
    if not rarely(temperature > 0 or view.rules.cards.kinds > 0):  # most games: a faster loop
        for option in listed:
            rating = merit(outputs, option) + _keenness(view, option)
            if rating > most:
                best, most = option, rating
        return choice_of(best)
    if view.stray >= FIRST_NEW:
        return int(keeping_gains(view) <= 0)
    total = 0.0
    for is_drawing in range(2 if temperature else 1):  # a loop, so that `_rating` compiles once
        for option in listed:
            rating = _rating(view, outputs, option)
            if is_drawing:
                odds = _odds((most - rating) / temperature)
                total += odds
                if random_fraction(view) * total < odds:  # a reservoir of one
                    best = option
            elif rating > most:
                best, most = option, rating
    return choice_of(best)


def _keenness(view: View, option: int) -> float:
    return float(KEENNESS * view.params.haste) if move_card(option) == FOLLOWER else 0.0


def _rating(view: View, outputs: Array, option: int) -> float:
    if view.rules.cards.kinds and view._phase == TURN and move_card(option) != FOLLOWER:
        return _merit_in_an_expansion(view, outputs, choice_of(option))
    return merit(outputs, option) + _keenness(view, option)


def _merit_in_an_expansion(view: View, outputs: Array, move: int) -> float:
    """A new card that is worth having borrows the merit of the printed one that is most like it."""
    card, row = move_card(move), move_row(move)
    # Training never rated this choice: in the boxed game such a card is simply played.
    claims_last = view.follower_rows[view.seat] == NONE and nobody_waits(view)
    cannot_wait = claims_last and colour_of(card) != NONE
    if card < FIRST_NEW and not cannot_wait:
        return merit(outputs, move)
    gain = gain_in_row(view, card, row)
    if gain < 0:
        return _merit_of_harm(view, outputs, row, -gain)
    return SURE if cannot_wait else merit(outputs, most_like(view, card) * ROWS + row)


def _merit_of_harm(view: View, outputs: Array, row: int, harm: float) -> float:
    """It goes where a dragon should not, best face down, and not into the row that I want."""
    dragon, claim = _by_row(outputs, BONUS_JOKER), _by_row(outputs, FOLLOWER)
    mirrored = 2 * four.total(dragon) / ROWS - dragon[row]
    is_mine = view.follower_rows[view.seat] == NONE and row == four.best(claim)
    return mirrored + harm * (HIDING * plays_face_down(view) - SPARING * is_mine)


def _by_row(outputs: Array, card: int) -> four.Four:
    first = card * ROWS
    return four.of(
        merit(outputs, first),
        merit(outputs, first + 1),
        merit(outputs, first + 2),
        merit(outputs, first + 3),
    )


def _odds(gap: float) -> float:
    """exp(-gap), by multiplication alone: `math.exp` may round differently on another machine."""
    odds = max(1 - gap / 256, 0.0)
    for _ in range(8):
        odds *= odds
    return odds if odds >= LEAST_ODDS else 0.0
