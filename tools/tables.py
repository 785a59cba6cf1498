"""The rules at the tables of the shipped networks' training: with made-up cards and plug-ins.

Cards are drawn within the `trained` ranges of their keys. Other seeds give ones to test on.
"""

from typing import Any

import numpy as np
from numpy.random import Generator

from cardcassonne import ANIMAL, ANIMAL_JOKER, COLOURS, Parameter, card_of, end_rule, house_rule
from simulator.engine.cards import KINDS, PER_WORDS
from simulator.rules.keys import CARD_KEYS, KEYS, PLUGIN_RULES
from simulator.rules.rule_set import BASIC, Rules
from strategies.training.mix import drawn_rules

VARIED = 0.3  # of the tables change the boxed game's keys
EXPANSIONS, HOUSE_RULES, END_RULES = 0.16, 0.06, 0.05  # of the tables have one
KIND_COUNTS = (1, 1, 2, 2, 3, 3, 4, 6)
EFFECTS = {
    "points": 0.4,
    "per": 0.18,
    "person": 0.1,
    "animals": 0.08,
    "sets": 0.12,
    "majority": 0.12,
}
LOSSES = {"points": 0.55, "per": 0.3}  # how often an effect costs points. For others, 0.15
# The most that an end rule pays or costs: for each city, each animal, each set of four animals,
# each city of the commonest colour, a herd of five, and the fullest chest.
GOAL_POINTS = (16, 14, 30, 15, 50, 50)


@house_rule(
    kind=Parameter(0, 0, KINDS + 2, "1 to 3, an animal, a city, or a joker", whole=True),
    points=Parameter(0, -40, 40, whole=True),
    each=Parameter(0, -20, 20, "points for every card after the first few", whole=True),
    few=Parameter(0, 0, 9, whole=True),
)
def bounty(view: Any, take: Any) -> int:
    """Points for each card of one kind, and for a long take."""
    kind, count = int(view.params.kind), 0
    if kind < KINDS:
        for colour in range(COLOURS):
            count += take[card_of(colour, kind)]
    else:
        count = take[ANIMAL_JOKER + kind - KINDS]
    return int(count * view.params.points + max(0, take.sum() - view.params.few) * view.params.each)


@end_rule(
    goal=Parameter(0, 0, len(GOAL_POINTS) - 1, whole=True),
    points=Parameter(0, -60, 60, whole=True),
)
def prize(view: Any) -> int:
    """Points for one of the goals that GOAL_POINTS lists."""
    herds, cities = view.herds[view.seat], view.chest_sizes[view.seat]
    reached = (
        cities,
        herds.sum(),
        herds.min(),
        view.chests[view.seat, :COLOURS].max(),
        int(herds.max() >= 5),
        int(cities == view.chest_sizes.max()),
    )
    return int(reached[int(view.params.goal)] * view.params.points)


def table_rules(size: int, rng: Generator) -> Rules:
    rules, chance = drawn_rules(BASIC, VARIED, size, rng), rng.random()
    if chance < EXPANSIONS:
        return rules.changed(expansion(rng))
    if chance < EXPANSIONS + HOUSE_RULES:
        return rules.changed({PLUGIN_RULES: bounty}).changed({PLUGIN_RULES: _bounty(rng)})
    if chance < EXPANSIONS + HOUSE_RULES + END_RULES:
        return rules.changed({PLUGIN_RULES: prize}).changed({PLUGIN_RULES: _prize(rng)})
    return rules


def _bounty(rng: Generator) -> str:
    if rng.random() < 0.3:
        return f"bounty:each={rng.integers(-12, 7)},few={rng.integers(8)}"
    kind = rng.choice([*range(KINDS + 3), KINDS + 2, KINDS + 2])
    most = 8 if kind < ANIMAL else 14 if kind < KINDS else 20
    return f"bounty:kind={kind},points={rng.integers(-2 * most, most)}"


def _prize(rng: Generator) -> str:
    most = GOAL_POINTS[goal := rng.integers(len(GOAL_POINTS))]
    return f"prize:goal={goal},points={rng.integers(-most, most)}"


def expansion(rng: Generator) -> dict[str, Any]:
    """As changes of rules: a few new kinds with one or two effects each, and perhaps `[end]`."""
    names = [f"kind_{number}" for number in range(rng.choice(KIND_COUNTS))]
    changes = {
        f"cards.{name}.{key}": value for name in names for key, value in _kind(names, rng).items()
    }
    for name, key in KEYS.items():
        if key.section == "end" and rng.random() < 0.12:
            changes[name] = _places(_amount(key.trained, 0.15, rng), rng)
    return changes


def _kind(names: list[str], rng: Generator) -> dict[str, Any]:
    effects = rng.choice(list(EFFECTS), 1 + (rng.random() < 0.35), False, list(EFFECTS.values()))
    count = "per_colour" if "animals" in effects or rng.random() < 0.55 else "colourless"
    kind: dict[str, Any] = {count: _amount(CARD_KEYS[count].trained, 0, rng)}
    for effect in effects.tolist():
        amount = _amount(CARD_KEYS[effect].trained, LOSSES.get(effect, 0.15), rng)
        if effect == "per":
            kind[f"per.{rng.choice([*PER_WORDS, *PER_WORDS, *names])}"] = amount
        elif effect == "sets":
            rising = np.linspace(0, 1, rng.integers(3, 8))[1:] ** rng.uniform(1, 2.2)
            kind[effect] = np.rint(amount * rising).astype(int)
        else:
            kind[effect] = _places(amount, rng) if effect == "majority" else amount
    return kind


def _amount(span: Any, losses: float, rng: Generator) -> int:
    """Towards one end of the range: a sixth of the way or more, and mostly not far."""
    end = span.low if span.low and rng.random() < losses else span.high
    return int(np.sign(end) * np.ceil(abs(end) / 6 ** rng.random()))


def _places(first: int, rng: Generator) -> list[int]:
    return [round(first * 0.4**place) for place in range(rng.integers(1, 4))]
