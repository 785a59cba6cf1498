"""All the rules that some levers can make. A setting names one: a place for each lever.

Whatever takes `settings` takes an array with one in each row.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np

from reports.balancing.dimensions import Lever
from reports.balancing.goals import Goal
from simulator.engine.cards import MAX_DECK
from simulator.engine.state import Array
from simulator.rules.rule_set import Rules

Setting = tuple[int, ...]
DISTINCT = 0.2  # the least distance between two editions that change the same rules


class Space:
    """`lengths` holds a goal for the rounds at each table size. Those need no games."""

    def __init__(self, rules: Rules, levers: Sequence[Lever], lengths: Sequence[Goal]) -> None:
        self.today, self.levers, self.lengths = rules, levers, lengths
        self.home = tuple(lever.home for lever in levers)
        self._changes = [lever.changes for lever in levers]
        self._bears_on_rounds = [lever.key.startswith(("deck.", "deal.")) for lever in levers]
        self._rounds_of = cache(self._count_rounds)

    def rules(self, setting: Iterable[int]) -> Rules:
        today, values = self.today, dict(self.today.values)
        for lever, place in zip(self.levers, setting, strict=True):
            if place != lever.home:
                values[lever.key] = lever.put(values[lever.key], lever.values[place])
        changed = {key for key in values if values[key] != today.values[key]}
        return replace(today, values=values, own=today.own | changed, named=False)

    def dials(self, setting: Iterable[int]) -> list[int]:
        """A number has one dial, and a table two: its scale and its tilt."""
        pairs = zip(self.levers, setting, strict=True)
        return [int(n) for lever, place in pairs for n in np.unravel_index(place, lever.shape)]

    def setting(self, dials: Iterable[int]) -> Setting:
        stops, shapes = iter(dials), [lever.shape for lever in self.levers]
        return tuple(int(np.ravel_multi_index([*islice(stops, len(s))], s)) for s in shapes)

    def along(self, setting: Setting, lever: int, places: Sequence[int]) -> Array:
        """The settings in which one lever has each of these places."""
        settings = np.tile(setting, (len(places), 1))
        settings[:, lever] = places
        return settings

    def probes(self) -> list[Setting]:
        """Each lever alone, as far each way as the length of the game allows."""
        probes: list[Setting] = []
        today = self.misses_length(self.home)
        for which, lever in enumerate(self.levers):
            for ray in filter(None, lever.rays()):
                settings = self.along(self.home, which, ray)
                probes += map(tuple, settings[self.wrong_length(settings) <= today][:1].tolist())
        return probes

    def changes(self, settings: Array) -> Array:
        """By setting and lever, the size of the change."""
        return np.column_stack([sizes[settings[:, n]] for n, sizes in enumerate(self._changes)])

    def places(self, settings: Array) -> Array:
        """Where they lie from today's rules. A round more or less is a jump, and a place too."""
        rounds = np.log(self._rounds(settings).clip(1) / self._rounds_of(self.home))
        levers = [lever.places[settings[:, n]] for n, lever in enumerate(self.levers)]
        return np.hstack([*levers, rounds])

    def differ(self, one: Setting, other: Setting) -> bool:
        """Whether they pull different levers, or the same ones by clearly different amounts."""
        both = np.array([one, other])
        pulled, places = self.changes(both) > 0, self.places(both)
        return bool(any(pulled[0] != pulled[1]) or np.linalg.norm(places[0] - places[1]) > DISTINCT)

    def misses_length(self, setting: Setting) -> float:
        return float(self.wrong_length(np.array([setting]))[0])

    def wrong_length(self, settings: Array) -> Array:
        """By how many rounds each misses. One that makes no game misses by far."""
        rounds = self._rounds(settings)
        low, high = np.array([(goal.low, goal.high) for goal in self.lengths]).T
        beyond = np.maximum(low - rounds, rounds - high).clip(0) + MAX_DECK * (rounds == 0)
        return np.asarray(beyond.sum(axis=1))

    def _rounds(self, settings: Array) -> Array:
        if not any(self._bears_on_rounds):
            return np.tile(self._rounds_of(self.home), (len(settings), 1))
        relevant = np.where(self._bears_on_rounds, settings, self.home).tolist()
        return np.array([self._rounds_of(tuple(each)) for each in relevant])

    def _count_rounds(self, setting: Setting) -> list[int]:
        rules = self.rules(setting)
        return [rules.rounds(goal.size) * (sum(rules.deck) <= MAX_DECK) for goal in self.lengths]
