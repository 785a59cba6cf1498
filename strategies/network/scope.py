"""Which rules a network was trained on: each key's range, around the centre in its weights."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from simulator.engine.state import Array
from simulator.plugins.weights import Weights
from simulator.rules.declaration import Factors, Span
from simulator.rules.keys import HEAD_STARTS, key_of
from simulator.rules.rule_set import BASIC, Rules


def about_training(centre: Rules, sizes: Sequence[int]) -> dict[str, Any]:
    return {"rules": centre.changes, "players": list(sizes)}


def stretched_to(span: Span, centre: Any) -> tuple[Array, Array]:
    """The ends of a key's training range, widened to take in the centre's own value."""
    return np.minimum(span.low, centre), np.maximum(span.high, centre)


def shapes_of(centre: Mapping[str, Any], key: str, length: int = 0) -> Array:
    """The centre's scoring table, and the others that training blends with it, at one length."""
    tables = [centre[key], *key_of(key).other_tables.values()]
    length = max(length, *map(len, tables))
    return np.array([_padded(table, length) for table in tables])


def _padded(table: list[int], length: int) -> list[int]:
    return table + table[-1:] * (length - len(table))


def outside(weights: Weights, rules: Rules, size: int) -> list[str]:
    """The keys whose values the network was not trained on, and the table size if it is new."""
    about = json.loads(weights.about)
    centre = {**BASIC.values, **about["rules"]}
    keys = [key for key, value in rules.values.items() if not _was_trained(centre, key, value)]
    return keys + [f"{size} players"] * (size not in about["players"])


def _was_trained(centre: Mapping[str, Any], key: str, value: Any) -> bool:
    if value == centre.get(key) or key_of(key).limits.choices:
        return True
    if not (span := key_of(key).trained):
        return False
    if key == HEAD_STARTS:
        return all(points <= span.high for seats in value for points in seats)
    if isinstance(span, Factors):
        shapes = shapes_of(centre, key, len(value))
        table = np.array(_padded(value, shapes.shape[1]))
        low, high = span.low * shapes.min(axis=0), span.high * shapes.max(axis=0)
        rises = np.all(np.diff(table) >= 0) or np.any(np.diff(shapes[0]) < 0)
        return bool(rises and np.all((low - 1 < table) & (table < high + 1)))
    low, high = stretched_to(span, centre[key])
    return bool(np.all((low <= value) & (value <= high)))
