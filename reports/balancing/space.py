"""The search space. A setting is one point in it: the index of a value in each dimension.

An argument `settings` is an array with one setting in each row.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from reports.balancing.dimensions import Dimension
from reports.balancing.goals import Goal
from simulator.engine.cards import MAX_DECK
from simulator.engine.state import Array
from simulator.rules.declaration import COUNT
from simulator.rules.keys import key_of
from simulator.rules.rule_set import Rules

Setting = tuple[int, ...]
DISTINCT = 0.2  # the least distance between two editions that change the same rules


class Space:
    """`lengths` holds a goal for the rounds at each table size. Those need no games."""

    def __init__(
        self, rules: Rules, dimensions: Sequence[Dimension], lengths: Sequence[Goal]
    ) -> None:
        self.today, self.dimensions, self.lengths = rules, dimensions, lengths
        self.baseline = tuple(each.baseline for each in dimensions)
        self._changes = [each.changes for each in dimensions]
        self._bears_on_rounds = [
            each.key.startswith(("deck.", "deal.")) or key_of(each.key).limits is COUNT
            for each in dimensions
        ]
        self._rounds_of = cache(self._count_rounds)

    def rules(self, setting: Iterable[int]) -> Rules:
        today, changes = self.today, dict[str, Any]()
        for dimension, place in zip(self.dimensions, setting, strict=True):
            if place != dimension.baseline:
                whole = changes.get(dimension.key, today[dimension.key])
                changes[dimension.key] = dimension.put(whole, dimension.values[place])
        changed = {key for key in changes if changes[key] != today[key]} - {*today.assumed}
        unchecked = replace(
            today, settings={**today.settings, **changes}, confirmed=today.confirmed | changed
        )
        return unchecked.changed({})  # which puts the keys in order

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Settings drawn uniformly."""
        sizes = [len(each.values) for each in self.dimensions]
        return rng.integers(sizes, size=(count, len(sizes)))

    def along(self, setting: Setting, dimension: int, places: Sequence[int]) -> Array:
        """The settings in which one dimension has each of these places."""
        settings = np.tile(setting, (len(places), 1))
        settings[:, dimension] = places
        return settings

    def probes(self) -> list[Setting]:
        """Each dimension moved alone, as far each way as the allowed rounds permit."""
        probes: list[Setting] = []
        today = self.misses_length(self.baseline)
        for which, dimension in enumerate(self.dimensions):
            for ray in filter(None, dimension.rays()):
                settings = self.along(self.baseline, which, ray)
                probes += map(tuple, settings[self.wrong_length(settings) <= today][:1].tolist())
        return probes

    def changes(self, settings: Array) -> Array:
        """By setting and dimension, the size of the change."""
        return np.column_stack([sizes[settings[:, n]] for n, sizes in enumerate(self._changes)])

    def places(self, settings: Array) -> Array:
        """The surrogate's inputs, with today's rules at 0. Rounds count too, since they jump."""
        rounds = np.log(self._rounds(settings).clip(1) / self._rounds_of(self.baseline))
        places = [each.places[settings[:, n]] for n, each in enumerate(self.dimensions)]
        return np.hstack([*places, rounds])

    def differ(self, one: Setting, other: Setting) -> bool:
        """Whether they change different keys, or the same ones by clearly different amounts."""
        both = np.array([one, other])
        moved, places = self.changes(both) > 0, self.places(both)
        return bool(any(moved[0] != moved[1]) or np.linalg.norm(places[0] - places[1]) > DISTINCT)

    def misses_length(self, setting: Setting) -> float:
        return float(self.wrong_length(np.array([setting]))[0])

    def wrong_length(self, settings: Array) -> Array:
        """By how many rounds each misses. One with no playable game gets a large miss."""
        rounds = self._rounds(settings)
        low, high = np.array([(goal.low, goal.high) for goal in self.lengths]).T
        beyond = np.maximum(low - rounds, rounds - high).clip(0) + MAX_DECK * (rounds == 0)
        return np.asarray(beyond.sum(axis=1))

    def _rounds(self, settings: Array) -> Array:
        if not any(self._bears_on_rounds):
            return np.tile(self._rounds_of(self.baseline), (len(settings), 1))
        relevant = np.where(self._bears_on_rounds, settings, self.baseline).tolist()
        return np.array([self._rounds_of(tuple(each)) for each in relevant])

    def _count_rounds(self, setting: Setting) -> list[int]:
        rules = self.rules(setting)
        return [rules.rounds(goal.size) * (sum(rules.deck) <= MAX_DECK) for goal in self.lengths]
