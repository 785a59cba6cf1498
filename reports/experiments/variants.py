"""Other readings of what is not known about the game."""

from typing import NamedTuple

import numpy as np

from simulator.engine.cards import MAX_POINTS, MAX_TABLE
from simulator.rules.keys import key_of
from simulator.rules.rule_set import BASIC, PRESETS, Rules


class Variant(NamedTuple):
    name: str
    rules: Rules
    recall: float | None = None


class Reading(NamedTuple):
    """Of a rule that the sources leave open."""

    name: str
    value: object
    assumed: str  # what the default says instead


READINGS = {
    "scoring.stray_card": Reading(
        "the stray-card rule",
        PRESETS["full"]["scoring.stray_card"],
        "a card claimed from another colour's row cannot be cashed for points "
        "(the stray-card rule says that it can)",
    ),
    "scoring.herds": Reading(
        "all herds scoring", "all", "a herd scores only in a round in which it grows"
    ),
}


def variants(rules: Rules) -> list[Variant]:
    """None of them varies what the user has set or confirmed."""
    readings = [
        Variant(each.name, rules.changed({key: each.value}))
        for key, each in READINGS.items()
        if key not in rules.own
    ]
    return [*other_tables(rules), *readings, Variant("no memory of the chests", rules, recall=0)]


def other_tables(rules: Rules) -> list[Variant]:
    """A low table for one path against a high one for the other, as far as they are assumed."""
    found = []
    for levels in (("low", "high"), ("high", "low")):
        assumed = [
            key
            for key in zip(levels, ("animals", "cities"), strict=True)
            if f"scoring.{key[1]}" in rules.assumed
        ]
        if assumed:
            keys = {f"scoring.{path}": level for level, path in assumed}
            changed = rules.changed({key: other_table(rules, keys[key], key) for key in keys})
            found.append(Variant(" and ".join(map(" ".join, assumed)), changed))
    return found


def other_table(rules: Rules, level: str, key: str) -> list[int]:
    """Another table that fits the evidence, with each entry scaled as the default's has been."""
    tables = (rules[key], BASIC[key], key_of(key).other_tables[level])
    ours, usual, other = (np.pad(each, (0, MAX_TABLE), "edge")[:MAX_TABLE] for each in tables)
    scaled = np.maximum.accumulate(np.round(other * ours / usual).clip(0, MAX_POINTS))
    return [int(each) for each in scaled[: max(map(len, tables))]]
