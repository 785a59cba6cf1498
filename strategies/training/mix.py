"""The tables at which a network trains: varied rules, and seats that play in restricted ways."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from simulator.engine.cards import MAX_DECK, MAX_POINTS
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import OTHER_TABLES, PRESETS, TABLE_SIZES, Rules
from strategies.network.scope import CHOICES, MOST_HEAD_START, RANGES, SCALES, range_of, shapes_of

Chance = np.random.Generator
KEY_CHANGES = 0.08  # the chance for each key, in varied rules
TABLE_CHANGES = 0.6
STRAYS_COUNT = 0.22  # of all tables, where the centre has no stray rule
PLAIN_TABLES = 0.5  # at the others, each seat has an even chance of a role
ROLES: Sequence[tuple[float, dict[str, Sequence[float]]]] = (  # how often, and its values
    (0.25, {"cities": [0]}),
    (0.25, {"animals": [0]}),
    (0.10, {"persons": [0]}),
    (0.03, {"animals": [0], "cities": [0]}),
    (0.06, {name: [0.5, 1, 1, 1.5, 2] for name in ("persons", "animals", "cities")}),
    (0.05, {"recall": [0, 0, 0.5]}),
    (0.04, {"recall": [0], "animals": [0, 1], "cities": [0, 1]}),
    (0.10, {"claim_on": range(1, 8)}),
    (0.07, {"bluff": [0]}),
    (0.05, {"slips": [0.1, 0.2, 0.2, 0.5]}),
)


def drawn_rules(centre: Rules, size: int, varied: float, chance: Chance) -> Rules:
    """The centre, or with the chance `varied` other rules around it that make a game."""
    if not centre["scoring.stray_card"] and chance.random() < STRAYS_COUNT * min(2 * varied, 1):
        centre = centre.changed(PRESETS["full"])
    rules = centre.changed(_changes(centre, chance)) if chance.random() < varied else centre
    return rules if rules.rounds(size) and sum(rules.deck) <= MAX_DECK else centre


def _changes(centre: Rules, chance: Chance) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for key in (*RANGES, *CHOICES, "deal.head_starts"):
        if chance.random() < KEY_CHANGES * (2 if key in CHOICES or "face" in key else 1):
            changes[key] = _value(centre, key, chance)
    for key in OTHER_TABLES:
        if chance.random() < TABLE_CHANGES:
            own, *others = shapes_of(centre.values, key)
            blend = own + chance.choice([0, chance.random(), 1]) * (chance.choice(others) - own)
            scale = math.exp(chance.uniform(*np.log(SCALES)) * chance.choice([0, 1, 1, 1]))
            changes[key] = np.rint(blend * scale).clip(0, MAX_POINTS).astype(int).tolist()
    return changes


def _value(centre: Rules, key: str, chance: Chance) -> Any:
    if key in CHOICES:
        return CHOICES[key][int(chance.integers(len(CHOICES[key])))]
    if key in RANGES:
        return np.array(chance.integers(*range_of(centre.values, key), endpoint=True)).tolist()
    return [chance.integers(MOST_HEAD_START + 1, size=size).tolist() for size in TABLE_SIZES]


def drawn_lineup(player: Player, size: int, chance: Chance) -> list[Player]:
    def role() -> dict[str, float]:
        _, values = ROLES[chance.choice(len(ROLES), p=[often for often, _ in ROLES])]
        return {name: float(chance.choice(each)) for name, each in values.items()}

    plain = chance.random() < PLAIN_TABLES
    return [player if plain or chance.random() < 0.5 else player.but(**role()) for _ in range(size)]
