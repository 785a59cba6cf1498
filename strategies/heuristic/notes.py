"""The notes that `balanced` makes at the start of a round, and where in `view.memory` they lie.

The slots below 32 are left to plug-ins that build on `balanced`.
"""

from typing import TypeAlias

import numpy as np

from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CARDS,
    CITY,
    CITY_JOKER,
    COLOURS,
    ROWS,
    View,
    card_of,
    four,
)

Four: TypeAlias = four.Four
MINE, THEIRS = 0, 1  # the two sides: me, and my average rival
FIRST, FURTHER = 0, 1  # whether a card is the first of its sort in a take
HIDDEN = CARDS  # stands for any card that lies face down

_ROUND, _UNIT, _HIDDEN_PERSONS, _HIDDEN_VALUES, _WORTHS = range(32, 37)
# Worths are filed by kind, so that the four colours lie side by side and load as one.
# All persons share place 0, which is never written.
_FILED = [card_of(colour, kind) for kind in (ANIMAL, CITY) for colour in range(COLOURS)]
_FILED += [ANIMAL_JOKER, CITY_JOKER, BONUS_JOKER, HIDDEN]
_PLACES = len(_FILED) + 1
_PLACE_OF = np.zeros(HIDDEN + 1, np.uint8)
_PLACE_OF[_FILED] = range(1, _PLACES)
_BONUSES = _WORTHS + 4 * _PLACES  # after the worths of both sides, first and further


def are_fresh(view: View) -> bool:
    return bool(view.memory[_ROUND] == view.round + 1)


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
    return _four_from(view, _slot(side, card_of(0, kind), nth))


def bonuses(view: View, line: int) -> Four:
    """A line of answers from plug-ins' rules, by row. These alone are noted on every turn."""
    return _four_from(view, _BONUSES + line * ROWS)


def write_averages(view: View, unit: float, hidden_persons: float, hidden_values: float) -> None:
    """The last notes of a round."""
    view.memory[_ROUND], view.memory[_UNIT] = view.round + 1, unit
    view.memory[_HIDDEN_PERSONS], view.memory[_HIDDEN_VALUES] = hidden_persons, hidden_values


def write_worth(view: View, side: int, card: int, first: float, further: float) -> None:
    view.memory[_slot(side, card, FIRST)] = first
    view.memory[_slot(side, card, FURTHER)] = further


def write_bonus(view: View, line: int, row: int, points: int) -> None:
    view.memory[_BONUSES + line * ROWS + row] = points


def _four_from(view: View, slot: int) -> Four:
    memory = view.memory
    return four.of(memory[slot], memory[slot + 1], memory[slot + 2], memory[slot + 3])


def _slot(side: int, card: int, nth: int) -> int:
    return int(_WORTHS + (2 * side + nth) * _PLACES + _PLACE_OF[card])
