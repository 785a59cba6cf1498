"""Rules as records and weights store them: as differences from a base that never changes."""

from collections.abc import Mapping
from typing import Any

from simulator.rules.keys import key_of
from simulator.rules.rule_set import Rules

# Not the keys' defaults, which a look into the box may correct. A new key gets the value that
# plays the game as it was before.
BASE: Mapping[str, Any] = {
    "deck.persons": [8, 5, 3],
    "deck.animals": 9,
    "deck.cities": 5,
    "deck.animal_jokers": 4,
    "deck.city_jokers": 4,
    "deck.bonus_jokers": 2,
    "deal.opening": 10,
    "deal.hands": [6, 5, 5, 4],
    "deal.rounds": 0,
    "deal.dealer": "last follower",
    "deal.head_starts": [[], [], [], []],
    "play.face_down": 1,
    "play.reveal_leftovers": False,
    "play.clear_rows": False,
    "play.open_chests": False,
    "scoring.animals": [3, 5, 7, 10, 14, 19, 25, 32, 40],
    "scoring.cities": [2, 6, 15, 30],
    "scoring.herds": "grown",
    "scoring.bonus_joker": 10,
    "scoring.lone_animal_joker": 3,
    "scoring.stray_card": 0,
    "scoring.person_multiplier": 0,
    "scoring.person_cap": 0,
    "scoring.catch_up": 0,
    "scoring.house_rules": [],
    "end.largest_herd": [],
    "end.most_animals": [],
    "end.most_cities": [],
}


def to_stored(rules: Rules) -> dict[str, Any]:
    """Of rules that are read for one table size, only that size's."""
    return {key: value for key, value in rules.values.items() if value != BASE.get(key)}


def from_stored(stored: Mapping[str, Any]) -> dict[str, Any]:
    """As changes to today's preset `basic`."""
    return {key: value for key, value in BASE.items() if value != key_of(key).default} | {**stored}
