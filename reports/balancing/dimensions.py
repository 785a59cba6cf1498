"""The search dimensions: for each rule that `balance` may change, the values to try."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Any

import numpy as np

from reports.balancing.parsing import parse_range
from simulator.engine.cards import MAX_DECK, MIN_PLAYERS
from simulator.engine.state import Array
from simulator.errors import InputError, unknown
from simulator.plugins.house_rule import in_force
from simulator.rules.declaration import BY_PLACE, COUNT, Factors, Key, Offsets
from simulator.rules.keys import PLUGIN_RULES, find_key, key_of
from simulator.rules.loading import factor_in
from simulator.rules.new_kinds import check_kinds
from simulator.rules.rule_set import Rules

SCALES = 2 ** (np.arange(-72, 73) / 24)  # steps of 3%
TILTS = np.linspace(-1.2, 1.2, 13)  # the log of what the last entry gains on the first
# The size of a change, where doubling a table has 0.7:
ANY_CHANGE, OTHER_CHOICE, KINK = 0.1, 0.4, 0.03


@dataclass(frozen=True, eq=False)
class Dimension:
    """One rule's values. They lie on a line, or for a table on a grid of scale and tilt."""

    key: str
    name: str
    values: Sequence[Any]
    baseline: int  # where today's value is
    places: Array  # by value: how far it lies from today's, in each of its numbers
    stride: int = 1  # between neighbours on the line, or from one scale to the next
    put: Callable[[Any, Any], Any] = lambda whole, value: value  # where it is part of a key
    penalties: Array | float = 0  # added to the size of a change, for a table with kinks

    @property
    def changes(self) -> Array:
        """The size of the change to each value."""
        distances = np.linalg.norm(self.places, axis=1)
        sizes: Array = distances + (distances > 0) * (ANY_CHANGE + self.penalties)
        return sizes

    def rays(self) -> Iterator[list[int]]:
        """Along the line, or the scale, from each end towards today's value."""
        line = range(self.baseline % self.stride, len(self.values), self.stride)
        if isinstance(self.values[0], str):
            yield from ([each] for each in line if each != self.baseline)
        else:
            yield [each for each in line if each < self.baseline]
            yield [each for each in reversed(line) if each > self.baseline]


def printable(number: float) -> int:
    """The nearest number that a publisher would print: large ones are round."""
    if number < 0:
        return -printable(-number)
    if number <= 30:
        return round(number)
    steps = (2, 5) if number <= 50 else (5,) if number <= 150 else (10,) if number <= 500 else (50,)
    return min((round(number / step) * step for step in steps), key=lambda n: abs(n - number))


def parse_dimensions(text: str, rules: Rules, sizes: Sequence[int]) -> list[Dimension]:
    """From `KEY`, `KEY=LO..HI`, or `RULE:PARAMETER=LO..HI` for a plug-in's rule in force."""
    name, _, ends = (part.strip() for part in text.lower().partition("="))
    if not (key := find_key(name)) or name == PLUGIN_RULES:
        return _parameters(name, ends, rules)
    today = rules[name]
    if key.section == "cards":  # refuses a card that is not there, and a key that it cannot have
        changed = rules.changed({name: key.example})
        check_kinds(changed.kinds, ())
    if today is None:
        raise InputError(f"These rules have no {key.table}. Add it to them first.")
    if isinstance(key.searched, Factors):
        return [_table(name, today, ends)]
    if isinstance(today, list):
        return [_at_size(key, rules, size, ends) for size in sizes]
    if options := key.limits.choices:
        if ends:
            raise InputError(f"{name} is no number, so it takes no range. Write --vary {name}.")
        places = OTHER_CHOICE * np.delete(np.eye(len(options)), options.index(today), axis=1)
        return [Dimension(name, name, options, options.index(today), places)]
    most = MAX_DECK // 2 if key.limits is COUNT else key.limits.most
    usual = key.searched.low, max(key.searched.high, min(2 * today, most))
    if isinstance(key.searched, Offsets):
        usual = max(today + key.searched.low, -most), min(today + key.searched.high, most)
    dimension = _number(name, name, today, usual, _bounds(name, ends, usual))
    for end in (min(dimension.values), max(dimension.values)):
        rules.changed({name: end})  # refuses what the rule cannot be
    return [dimension]


def _bounds(name: str, ends: str, usual: tuple[float, float]) -> tuple[float, float]:
    if not ends:
        return usual
    low, high = parse_range(ends, name, f"--vary {name}={usual[0]:g}..{usual[1]:g}")
    first = low if math.isfinite(low) else min(usual[0], high)
    return first, high if math.isfinite(high) else max(usual[1], low)


def _number(
    key: str,
    name: str,
    today: float,
    usual: tuple[float, float],
    bounds: tuple[float, float],
    whole: bool = True,
) -> Dimension:
    """Today's value is always among the values, whatever the bounds."""
    low, high = bounds
    found: set[float]
    if whole:
        first, last = math.ceil(low), math.floor(high)
        between = np.linspace(first, last, min(max(last - first + 1, 0), 500)).round()
        found = {first, last, *map(printable, between.tolist())} if first <= last else set()
    else:
        found = {low, high, *(float(f"{each:.2g}") for each in np.linspace(low, high, 21))}
    values = {today, *(each for each in found if low <= each <= high)}
    if len(values) < 2:
        raise InputError(f"{name} has no value to try from {low:g} to {high:g}. Widen the range.")
    unlimited = 1.2 * max(*values, usual[1]) if key_of(key).no_limit_at_0 else 0
    line = sorted(values, key=lambda value: value or unlimited)
    places = np.array([[(value or unlimited) - (today or unlimited)] for value in line])
    width = max(usual[1] - usual[0], np.abs(places).max() / 2)
    return Dimension(key, name, line, line.index(today), places / width)


def _at_size(key: Key, rules: Rules, size: int, ends: str) -> Dimension:
    """One entry of a key that lists a number for each table size."""
    name, place = key.name, size - MIN_PLAYERS
    today = rules[name][place]
    usual = max(1, today + key.searched.low), min(key.limits.most, today + key.searched.high)
    dimension = _number(
        name, f"{name} with {size} players", today, usual, _bounds(name, ends, usual)
    )
    for end in (min(dimension.values), max(dimension.values)):
        rules.changed({name: [end] * len(rules[name])})
    return replace(dimension, put=lambda whole, entry: [*whole[:place], entry, *whole[place + 1 :]])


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
        dimension = _number(PLUGIN_RULES, each, today, usual, bounds, parameter.whole)
        dimensions.append(replace(dimension, put=_with_parameter(place, key)))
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
    signs, today = np.where(np.array(today) < 0, -1, 1), [abs(each) for each in today]
    scales = sorted({1, low, high, *SCALES[(low < SCALES) & (high > SCALES)].tolist()})
    slopes = np.linspace(-0.5, 0.5, len(today)) * (len(today) > 1)
    limit = key_of(key).limits.most
    values = [
        _shaped(today, np.array(today) * scale * np.exp(tilt * slopes), limit)
        for scale, tilt in product(scales, TILTS)
    ]
    # A tilt must not carry the table as a whole beyond the bounds.
    least, most = (sum(_shaped(today, np.array(today) * each, limit)) for each in (low, high))
    if least == most == sum(today):
        raise InputError(f"{key} has no value to try from x{low:g} to x{high:g}. Widen the range.")
    values = [each if least <= sum(each) <= most else today for each in values]
    if key_of(key).limits is BY_PLACE:  # nor put a lower place ahead of a higher one
        falls = np.diff(today) <= 0
        values = [today if (np.diff(each)[falls] > 0).any() else each for each in values]
    baseline = scales.index(1) * len(TILTS) + len(TILTS) // 2
    places = np.log((np.array(values) + 1) / (np.array(today) + 1)) / math.sqrt(len(today))
    kinks = (np.diff(values, 2) < 0) & (np.diff(today, 2) >= 0)
    values = (signs * values).tolist()
    return Dimension(
        key, key, values, baseline, places, len(TILTS), penalties=KINK * kinks.sum(axis=1)
    )


def _shaped(today: list[int], exact: Array, limit: int) -> list[int]:
    """Printable, and above 0 and rising wherever today's table is."""
    pairs = zip(today, exact.tolist(), strict=True)
    table = [old if round(new) == old else max(printable(new), min(old, 1)) for old, new in pairs]
    for place, (before, entry) in enumerate(pairwise(today), 1):
        if entry >= before and table[place] <= table[place - 1]:
            above = range(table[place - 1] + 1, table[place - 1] + 51)
            table[place] = (
                table[place - 1] if entry == before else min(n for n in above if printable(n) == n)
            )
    return [min(entry, limit) for entry in table]
