"""The rules that a network is trained on: those around a centre, which its weights name."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from simulator.engine.cards import DEALER_NAMES
from simulator.engine.state import Array
from simulator.plugins.weights import Weights
from simulator.rules.rule_set import BASIC, OTHER_TABLES, Rules

SCALES = (0.5, 3)  # of the scoring tables
# For each number, or each entry of a list: its range, which stretches to take in the centre's own.
RANGES: dict[str, tuple[Any, Any]] = {
    "deck.persons": ([5, 3, 1], [10, 7, 5]),
    "deck.animals": (5, 12),
    "deck.cities": (3, 9),
    "deck.animal_jokers": (0, 8),
    "deck.city_jokers": (0, 8),
    "deck.bonus_jokers": (0, 4),
    "deal.opening": (0, 20),
    "deal.hands": ([4, 3, 3, 3], [7, 7, 6, 6]),
    "deal.rounds": (0, 12),
    "play.face_down": (0, 3),
    "scoring.bonus_joker": (0, 30),
    "scoring.lone_animal_joker": (0, 10),
    "scoring.stray_card": (0, 20),
    "scoring.person_multiplier": (0, 6),
    "scoring.person_cap": (0, 60),
    "scoring.catch_up": (0, 25),
}
CHOICES: dict[str, Sequence[Any]] = {
    "deal.dealer": DEALER_NAMES,
    "play.reveal_leftovers": (False, True),
    "play.clear_rows": (False, True),
    "play.open_chests": (False, True),
    "scoring.herds": ("grown", "all"),
}
MOST_HEAD_START = 30


def about_training(centre: Rules, sizes: Sequence[int]) -> dict[str, Any]:
    return {"rules": centre.changes, "players": list(sizes)}


def range_of(centre: Mapping[str, Any], key: str) -> tuple[Array, Array]:
    low, high = RANGES[key]
    return np.minimum(low, centre[key]), np.maximum(high, centre[key])


def shapes_of(centre: Mapping[str, Any], key: str, length: int = 0) -> Array:
    """The centre's scoring table, and the others that training blends with it, at one length."""
    tables = [centre[key], *OTHER_TABLES[key].values()]
    length = max(length, *map(len, tables))
    return np.array([_stretched(table, length) for table in tables])


def _stretched(table: list[int], length: int) -> list[int]:
    return table + table[-1:] * (length - len(table))


def outside(weights: Weights, rules: Rules, size: int) -> list[str]:
    """The keys whose values the network has not met, and the table size if it is new."""
    about = json.loads(weights.about)
    centre = {**BASIC.values, **about["rules"]}
    keys = [key for key, value in rules.values.items() if not _has_met(centre, key, value)]
    return keys + [f"{size} players"] * (size not in about["players"])


def _has_met(centre: Mapping[str, Any], key: str, value: Any) -> bool:
    if value == centre[key] or key in CHOICES:
        return True
    if key in RANGES:
        low, high = range_of(centre, key)
        return bool(np.all((low <= value) & (value <= high)))
    if key in OTHER_TABLES:
        shapes = shapes_of(centre, key, len(value))
        table = np.array(_stretched(value, shapes.shape[1]))
        low, high = SCALES[0] * shapes.min(axis=0), SCALES[1] * shapes.max(axis=0)
        rises = np.all(np.diff(table) >= 0) or np.any(np.diff(shapes[0]) < 0)
        return bool(rises and np.all((low - 1 < table) & (table < high + 1)))
    if key == "deal.head_starts":
        return all(points <= MOST_HEAD_START for seats in value for points in seats)
    return False
