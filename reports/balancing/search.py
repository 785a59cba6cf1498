"""The search for the rules that cost least, at all table sizes together. It plays no games.

A plan has a setting for each size. It costs what its settings miss, what they change, and a little
for each value that a rule book would have to print.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from reports.balancing.dimensions import Dimension
from reports.balancing.space import Setting, Space
from simulator.engine.state import Array

Plan = dict[int, Setting]
FORBIDDEN = 1e4  # the cost of each round too many or too few
CHANGE = 0.1  # the cost of a change's size, against the log of 1 + a squared miss, for each goal
RESTARTS = 24


@dataclass(frozen=True)
class Search:
    spaces: Mapping[int, Space]
    misses: Callable[[int, Array], Sequence[Array]]  # at a table size: by goal and setting
    settled: Collection[int] = ()  # table sizes that must stay as the search finds them
    printing: float = 0.05  # the cost of each new value, and of each split between sizes

    @property
    def dimensions(self) -> list[Dimension]:
        every = (each for space in self.spaces.values() for each in space.dimensions)
        return list(dict.fromkeys(every))

    def best(self, start: Plan) -> Plan:
        """Rules that must move together stall a descent, so others start with one rule far off."""
        ends = [self._descend(start, self.dimensions)]
        for dimension in self.dimensions if self.dimensions[1:] and not self.settled else ():
            order = sorted(self.dimensions, key=lambda each: each is dimension)
            indexes = _coarse(dimension)
            for index in indexes[:: max(len(indexes) * len(order) // RESTARTS, 1)]:
                moved = self._moved(start, dimension, dict.fromkeys(dimension.sizes, index))
                ends.append(self._descend(moved, order, is_coarse=True))
        finest = [self._descend(each, self.dimensions) for each in sorted(ends, key=self.cost)[:3]]
        return min(finest, key=self.cost)

    def cost(self, plan: Plan) -> float:
        total = sum(self._costs(size, np.array([setting]))[0] for size, setting in plan.items())
        for dimension in self.dimensions:
            indexes = [self._index(plan, size, dimension) for size in dimension.sizes]
            total += CHANGE * dimension.changes[indexes].sum() / len(plan)
            total += self._printing(dimension, set(indexes))
        return float(total)

    def _printing(self, dimension: Dimension, indexes: set[int]) -> float:
        return self.printing * (len(indexes - {dimension.baseline}) + len(indexes) - 1)

    def _costs(self, size: int, settings: Array) -> Array:
        """The log lets one goal go, rather than miss them all by a little."""
        missed = sum(np.log1p(each**2) for each in self.misses(size, settings))
        return np.asarray(missed + FORBIDDEN * self.spaces[size].wrong_length(settings))

    def _descend(self, plan: Plan, order: Sequence[Dimension], is_coarse: bool = False) -> Plan:
        """Coordinate descent: moves one rule at a time to its best values, until none gains."""
        seen = []
        while plan not in seen:
            seen.append(plan)
            for dimension in order:
                plan = self._moved(plan, dimension, self._best_values(plan, dimension, is_coarse))
        return plan

    def _best_values(self, plan: Plan, dimension: Dimension, is_coarse: bool) -> dict[int, int]:
        """By size. Neighbouring sizes share a value, unless their own are worth the printing."""
        indexes = _coarse(dimension) if is_coarse else range(len(dimension.values))
        changing, costs = CHANGE * dimension.changes[indexes] / len(plan), {}
        for size in dimension.sizes:
            settings = self.spaces[size].along(plan[size], dimension, indexes)
            costs[size] = self._costs(size, settings) + changing
            if size in self.settled:
                costs[size][np.not_equal(indexes, self._index(plan, size, dimension))] = np.inf
        options = []
        for groups in _groupings(dimension.sizes) if dimension.may_split else [[dimension.sizes]]:
            total, values = 0, dict[int, int]()
            for group in groups:
                shared = np.sum([costs[size] for size in group], axis=0)
                total += shared.min()
                values |= dict.fromkeys(group, indexes[shared.argmin()])
            options.append((total + self._printing(dimension, {*values.values()}), values))
        return min(options, key=lambda each: each[0])[1]

    def _index(self, plan: Plan, size: int, dimension: Dimension) -> int:
        return plan[size][self.spaces[size].dimensions.index(dimension)]

    def _moved(self, plan: Plan, dimension: Dimension, indexes: Mapping[int, int]) -> Plan:
        return plan | {n: self.spaces[n].moved(plan[n], dimension, it) for n, it in indexes.items()}


def _coarse(dimension: Dimension) -> Sequence[int]:
    return list(dimension.line) or range(len(dimension.values))


def _groupings(sizes: Sequence[int]) -> Iterator[list[Sequence[int]]]:
    """Every way to cut the sizes into runs of neighbours."""
    yield [sizes]
    for cut in range(1, len(sizes)):
        yield from ([sizes[:cut], *rest] for rest in _groupings(sizes[cut:]))
