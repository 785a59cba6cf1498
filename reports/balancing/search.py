"""The search for rules that meet the goals, over any number of keys.

Games are expensive, so a surrogate for each goal is fitted to all trials, and coordinate descent
runs on the surrogates. Only the settings that it finds best are played, as the next trials.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from reports.balancing.goals import MISSED, Goal, Measurement, all_met
from reports.balancing.space import Setting, Space
from reports.balancing.surrogate import Surrogate
from simulator.engine.state import Array
from simulator.rules.rule_set import Rules
from strategies.training.tuning import derived_seed

Evaluator = Callable[[Rules, str], list[Measurement]]  # plays a short trial, on deals of this name
SAMPLES, RESTARTS = 200, 2  # random settings, and how many of the best a descent starts from
FORBIDDEN = 1e4  # the cost of each round too many or too few


class Objective(NamedTuple):
    """The parameters of the cost that the search minimises."""

    margin: float  # in tolerances: how far inside its range a figure should lie
    change_penalty: float  # the weight of the size of the change, against the misses
    compromises: bool  # spreads a miss over the goals, rather than meet as many as it can
    held: int | None = None  # a dimension that must stay as it is today
    only: Sequence[Goal] = ()


SMALLEST, CLOSEST = Objective(0.75, 0.1, compromises=False), Objective(1, 0.01, compromises=True)


class Search:
    def __init__(
        self, space: Space, today: Sequence[Measurement], evaluate: Evaluator, seed: int
    ) -> None:
        """`today` holds each goal to search for, as measured under today's rules."""
        self.space, self.evaluate, self.seed = space, evaluate, seed
        self.goals = [each.goal for each in today]
        self.settings, self.measurements = [space.baseline], {each.goal: [each] for each in today}
        self.offsets: dict[Goal, float] = {}  # known effects that the trials leave out
        self._surrogates: dict[Goal, list[Surrogate]] = {}

    def play(self, settings: Iterable[Setting]) -> None:
        """Plays a trial of each. A repeated setting gets fresh deals, and so more games."""
        for setting in settings:
            for each in self.evaluate(self.space.rules(setting), f"trial {len(self.settings)}"):
                self.measurements[each.goal].append(each)
            self.settings.append(setting)
        self._surrogates = {}

    def is_needed(self) -> bool:
        """Whether today's rules fall short."""
        met = all_met(self.measurements[goal][0] for goal in self.goals)
        return not met or self.space.misses_length(self.space.baseline) > 0

    def unmoved(self) -> list[Goal]:
        """The missed goals that no trial has moved, though each was long enough to show that."""

        def stays(today: Measurement, trial: Measurement) -> bool:
            gap, count = today.miss * today.goal.tolerance, len(self.settings) * len(today.parts)
            differences = [
                new.minus(old) for new, old in zip(trial.estimates, today.estimates, strict=True)
            ]
            return all(not each.among(count).sign and each.half_width < gap for each in differences)

        return [
            goal
            for goal, (today, *trials) in self.measurements.items()
            if today.verdict == MISSED and all(stays(today, each) for each in trials)
        ]

    def step(self) -> None:
        self.play([self.best(objective) for objective in self.objectives()])

    def objectives(self) -> list[Objective]:
        """The smallest change, the closest fit, and the former without its main change."""
        if len(self.space.dimensions) == 1:
            return [SMALLEST, CLOSEST]
        main = self.space.changes(np.array([self.best(SMALLEST)])).argmax()
        return [SMALLEST, CLOSEST, SMALLEST._replace(held=int(main))]

    def rival_of(self, goal: Goal) -> Goal | None:
        """The goal that conflicts most with this one by the surrogates, if any does."""

        def joint_miss(other: Goal) -> float:
            both = self.best(CLOSEST._replace(only=[goal, other]))
            return float(self.misses(np.array([both]), [goal, other]).sum())

        misses = {other: joint_miss(other) for other in self.goals if other != goal}
        return max(misses, key=misses.__getitem__) if any(misses.values()) else None

    def best(self, objective: Objective) -> Setting:
        """By the surrogates. Descents start from today's rules, the best trial and random rules."""
        rng = np.random.default_rng(derived_seed(self.seed, f"restarts {len(self.settings)}"))
        tried, drawn = np.array(self.settings), self.space.sample(SAMPLES, rng)
        if objective.held is not None:
            tried[:, objective.held] = drawn[:, objective.held] = self.space.baseline[
                objective.held
            ]
        restarts = drawn[self.costs(drawn, objective).argsort()[:RESTARTS]].tolist()
        starts = [self.space.baseline, self._cheapest(tried, objective), *map(tuple, restarts)]
        ends = [self._descend(each, objective) for each in dict.fromkeys(starts)]
        return self._cheapest(np.array(ends), objective)

    def _descend(self, setting: Setting, objective: Objective) -> Setting:
        """Coordinate descent: moves one dimension at a time to its best value, until none gains."""
        seen = set()
        while setting not in seen:
            seen.add(setting)
            for which, dimension in enumerate(self.space.dimensions):
                if which != objective.held:
                    # Today's value comes first, so that a tie keeps it.
                    places = [dimension.baseline, *range(len(dimension.values))]
                    setting = self._cheapest(self.space.along(setting, which, places), objective)
        return setting

    def _cheapest(self, settings: Array, objective: Objective) -> Setting:
        return tuple(settings[self.costs(settings, objective).argmin()].tolist())

    def costs(self, settings: Array, objective: Objective) -> Array:
        squares = self.misses(settings, objective.only or self.goals, objective.margin) ** 2
        costs = (squares if objective.compromises else np.log1p(squares)).sum(axis=0)
        costs += objective.change_penalty * self.space.changes(settings).sum(axis=1)
        return np.asarray(costs + FORBIDDEN * self.space.wrong_length(settings))

    def misses(self, settings: Array, goals: Sequence[Goal], margin: float = 0) -> Array:
        """By goal and setting: the predicted distance outside its range, in tolerances."""
        places, misses = self.space.places(settings), np.zeros((len(goals), len(settings)))
        for row, goal in enumerate(goals):
            inside = min(margin * goal.tolerance, (goal.high - goal.low) / 2)
            predicted = np.array([surrogate(places) for surrogate in self._fitted(goal)])
            predicted += self.offsets.get(goal, 0)
            beyond = np.maximum(goal.low + inside - predicted, predicted - goal.high + inside)
            misses[row] = np.linalg.norm(beyond.clip(0), axis=0) / goal.tolerance
        return misses

    def _fitted(self, goal: Goal) -> list[Surrogate]:
        if goal not in self._surrogates:
            places = self.space.places(np.array(self.settings))
            parts = zip(*(each.estimates for each in self.measurements[goal]), strict=True)
            self._surrogates[goal] = [Surrogate(places, part, goal.tolerance) for part in parts]
        return self._surrogates[goal]
