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


def variants(rules: Rules) -> list[Variant]:
    """None of them varies what the user has set or confirmed."""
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
    readings = {
        "the stray-card rule": PRESETS["full"],
        "all herds scoring": {"scoring.herds": "all"},
    }
    for name, change in readings.items():
        if not rules.own & set(change):
            found.append(Variant(name, rules.changed(change)))
    return [*found, Variant("no memory of the chests", rules, recall=0)]


def other_table(rules: Rules, level: str, key: str) -> list[int]:
    """Another table that fits the evidence, with each entry scaled as the default's has been."""
    tables = (rules[key], BASIC[key], key_of(key).other_tables[level])
    ours, usual, other = (np.pad(each, (0, MAX_TABLE), "edge")[:MAX_TABLE] for each in tables)
    scaled = np.maximum.accumulate(np.round(other * ours / usual).clip(0, MAX_POINTS))
    return [int(each) for each in scaled[: max(map(len, tables))]]
