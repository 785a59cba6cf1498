"""The tables at which a network trains: varied rules, and seats that play in restricted ways."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from simulator.engine.cards import MAX_DECK, MAX_POINTS
from simulator.plugins.strategy import Player
from simulator.rules.declaration import Factors
from simulator.rules.keys import EXPANSION_SECTIONS, HEAD_STARTS, TABLE_SIZES, by_section
from simulator.rules.rule_set import PRESETS, Rules
from strategies.network.scope import shapes_of, stretched_to

KEY_CHANGES = 0.08  # the probability for each key, in varied rules
CORNERS, CORNER_CHANGES = 0.2, 0.45  # the part of those where many keys go to an end of their range
TABLE_CHANGES = 0.6
STRAYS_COUNT = 0.22  # of all tables, where the centre has no stray rule
# By size, the share of tables without roles. At the others each seat has one half the time, which
# with two players teaches the network to count on mistakes that a strong rival does not make.
WITHOUT_ROLES = {2: 0.7, 3: 0.35, 4: 0.3, 5: 0.35}
PAST_SELVES = 0.3  # of the tables of two, where there are any. Self-play forgets how to beat them
ROLES: Sequence[tuple[float, dict[str, Sequence[float]]]] = (  # how often, and its values
    (0.35, {"cities": [0]}),
    (0.35, {"animals": [0]}),
    (0.07, {"persons": [0]}),
    (0.02, {"animals": [0], "cities": [0]}),
    (0.04, {name: [0.5, 1, 1, 1.5, 2] for name in ("persons", "animals", "cities")}),
    (0.03, {"recall": [0, 0, 0.5]}),
    (0.02, {"recall": [0], "animals": [0, 1], "cities": [0, 1]}),
    (0.06, {"claim_on": range(1, 8)}),
    (0.04, {"bluff": [0]}),
    (0.02, {"slips": [0.1, 0.2, 0.2, 0.5]}),
)


def drawn_rules(centre: Rules, varied: float, size: int, rng: Generator) -> Rules:
    """The centre, or with the probability `varied` other rules around it that make a game."""
    centre = centre.for_players(size)
    if not centre["scoring.stray_card"] and rng.random() < STRAYS_COUNT * min(2 * varied, 1):
        centre = centre.changed(PRESETS["full"])
    rules = centre.changed(_changes(centre, rng)) if rng.random() < varied else centre
    return rules if rules.rounds(size) and sum(rules.deck) <= MAX_DECK else centre


def _changes(centre: Rules, rng: Generator) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    is_corner = rng.random() < CORNERS
    often = CORNER_CHANGES if is_corner else KEY_CHANGES
    keys = [key for key in by_section(centre.values) if key.section not in EXPANSION_SECTIONS]
    spans = {key.name: key.trained for key in keys if key.trained}
    tables = {name: span for name, span in spans.items() if isinstance(span, Factors)}
    for key in (key for key in keys if key.name in spans.keys() - {HEAD_STARTS, *tables}):
        if rng.random() < often + KEY_CHANGES * key.trained_often:
            ends = stretched_to(spans[key.name], centre[key.name])
            anywhere = rng.integers(*ends, endpoint=True)
            changes[key.name] = ends[rng.integers(2)] if is_corner else anywhere
    for key in keys:
        if (choices := key.limits.choices) and rng.random() < often + KEY_CHANGES:
            changes[key.name] = choices[rng.integers(len(choices))]
    if rng.random() < KEY_CHANGES:
        ends = spans[HEAD_STARTS]
        changes[HEAD_STARTS] = [rng.integers(*ends, size, endpoint=True) for size in TABLE_SIZES]
    for name, factors in tables.items():
        if rng.random() < TABLE_CHANGES:
            own, *others = shapes_of(centre.values, name)
            blend = own + rng.choice([0, rng.random(), 1]) * (rng.choice(others) - own)
            scale = math.exp(rng.uniform(*np.log(factors)) * rng.choice([0, 1, 1, 1]))
            changes[name] = np.rint(blend * scale).clip(0, MAX_POINTS).astype(int)
    return changes


def drawn_lineup(
    player: Player, size: int, rng: Generator, past_selves: Sequence[Player] = ()
) -> list[Player]:
    def role() -> dict[str, float]:
        _, values = ROLES[rng.choice(len(ROLES), p=[often for often, _ in ROLES])]
        return {name: float(rng.choice(each)) for name, each in values.items()}

    if past_selves and size == 2 and rng.random() < PAST_SELVES:
        return [player, past_selves[int(rng.integers(len(past_selves)))]]
    no_roles = rng.random() < WITHOUT_ROLES[size]
    return [player if no_roles or rng.random() < 0.5 else player.but(**role()) for _ in range(size)]
