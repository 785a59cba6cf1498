"""The search dimensions: for each rule that `balance` may change, the values to try."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, product
from typing import Any

import numpy as np

from reports.balancing.parsing import parse_range
from simulator.engine.cards import MAX_DECK
from simulator.engine.state import Array
from simulator.errors import InputError, unknown
from simulator.plugins.house_rule import in_force
from simulator.rules.declaration import COUNT, Factors, Offsets
from simulator.rules.keys import HANDS, PLUGIN_RULES, find_key, key_for, key_of, split_players
from simulator.rules.loading import factor_in
from simulator.rules.new_kinds import check_kinds
from simulator.rules.rule_set import Rules

FACTOR_STEP = 0.0125  # between the factors on a table, as a log
TILTS = (0.15, -0.15, 0.4, -0.4)  # the log of what a table's last entry gains on its first
# The size of a change, where doubling a table has 0.7:
ANY_CHANGE, OTHER_CHOICE, TILT, ODD_ENTRY = 0.1, 0.4, 0.4, 0.15


@dataclass(frozen=True, eq=False)
class Dimension:
    """The values to try for one rule, at table sizes that have the same value today."""

    key: str
    values: Sequence[Any]
    baseline: int  # where today's value is
    places: Array  # by value: how far it lies from today's, in each of its numbers
    line: Mapping[int, float]  # the values that lie in order, with their numbers or factors
    penalties: Array | float = 0  # added to the size of a change, for a table that prints badly
    put: Callable[[Any, Any], Any] = lambda whole, value: value  # where it is part of a key
    name: str = ""  # as the user knows it
    sizes: Sequence[int] = ()
    may_split: bool = True  # whether its sizes may get values of their own

    @cached_property
    def changes(self) -> Array:
        """The size of the change to each value."""
        distances = np.linalg.norm(self.places, axis=1)
        return np.asarray(distances + (distances > 0) * (ANY_CHANGE + self.penalties))

    def rays(self) -> list[list[int]]:
        """From each end of the line towards today's value. Off a line, each value stands alone."""
        if not self.line:
            return [[each] for each in range(len(self.values)) if each != self.baseline]
        line = list(self.line)
        middle = line.index(self.baseline)
        return [ray for ray in (line[:middle], line[:middle:-1]) if ray]


def printable(number: float) -> int:
    """The nearest number that a publisher would print: large ones are round."""
    if number < 0:
        return -printable(-number)
    if number <= 30:
        return round(number)
    steps = (2, 5) if number <= 50 else (5,) if number <= 150 else (10,) if number <= 500 else (50,)
    return min((round(number / step) * step for step in steps), key=lambda n: abs(n - number))


def sizes_alike(rules: Rules, key: str, sizes: Sequence[int]) -> list[list[int]]:
    """The table sizes, in groups that have the same value. Hand sizes are always apart."""
    groups: dict[str, list[int]] = {}
    for size in sizes:
        groups.setdefault(repr(size if key == HANDS else rules.for_players(size)[key]), []).append(
            size
        )
    return list(groups.values())


def sizes_named(name: str, sizes: Sequence[int]) -> Sequence[int]:
    """Those that a key is for: all, unless it begins with `players.N.`"""
    size, _ = split_players(name)
    if size and size not in sizes:
        raise InputError(f"{name} is for a table size that is not played. Add --players {size}.")
    return [size] if size else sizes


def parse_dimensions(text: str, rules: Rules, sizes: Sequence[int]) -> list[Dimension]:
    """From `KEY`, `KEY=LO..HI`, or `RULE:PARAMETER=LO..HI` for a plug-in's rule in force."""
    typed, _, ends = (part.strip() for part in text.lower().partition("="))
    _, name = split_players(typed)
    key = name if find_key(name) else PLUGIN_RULES
    return [
        replace(each, name=typed.removesuffix(name) + (each.name or name), sizes=group)
        for group in sizes_alike(rules, key, sizes_named(typed, sizes))
        for each in _dimensions(name, ends, rules.for_players(group[0]), group[0])
    ]


def _dimensions(name: str, ends: str, rules: Rules, size: int) -> list[Dimension]:
    if not (key := find_key(name)) or name == PLUGIN_RULES:
        return _parameters(name, ends, rules)
    today: Any = rules.hand(size) if name == HANDS else rules[name]
    if key.section == "cards":  # refuses a card that is not there, and a key that it cannot have
        changed = rules.changed({name: key.example})
        check_kinds(changed.kinds, ())
    if today is None:
        raise InputError(f"These rules have no {key.table}. Add it to them first.")
    if isinstance(key.searched, Factors):
        return [_table(name, today, ends)]
    if options := key.limits.choices:
        if ends:
            raise InputError(f"{name} is no number, so it takes no range. Write --vary {name}.")
        return [choices(name, today, options)]
    most = MAX_DECK // 2 if key.limits is COUNT else key.limits.most
    usual = key.searched.low, max(key.searched.high, min(2 * today, most))
    if isinstance(key.searched, Offsets):
        least = 1 if name == HANDS else -most
        usual = max(today + key.searched.low, least), min(today + key.searched.high, most)
    dimension = numbers(name, today, between(*_bounds(name, ends, usual)), usual)
    for end in (min(dimension.values), max(dimension.values)):
        rules.changed({key_for(size, name) if name == HANDS else name: end})  # which checks it
    return [_with_room(dimension, name, ends)]


def choices(key: str, today: Any, options: Sequence[Any]) -> Dimension:
    """Values that have no order. Today's value is always among a dimension's values."""
    values = [today, *(each for each in options if each != today)]
    return Dimension(key, values, 0, OTHER_CHOICE * np.eye(len(values))[:, 1:], {})


def numbers(
    key: str, today: float, options: Iterable[float], usual: tuple[float, float] = (0, 1)
) -> Dimension:
    """`usual` is the range that counts as a large change."""
    values = {today, *options}
    unlimited = 1.2 * max(*values, usual[1]) if key_of(key).no_limit_at_0 else 0
    line = sorted(values, key=lambda value: value or unlimited)
    places = np.array([[(value or unlimited) - (today or unlimited)] for value in line])
    width = max(usual[1] - usual[0], np.abs(places).max() / 2)
    positions = {index: value or unlimited for index, value in enumerate(line)}
    return Dimension(key, line, line.index(today), places / width, positions)


def tables(
    key: str, today: list[int], factors: Sequence[float], tilts: Sequence[float] = ()
) -> Dimension:
    """A table times these factors and those between.

    With `tilts` it is also made flatter and steeper, and its entries must keep their order.
    """
    least = max(min(factors), FACTOR_STEP)
    steps = np.exp(np.arange(math.log(least), math.log(max(least, *factors)), FACTOR_STEP))
    shapes = list(product((0, *tilts), [*factors, *steps.round(3).tolist()]))
    slopes = np.linspace(-0.5, 0.5, len(today))
    exact = np.array([factor * np.exp(tilt * slopes) for tilt, factor in shapes]) * today
    rounded = np.floor(exact.round(9) + 0.5).astype(int)  # half up, as in --set
    is_allowed = np.abs(rounded).max(axis=1, initial=0) <= key_of(key).limits.most
    if tilts:
        sums = np.abs(rounded).sum(axis=1)
        is_allowed &= (sums[: len(factors)].min() <= sums) & (sums <= sums[: len(factors)].max())
        is_allowed &= (np.sign(np.diff(rounded)) == np.sign(np.diff(today))).all(axis=1)
    found: dict[tuple[int, ...], tuple[float, float]] = {tuple(today): (0, 1)}
    for table, shape in compress(zip(rounded.tolist(), shapes, strict=True), is_allowed):
        found.setdefault(tuple(table), shape)
    values = sorted(found, key=found.__getitem__)
    line = {index: found[each][1] for index, each in enumerate(values) if not found[each][0]}
    places = np.log((np.abs(values) + 1) / (np.abs(today) + 1)) / math.sqrt(len(today) or 1)
    odd = [sum(printable(entry) != entry for entry in each) for each in values]
    penalties = ODD_ENTRY * np.array(odd) + TILT * np.abs([found[each][0] for each in values])
    return Dimension(key, [*map(list, values)], values.index(tuple(today)), places, line, penalties)


def _bounds(name: str, ends: str, usual: tuple[float, float]) -> tuple[float, float]:
    if not ends:
        return usual
    low, high = parse_range(ends, name, f"--vary {name}={usual[0]:g}..{usual[1]:g}")
    first = low if math.isfinite(low) else min(usual[0], high)
    return first, high if math.isfinite(high) else max(usual[1], low)


def between(low: float, high: float, whole: bool = True) -> list[float]:
    found: list[float]
    if whole:
        first, last = math.ceil(low), math.floor(high)
        steps = np.linspace(first, last, min(max(last - first + 1, 0), 500)).round()
        found = [first, last, *map(printable, steps.tolist())]
    else:
        found = [low, high, *(float(f"{each:.2g}") for each in np.linspace(low, high, 21))]
    return [each for each in found if low <= each <= high]


def _with_room(dimension: Dimension, name: str, ends: str) -> Dimension:
    if len(dimension.values) < 2:
        raise InputError(f"{name} has no value to try in {ends or 'its range'}. Widen the range.")
    return dimension


def _parameters(name: str, ends: str, rules: Rules) -> list[Dimension]:
    found = {
        f"{rule.name}:{key}".lower(): (place, key, parameter, params[key])
        for place, (rule, params) in enumerate(in_force(rules))
        for key, parameter in rule.parameters.items()
    }
    names = [each for each in found if name in (each, each.partition(":")[0], PLUGIN_RULES)]
    if not names and (name == PLUGIN_RULES or (":" in name and not found)):
        raise InputError(
            f"--vary {name} needs a rule with parameters in force. Load it with --plugin, and name "
            f"it in {PLUGIN_RULES}."
        )
    if not names:
        raise unknown("rule", name, [*rules.values, *found])
    dimensions = []
    for each in names:
        place, key, parameter, today = found[each]
        usual = parameter.low, parameter.high
        bounds = _bounds(each, ends, usual)
        for end in bounds:
            parameter.checked(each, end)
        dimension = numbers(PLUGIN_RULES, today, between(*bounds, parameter.whole), usual)
        dimension = replace(dimension, name=each, put=_with_parameter(place, key))
        dimensions.append(_with_room(dimension, each, ends))
    return dimensions


def _with_parameter(place: int, key: str) -> Callable[[list[str], float], list[str]]:
    def put(entries: list[str], value: float) -> list[str]:
        rule, _, typed = entries[place].partition(":")
        others = [
            p
            for p in typed.split(",")
            if p.partition("=")[0].strip().lower() not in ("", key.lower())
        ]
        entry = f"{rule}:{','.join([*others, f'{key}={value:.10g}'])}"
        return [*entries[:place], entry, *entries[place + 1 :]]

    return put


def _table(key: str, today: list[int], ends: str) -> Dimension:
    first, _, last = ends.partition("..")
    low, high = (factor_in(first), factor_in(last)) if ends else key_of(key).searched
    if low is None or high is None:
        raise InputError(f"{key} is a table. Bound it by factors, as in --vary {key}=x0.5..x2.")
    if low > high:
        raise InputError(f"{key} has the empty range {ends}. Put the lower end first.")
    if not any(today):
        state = "all zeros" if today else "empty"
        raise InputError(f"{key} is {state}, which no factor moves. Give it values with --set.")
    return _with_room(tables(key, today, [low, high], TILTS), key, ends)
