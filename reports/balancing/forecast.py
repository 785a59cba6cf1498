"""What the goals' figures would be under any rules, at one table size.

A forecast is a small sample of today's games, rescored, plus a correction that is fitted to all the
real games so far. The correction learns how players adapt. Where rescoring cannot follow a rule or
a goal, it is the whole forecast.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from reports.balancing.goals import Goal, Measurement, measure_goals
from reports.balancing.space import Setting, Space
from reports.balancing.surrogate import Surrogate
from reports.experiments.experiment import Experiment, Replicates
from simulator.engine.state import Array
from simulator.matches.rescoring import ListedGames
from simulator.matches.statistics import Estimate

RESCORED = ("paths", "seats", "score")  # the goals that rescoring can follow
SAMPLE = 1440  # games of a line-up at any effort, so that memory stays flat
FAIR_ENOUGH = 0.4  # in tolerances: seats this near to a fair share keep their head starts
HEAD_START_STEPS = 4 ** np.arange(7)


class Forecast:
    def __init__(self, experiment: Experiment, space: Space, today: Sequence[Measurement]) -> None:
        """`experiment` has today's rules, and the games of a test."""
        self.experiment, self.space = experiment, space
        self.goals = [each.goal for each in today]
        self.trials = 0
        self._seen: dict[Goal, list[tuple[Setting, Measurement]]] = {}
        self._surrogates: dict[Goal, list[Surrogate]] = {}
        self._leads: dict[bytes, float] = {}
        self.learn(space.baseline, today)

    def learn(self, setting: Setting, measurements: Iterable[Measurement]) -> None:
        for each in measurements:
            self._seen.setdefault(each.goal, []).append((setting, each))
            self._surrogates.pop(each.goal, None)

    def play(
        self, setting: Setting, goals: Sequence[Goal], part: float, is_trial: bool = True
    ) -> list[Measurement]:
        """Learns from this part of a test's games, on deals of their own."""
        self.trials += 1
        deals, rules = f"trial {self.trials}", self.space.rules(setting)
        trial = replace(self.experiment, rules=rules, deals=deals, is_trial=is_trial)
        self.learn(setting, measurements := measure_goals(goals, trial.longer(part)))
        return measurements

    def predict(self, goal: Goal, settings: Array) -> Array:
        """By setting, each part of the goal."""
        return np.asarray(self.rescored(goal, settings) + self._correction(goal, settings)[0])

    def misses(self, goal: Goal, settings: Array, margin: float = 0, caution: float = 0) -> Array:
        """By setting, how far it falls short of lying `margin` within the range, in tolerances.

        `caution` is the part of the forecast's own error that counts as a miss too.
        """
        inside = min(margin * goal.tolerance, (goal.high - goal.low) / 2)
        correction, variance = self._correction(goal, settings)
        predicted = self.rescored(goal, settings) + correction
        beyond = np.maximum(goal.low + inside - predicted, predicted - goal.high + inside)
        beyond += caution * np.sqrt(variance)
        return np.asarray(np.linalg.norm(beyond.clip(0), axis=1) / goal.tolerance)

    def _correction(self, goal: Goal, settings: Array) -> Array:
        """Its value and its variance, each by setting and part."""
        if goal not in self._surrogates:
            played = np.array([setting for setting, _ in self._seen[goal]])
            errors = [
                map(Estimate.plus, real.estimates, -rescored)
                for (_, real), rescored in zip(
                    self._seen[goal], self.rescored(goal, played), strict=True
                )
            ]
            places, parts = self.space.places(played), zip(*errors, strict=True)
            self._surrogates[goal] = [Surrogate(places, each, goal.tolerance) for each in parts]
        places = self.space.places(settings)
        return np.stack([each(places) for each in self._surrogates[goal]], axis=-1)

    def levelled(self, setting: Setting, largest: float) -> Setting:
        """With the smallest head starts that level the seats, as far as the games can tell."""
        goal = next(goal for goal in self.goals if goal.name == "seats")
        values, today = setting[: self.space.seats.start], self.space.baseline[self.space.seats]
        widths = [each.figure.half_width for _, each in self._seen[goal]]
        noise = 1 / math.hypot(*(1 / width for width in widths))

        def edges(starts: Array) -> Array:
            settings = np.hstack([np.tile(values, (len(starts), 1)), starts]).astype(int)
            return np.abs(self.predict(goal, settings))

        if edges(np.array([today])).max() < max(FAIR_ENOUGH * goal.tolerance, noise):
            return (*values, *today)
        # Steepest descent from none at all. A move gives any of the seats one step more.
        groups = np.array(list(product((0, 1), repeat=goal.size))[:-1])
        moves, starts = np.concatenate([groups * step for step in HEAD_START_STEPS]), groups[0]
        while True:
            tried = starts + moves
            tried = np.minimum(tried - tried.min(axis=1, keepdims=True), largest).astype(int)
            costs = ((edges(tried) - noise / 4).clip(0) ** 2).sum(axis=1) + 1e-9 * tried.sum(axis=1)
            if costs.min() >= costs[0]:
                return (*values, *starts.tolist())
            starts = tried[costs.argmin()]

    def rescored(self, goal: Goal, settings: Array) -> Array:
        """The forecast without its correction. Only its differences count."""
        if goal.name not in RESCORED:
            return np.zeros((len(settings), goal.size if goal.name == "seats" else 1))
        changes = self.space.price_changes(settings)
        if goal.name == "score":
            return self._equals.mean_score(changes)[:, None]
        if goal.name == "seats":
            return self._equals.win_shares(changes)
        changes[:, : goal.size] = 0  # both specialists sit in every seat, and more is found again
        if new := {key: row for row in changes if (key := row.tobytes()) not in self._leads}:
            wins = self._duel.win_shares(np.array(list(new.values())))
            self._leads.update(zip(new, wins[:, 0] - wins[:, 1], strict=True))
        return np.array([[self._leads[row.tobytes()]] for row in changes])

    @cached_property
    def _duel(self) -> ListedGames:
        return self._sample(self.experiment.duel_lineup)

    @cached_property
    def _equals(self) -> ListedGames:
        return self._sample([self.experiment.usual] * self.space.size, by_seat=True)

    def _sample(self, lineup: Sequence[Replicates], by_seat: bool = False) -> ListedGames:
        study = self.experiment.study
        matches = replace(self.experiment, deals="sample").matches(lineup, listed=True)
        games = min(math.ceil(SAMPLE / len(matches)), study.games or SAMPLE)
        return ListedGames(study.runner.play(matches, games), by_seat)
