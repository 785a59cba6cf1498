"""Other guesses at what is not known about the game."""

from typing import NamedTuple

import numpy as np

from simulator.engine.cards import MAX_POINTS, MAX_TABLE
from simulator.rules.keys import key_of
from simulator.rules.rule_set import BASIC, PRESETS, Rules


class Variant(NamedTuple):
    name: str  # in the JSON
    rules: Rules
    recall: float | None = None


class OpenRule(NamedTuple):
    """One that the sources leave open."""

    name: str
    other_value: object
    assumed: str  # what the default says instead


OPEN_RULES = {
    "scoring.stray_card": OpenRule(
        "the stray-card rule",
        PRESETS["full"]["scoring.stray_card"],
        "A card claimed from another colour's row cannot be cashed for points.",
    ),
    "scoring.herds": OpenRule(
        "all herds scoring", "all", "A herd scores only in a round in which it grows."
    ),
}
WORDS = {  # by a part of a variant's name
    **dict.fromkeys(["low animals", "high cities"], "Scoring that favours cities"),
    **dict.fromkeys(["high animals", "low cities"], "Scoring that favours animals"),
    "stray": "Cards in the wrong row earn points",
    "all herds": "Every herd scores every round",
    "no memory": "All forget what is in the chests",
}


def condition_in_words(name: str) -> str:
    """How a page names a variant, or a level of play."""
    return next((words for part, words in WORDS.items() if part in name), name.capitalize())


def variants(rules: Rules) -> list[Variant]:
    """None of them varies what the user has set or confirmed."""
    others = [
        Variant(each.name, rules.changed({key: each.other_value}))
        for key, each in OPEN_RULES.items()
        if key not in rules.own
    ]
    forgetting = Variant("no memory of the chests", rules, recall=0)
    return [*other_tables(rules), *others, forgetting]


def other_tables(rules: Rules) -> list[Variant]:
    """A low table for one path against a high one for the other, as far as they are assumed."""
    found = []
    for levels in ({"animals": "low", "cities": "high"}, {"animals": "high", "cities": "low"}):
        assumed = {path: it for path, it in levels.items() if f"scoring.{path}" in rules.assumed}
        if assumed:
            name = " and ".join(f"{level} {path}" for path, level in assumed.items())
            keys = {f"scoring.{path}": level for path, level in assumed.items()}
            changed = rules.changed({key: other_table(rules, keys[key], key) for key in keys})
            found.append(Variant(name, changed))
    return found


def other_table(rules: Rules, level: str, key: str) -> list[int]:
    """Another table that fits the evidence, with each entry scaled as the default's has been."""
    tables = (rules[key], BASIC[key], key_of(key).other_tables[level])
    ours, usual, other = (np.pad(each, (0, MAX_TABLE), "edge")[:MAX_TABLE] for each in tables)
    scaled = np.maximum.accumulate(np.round(other * ours / usual).clip(0, MAX_POINTS))
    return [int(each) for each in scaled[: max(map(len, tables))]]
