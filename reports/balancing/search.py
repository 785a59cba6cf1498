"""The search for rules that meet the goals.

Games are dear, so every trial goes into a surface for each goal, and Optuna searches those
surfaces. Only the settings that it finds best are played, and their games mend the surfaces.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, IntDistribution

from reports.balancing.goals import MISSED, Goal, Reading, all_met
from reports.balancing.space import Setting, Space
from reports.balancing.surrogate import Surface
from simulator.engine.state import Array
from simulator.rules.rule_set import Rules
from strategies.training.tuning import derived_seed

Trier = Callable[[Rules, str], list[Reading]]  # plays a short trial, on deals of this name
GUESSES = 16  # that Optuna makes for each setting that is played
FORBIDDEN = 1e4  # the cost of each round too many or too few


class Aim(NamedTuple):
    """What makes one setting better than another."""

    margin: float  # in grains: how far inside its range a figure should lie, to be shown so
    thrift: float  # how much the size of the change counts, against the misses
    compromises: bool  # spreads a miss over the goals, rather than meet as many as it can
    held: int | None = None  # a lever that must stay as it is today
    only: Sequence[Goal] = ()


SMALLEST, CLOSEST = Aim(0.75, 0.1, compromises=False), Aim(1, 0.01, compromises=True)


class Search:
    def __init__(self, space: Space, today: Sequence[Reading], trier: Trier, seed: int) -> None:
        """It pursues the goals of today's readings."""
        self.space, self.trier, self.seed = space, trier, seed
        self.goals = [each.goal for each in today]
        self.settings, self.readings = [space.home], {each.goal: [each] for each in today}
        self._surfaces: dict[Goal, list[Surface]] = {}

    def play(self, settings: Iterable[Setting]) -> None:
        """A setting that comes up again gets fresh deals: so the promising ones get most games."""
        for setting in settings:
            for each in self.trier(self.space.rules(setting), f"trial {len(self.settings)}"):
                self.readings[each.goal].append(each)
            self.settings.append(setting)
        self._surfaces = {}

    def is_needed(self) -> bool:
        """Whether today's rules fall short."""
        met = all_met(self.readings[goal][0] for goal in self.goals)
        return not met or self.space.misses_length(self.space.home) > 0

    def unmoved(self) -> list[Goal]:
        """The missed goals that no trial has moved, though each was long enough to show that."""

        def stays(today: Reading, trial: Reading) -> bool:
            gap, count = today.miss * today.goal.grain, len(self.settings) * len(today.parts)
            shifts = [
                new.minus(old) for new, old in zip(trial.estimates, today.estimates, strict=True)
            ]
            return all(not each.among(count).sign and each.half_width < gap for each in shifts)

        return [
            goal
            for goal, (today, *trials) in self.readings.items()
            if today.verdict == MISSED and all(stays(today, each) for each in trials)
        ]

    def step(self) -> None:
        self.play([self.best(aim) for aim in self.aims()])

    def aims(self) -> list[Aim]:
        """The smallest change, the closest fit, and a route without the former's main lever."""
        if len(self.space.levers) == 1:
            return [SMALLEST, CLOSEST]
        main = self.space.changes(np.array([self.best(SMALLEST, guessing=False)])).argmax()
        return [SMALLEST, CLOSEST, SMALLEST._replace(held=int(main))]

    def rival_of(self, goal: Goal) -> Goal | None:
        """The goal that is hardest to meet together with this one, if the surfaces allow no way."""

        def strain(other: Goal) -> float:
            both = self.best(CLOSEST._replace(only=[goal, other]), guessing=False)
            return float(self.misses(np.array([both]), [goal, other]).sum())

        strains = {other: strain(other) for other in self.goals if other != goal}
        return max(strains, key=strains.__getitem__) if any(strains.values()) else None

    def best(self, aim: Aim, guessing: bool = True) -> Setting:
        """By the surfaces, from three starts: today's rules, the best trial and Optuna's best."""
        tried = np.array(self.settings)
        if aim.held is not None:
            tried[:, aim.held] = self.space.home[aim.held]
        starts = [self.space.home, self._cheapest(tried, aim)]
        starts += [self._guess(aim, tried)] if guessing else []
        return self._cheapest(np.array([self._polished(each, aim) for each in set(starts)]), aim)

    def _guess(self, aim: Aim, tried: Array) -> Setting:
        space, levers = self.space, list(enumerate(self.space.levers))
        first = space.dials(v.home if n == aim.held else 0 for n, v in levers)
        last = space.dials(v.home if n == aim.held else len(v.values) - 1 for n, v in levers)
        dials: dict[str, BaseDistribution] = {
            str(n): IntDistribution(*ends) for n, ends in enumerate(zip(first, last, strict=True))
        }
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        seed = derived_seed(self.seed, f"guesses {len(tried)}") % 2**32
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
        for setting, cost in zip(tried, self.costs(tried, aim), strict=True):
            params = dict(zip(dials, space.dials(setting), strict=True))
            study.add_trial(optuna.create_trial(params=params, distributions=dials, value=cost))
        guessed = []
        for _ in range(GUESSES):
            trial = study.ask(dials)
            guessed.append(space.setting(trial.params[name] for name in dials))
            study.tell(trial, self.costs(np.array(guessed[-1:]), aim)[0])
        return self._cheapest(np.array(guessed), aim)

    def _polished(self, setting: Setting, aim: Aim) -> Setting:
        """Moves one lever at a time to its best value, until none gains."""
        seen = set()
        while setting not in seen:
            seen.add(setting)
            for which, lever in enumerate(self.space.levers):
                if which != aim.held:
                    places = [lever.home, *range(len(lever.values))]  # ties keep today's
                    setting = self._cheapest(self.space.along(setting, which, places), aim)
        return setting

    def _cheapest(self, settings: Array, aim: Aim) -> Setting:
        return tuple(settings[self.costs(settings, aim).argmin()].tolist())

    def costs(self, settings: Array, aim: Aim) -> Array:
        squares = self.misses(settings, aim.only or self.goals, aim.margin) ** 2
        costs = (squares if aim.compromises else np.log1p(squares)).sum(axis=0)
        costs += aim.thrift * self.space.changes(settings).sum(axis=1)
        return np.asarray(costs + FORBIDDEN * self.space.wrong_length(settings))

    def misses(self, settings: Array, goals: Sequence[Goal], margin: float = 0) -> Array:
        """By goal and setting: how far the surfaces put it outside its range, in grains."""
        places, misses = self.space.places(settings), np.zeros((len(goals), len(settings)))
        for row, goal in enumerate(goals):
            inside = min(margin * goal.grain, (goal.high - goal.low) / 2)
            guesses = np.array([surface(places) for surface in self._fitted(goal)])
            beyond = np.maximum(goal.low + inside - guesses, guesses - goal.high + inside)
            misses[row] = np.linalg.norm(beyond.clip(0), axis=0) / goal.grain
        return misses

    def _fitted(self, goal: Goal) -> list[Surface]:
        if goal not in self._surfaces:
            places = self.space.places(np.array(self.settings))
            parts = zip(*(each.estimates for each in self.readings[goal]), strict=True)
            self._surfaces[goal] = [Surface(places, part, goal.grain) for part in parts]
        return self._surfaces[goal]
