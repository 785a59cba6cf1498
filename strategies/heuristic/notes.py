"""What `balanced` caches at the start of a round, and where in `view.memory` it lies."""

from typing import TypeAlias

import numpy as np

from simulator.engine.cards import ALL_CARDS, MAX_NEW_KINDS
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CARDS,
    CITY,
    CITY_JOKER,
    COLOURS,
    View,
    card_of,
    four,
)
from strategies.common import cache

Four: TypeAlias = four.Four
MINE, THEIRS = 0, 1  # the two sides: me, and my average rival
FIRST, FURTHER = 0, 1  # whether a card is the first of its sort in a take
HIDDEN = CARDS  # stands for any card that lies face down

# Worths are filed by kind, so that the four colours lie side by side and load as one.
# All persons and new cards share place 0, which is never written.
_FILED = [card_of(colour, kind) for kind in (ANIMAL, CITY) for colour in range(COLOURS)]
_FILED += [ANIMAL_JOKER, CITY_JOKER, BONUS_JOKER, HIDDEN]
_PLACES = len(_FILED) + 1
_PLACE_OF = np.zeros(ALL_CARDS, np.uint8)
_PLACE_OF[_FILED] = range(1, _PLACES)
# The worths are of both sides, first and further.
_UNIT, _HIDDEN_PERSONS, _HIDDEN_VALUES, _WORTHS, _KINDS = cache.allocate(
    1, 1, 1, 4 * _PLACES, 2 * MAX_NEW_KINDS
)


def unit(view: View) -> float:
    """The worth of an average take: the yardstick for fear, doubt, haste and patience."""
    return float(view.memory[_UNIT])


def hidden_persons(view: View) -> tuple[float, float]:
    """How many persons a face-down card counts as, and their summed value."""
    return view.memory[_HIDDEN_PERSONS], view.memory[_HIDDEN_VALUES]


def worth(view: View, side: int, card: int, nth: int) -> float:
    """What a card is worth to a side in any row. 0 for a person, whose worth depends on the row."""
    return float(view.memory[_slot(side, card, nth)])


def worth_by_colour(view: View, side: int, kind: int, nth: int) -> Four:
    return cache.read_four(view, _slot(side, card_of(0, kind), nth))


def kind_worth(view: View, side: int, kind: int) -> float:
    """Of a new card: its points, sets and majority, and its animals after the first."""
    return float(view.memory[_KINDS + side * MAX_NEW_KINDS + kind])


def write_averages(view: View, unit: float, hidden_persons: float, hidden_values: float) -> None:
    view.memory[_UNIT] = unit
    view.memory[_HIDDEN_PERSONS], view.memory[_HIDDEN_VALUES] = hidden_persons, hidden_values


def write_worth(view: View, side: int, card: int, first: float, further: float) -> None:
    view.memory[_slot(side, card, FIRST)] = first
    view.memory[_slot(side, card, FURTHER)] = further


def add_worth(view: View, side: int, card: int, more: float) -> None:
    view.memory[_slot(side, card, FIRST)] += more
    view.memory[_slot(side, card, FURTHER)] += more


def write_kind_worth(view: View, side: int, kind: int, worth: float) -> None:
    view.memory[_KINDS + side * MAX_NEW_KINDS + kind] = worth


def _slot(side: int, card: int, nth: int) -> int:
    return int(_WORTHS + (2 * side + nth) * _PLACES + _PLACE_OF[card])
