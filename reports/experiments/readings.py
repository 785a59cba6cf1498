"""Other readings of what is not known about the game."""

from typing import NamedTuple

from simulator.engine.cards import MAX_POINTS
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
    """Another table that fits the evidence, scaled as the user has scaled the default."""
    scale = sum(rules[key]) / sum(BASIC[key])
    return [min(round(each * scale), MAX_POINTS) for each in key_of(key).other_tables[level]]
