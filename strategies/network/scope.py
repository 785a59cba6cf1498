"""Which rules a network was trained on: each key's range, around the centre in its weights."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from simulator.engine.state import Array
from simulator.plugins.strategy import Player
from simulator.rules.declaration import Factors, Span
from simulator.rules.keys import EXPANSION_SECTIONS, HEAD_STARTS, key_of
from simulator.rules.new_kinds import by_size
from simulator.rules.rule_set import BASIC, Rules


def about_training(centre: Rules, sizes: Sequence[int], expansions: bool) -> dict[str, Any]:
    """`expansions` says whether it has met generated ones, besides any in the centre."""
    return {"rules": centre.changes, "players": list(sizes), "expansions": expansions}


def stretched_to(span: Span, centre: Any) -> tuple[Array, Array]:
    """The ends of a key's training range, widened to take in the centre's own value."""
    return np.minimum(span.low, centre), np.maximum(span.high, centre)


def shapes_of(centre: Mapping[str, Any], key: str, length: int = 0) -> Array:
    """The centre's scoring table, and the others that training blends with it, at one length."""
    tables = [centre[key], *key_of(key).other_tables.values()]
    length = max(length, *map(len, tables))
    return np.array([by_size(table, length)[1:] for table in tables])


def untrained(player: Player, rules: Rules, size: int) -> list[str]:
    """The keys whose values the player's network, if any, was not trained on; and such a size."""
    if not player.weights:
        return []
    about, values = _about(player.weights.about, size), rules.for_players(size).values
    keys = [key for key, value in values.items() if not _was_trained(about, key, value)]
    return keys if size in about["players"] else [*keys, f"{size} players"]


@cache
def _about(text: str, size: int) -> dict[str, Any]:
    about = dict(json.loads(text))
    return about | {"centre": BASIC.changed(about["rules"]).for_players(size).values}


def _was_trained(about: Mapping[str, Any], key: str, value: Any) -> bool:
    centre = about["centre"]
    if value == centre.get(key) or key_of(key).limits.choices:
        return True
    if not (span := key_of(key).trained):
        return False
    if key_of(key).section in EXPANSION_SECTIONS:
        is_within = all(span.low <= each <= span.high for each in np.ravel(value))
        return is_within and bool(about.get("expansions"))
    if key == HEAD_STARTS:
        return all(points <= span.high for seats in value for points in seats)
    if isinstance(span, Factors):
        shapes = shapes_of(centre, key, len(value))
        table = np.array(by_size(value, shapes.shape[1])[1:])
        low, high = span.low * shapes.min(axis=0), span.high * shapes.max(axis=0)
        rises = np.all(np.diff(table) >= 0) or np.any(np.diff(shapes[0]) < 0)
        return bool(rises and np.all((low - 1 < table) & (table < high + 1)))
    low, high = stretched_to(span, centre[key])
    return bool(np.all((low <= value) & (value <= high)))
