"""Everything that a strategy may use. `cardcassonne` offers the same names to plug-ins."""

from simulator.engine.cards import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CARD_NAMES,
    CARDS,
    CITY,
    CITY_JOKER,
    COLOURS,
    FOLLOWER,
    NONE,
    ROWS,
)
from simulator.engine.view import View
from simulator.native import four
from simulator.plugins.parameters import Parameter
from simulator.plugins.strategy import strategy
from simulator.toolkit.helpers import (
    card_effect,
    card_of,
    chest_gain,
    colour_of,
    end_gain,
    herd_points,
    house_bonus,
    kind_named,
    kind_of,
    laid_card,
    laid_count,
    legal_move,
    legal_move_count,
    legal_moves,
    move_card,
    move_of,
    move_row,
    new_cards,
    next_card,
    person_value,
    plays_face_down,
    random_below,
    random_fraction,
    take_points,
    unseen,
)
from simulator.toolkit.rollout import play_out

__all__ = [
    "ANIMAL", "ANIMAL_JOKER", "BONUS_JOKER", "CARDS", "CARD_NAMES", "CITY", "CITY_JOKER", "COLOURS",
    "FOLLOWER", "NONE", "ROWS", "Parameter", "View", "card_effect", "card_of", "chest_gain",
    "colour_of", "end_gain", "four", "herd_points", "house_bonus", "kind_named", "kind_of",
    "laid_card", "laid_count", "legal_move", "legal_move_count", "legal_moves", "move_card",
    "move_of", "move_row", "new_cards", "next_card", "person_value", "play_out", "plays_face_down",
    "random_below", "random_fraction", "strategy", "take_points", "unseen",
]  # fmt: skip
