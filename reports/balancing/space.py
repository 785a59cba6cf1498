"""The rules that may be tried at one table size.

A setting is one of them: the index of a value in each dimension, and then each seat's head start.
An argument `settings` is an array with one setting in each row.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from reports.balancing.dimensions import Dimension
from reports.balancing.goals import Goal
from reports.experiments.seating import starts_in
from simulator.engine.cards import MAX_DECK
from simulator.engine.state import Array
from simulator.matches.rescoring import PRICES, prices
from simulator.rules.declaration import COUNT
from simulator.rules.keys import HEAD_STARTS, key_for, key_of
from simulator.rules.rule_set import Rules

Setting = tuple[int, ...]
LARGE_HEAD_START = 200  # points that change how players play about as much as doubling a table


def derived(rules: Rules, changes: Mapping[str, Any]) -> Rules:
    """The rules with these changes. A value that was found from a guess is still a guess."""
    changed = rules.changed(changes)
    guesses = {
        key.name
        for key in map(key_of, changes)
        if key.base in rules.for_players(key.players).assumed
    }
    return replace(changed, confirmed=changed.confirmed - guesses)


class Space:
    """`length` is the goal for the rounds, which need no games. It also gives the table size."""

    def __init__(self, rules: Rules, dimensions: Sequence[Dimension], length: Goal) -> None:
        self.size, self.length = length.size, length
        self.today = rules.for_players(self.size)
        self.dimensions = [each for each in dimensions if self.size in each.sizes]
        self.seats = slice(len(self.dimensions), None)  # of a setting
        self.baseline = (*(each.baseline for each in self.dimensions), *starts_in(rules, self.size))
        self._bears_on_rounds = [
            each.key.startswith(("deck.", "deal.")) or key_of(each.key).limits is COUNT
            for each in self.dimensions
        ] + [False] * self.size
        self._rounds_of = cache(self._count_rounds)

    def rules(self, setting: Setting) -> Rules:
        changes: dict[str, Any] = {}
        for dimension, index in zip(self.dimensions, setting, strict=False):
            if index != dimension.baseline:
                whole = changes.get(dimension.key, self.today[dimension.key])
                changes[dimension.key] = dimension.put(whole, dimension.values[index])
        if setting[self.seats] != self.baseline[self.seats]:
            changes[HEAD_STARTS] = list(setting[self.seats])
        own = {key_for(self.size, key): value for key, value in changes.items()}
        return derived(self.today, own).for_players(self.size)

    def along(self, setting: Setting, dimension: Dimension, indexes: Sequence[int]) -> Array:
        """The settings in which one dimension has each of these values."""
        settings = np.tile(setting, (len(indexes), 1))
        settings[:, self.dimensions.index(dimension)] = indexes
        return settings

    def moved(self, setting: Setting, dimension: Dimension, index: int) -> Setting:
        return tuple(self.along(setting, dimension, [index])[0].tolist())

    def extremes(self, dimension: Dimension) -> list[Setting]:
        """One dimension moved alone, as far each way as the allowed rounds permit."""
        (today,), found = self.wrong_length(np.array([self.baseline])), list[Setting]()
        for ray in dimension.rays():
            settings = self.along(self.baseline, dimension, ray)
            found += map(tuple, settings[self.wrong_length(settings) <= today][:1].tolist())
        return found

    @cached_property
    def repricing(self) -> dict[Dimension, Array]:
        """By dimension and value, its prices less today's. Rescoring can follow only those."""
        today = prices(self.today, self.size)

        def repriced(dimension: Dimension, value: Any) -> Array:
            change = {dimension.key: dimension.put(self.today[dimension.key], value)}
            unchecked = replace(self.today, settings={**self.today.values, **change})
            return np.asarray(prices(unchecked, self.size) - today)

        return {it: np.array([repriced(it, each) for each in it.values]) for it in self.dimensions}

    def price_changes(self, settings: Array) -> Array:
        changes = np.zeros((len(settings), PRICES))
        changes[:, : self.size] = settings[:, self.seats] - self.baseline[self.seats]
        for column, dimension in enumerate(self.dimensions):
            changes += self.repricing[dimension][settings[:, column]]
        return changes

    def places(self, settings: Array) -> Array:
        """The surrogate's inputs, with today's rules at 0. Rounds count too, since they jump."""
        places = [each.places[settings[:, n]] for n, each in enumerate(self.dimensions)]
        starts = (settings[:, self.seats] - self.baseline[self.seats]) / LARGE_HEAD_START
        rounds = np.log(self._rounds(settings).clip(1) / self._rounds_of(self.baseline))
        return np.column_stack([*places, np.tanh(starts), rounds])

    def wrong_length(self, settings: Array) -> Array:
        """By how many rounds each misses. One with no playable game gets a large miss."""
        rounds = self._rounds(settings)
        beyond = np.maximum(self.length.low - rounds, rounds - self.length.high).clip(0)
        return np.asarray(beyond + MAX_DECK * (rounds == 0))

    def _rounds(self, settings: Array) -> Array:
        if not any(self._bears_on_rounds):
            return np.full(len(settings), self._rounds_of(self.baseline))
        relevant = np.where(self._bears_on_rounds, settings, self.baseline).tolist()
        return np.array([self._rounds_of(tuple(each)) for each in relevant])

    def _count_rounds(self, setting: Setting) -> int:
        rules = self.rules(setting)
        return rules.rounds(self.size) if sum(rules.deck) <= MAX_DECK else 0
