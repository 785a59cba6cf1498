"""The balancer: it searches the forecasts, corrects them by real games, and tests what it finds."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from reports.balancing.edition import Edition, for_the_box
from reports.balancing.forecast import RESCORED, Forecast
from reports.balancing.goals import (
    MET,
    MISSED,
    Goal,
    Measurement,
    all_met,
    goals_with,
    measure_goals,
)
from reports.balancing.search import Plan, Search
from reports.balancing.space import Setting
from reports.balancing.specification import Specification
from reports.experiments.experiment import Experiment
from reports.experiments.measures import seats_and_sources
from reports.experiments.rule_differences import why_paths_cannot_matter
from simulator.engine.state import Array

# As parts of a test's games:
TODAY, SHORT_TRIAL, CORRECTIONS = 0.25, 0.1, (0.25, 0.6)
CLOSE_CALL = 2  # times the games, for a goal that a test leaves undecided
MARGIN = 0.75  # in tolerances: how far inside its range a figure should lie
CAUTION = 0.5  # of a forecast's standard error, which keeps the search near rules that were played
RESCORED_STEPS = 5  # of short trials, where rescoring can follow every rule and goal


def as_test(experiment: Experiment, deals: str = "test") -> Experiment:
    """With the games that decide a goal."""
    return replace(experiment, deals=deals, weight=experiment.study.budget.balance_weight)


def decided(measurements: Sequence[Measurement], times: float = CLOSE_CALL) -> list[Measurement]:
    """With more games for the undecided goals, where that may show them all met."""
    if goals_with(MISSED, measurements):
        return list(measurements)
    return [
        each.goal.read(each.experiment.longer(times))
        if each.verdict != MET and each.is_precise
        else each
        for each in measurements
    ]


def flaw(experiment: Experiment) -> str:
    """Why animals and cities would look even under these rules whatever they are worth, if so."""
    brief = replace(experiment, deals="flaws", is_trial=True).longer(SHORT_TRIAL / 4)
    return why_paths_cannot_matter(seats_and_sources(brief))


class Balancer:
    def __init__(self, spec: Specification, today: Edition) -> None:
        self.spec, self.today = spec, today
        self.forecasts = {}
        for size, space in spec.spaces.items():
            own = [each for each in today.measurements if each.goal.size == size]
            self.forecasts[size] = Forecast(as_test(own[0].experiment), space, own)
        self.study = today.measurements[0].experiment.study
        self.baseline = {size: space.baseline for size, space in spec.spaces.items()}
        self.plan = self.baseline  # the best so far

    def searched(self, size: int) -> list[Goal]:
        """Rounds need no games, and where head starts are fitted they alone serve the seats."""
        others = ("rounds", "seats") if size in self.spec.largest_head_starts else ("rounds",)
        return [goal for goal in self.forecasts[size].goals if goal.name not in others]

    def search(self, only: Collection[Goal] = (), **options: Any) -> Search:
        def misses(size: int, settings: Array) -> list[Array]:
            goals = (goal for goal in self.searched(size) if goal in only or not only)
            return [self.forecasts[size].misses(goal, settings, MARGIN, CAUTION) for goal in goals]

        return Search(self.spec.spaces, misses, **options)

    def miss(self, goal: Goal, plan: Plan, margin: float = 0) -> float:
        """As forecast, in tolerances."""
        forecast, settings = self.forecasts[goal.size], np.array([plan[goal.size]])
        if goal.name == "rounds":
            return float(forecast.space.wrong_length(settings)[0])
        return float(forecast.misses(goal, settings, margin)[0])

    def improved(self, plan: Plan, search: Search) -> Plan:
        """The best rules by the forecasts, with the head starts that they need."""
        plan = search.best(plan)
        for size, largest in self.spec.largest_head_starts.items():
            if size not in search.settled:
                plan = plan | {size: self.forecasts[size].levelled(plan[size], largest)}
        return plan

    @cached_property
    def extremes(self) -> list[tuple[int, Setting]]:
        """The ends of each rule's range, where rescoring cannot follow the rule or a goal."""
        return [
            (size, setting)
            for size, space in self.spec.spaces.items()
            for dimension in (space.dimensions if self.searched(size) else ())
            if not space.repricing[dimension].any()
            or any(goal.name not in RESCORED for goal in self.searched(size))
            for setting in space.extremes(dimension)
        ]

    @property
    def steps(self) -> int:
        return self.study.budget.balance_steps if self.extremes else RESCORED_STEPS

    @property
    def tests_ahead(self) -> float:
        """About how many tests' games `balance` takes. Short trials mostly leave out the seats."""
        trials = len(self.extremes) / len(self.forecasts) + self.steps
        return trials * SHORT_TRIAL / 2 + sum(CORRECTIONS) + (1 + CLOSE_CALL) / 2

    def balance(self) -> Edition | None:
        """The best edition, if fresh deals show it to be clearly better than today's rules."""
        if all_met(self.today.measurements):
            return None
        for size, setting in self.extremes:
            self.forecasts[size].play(setting, self.searched(size), SHORT_TRIAL)
        for _ in self.study.runner.steps(self.steps):
            self.plan = self.search().best(self.plan)
            for size, forecast in self.forecasts.items():
                forecast.play(self.plan[size], self.searched(size), SHORT_TRIAL)
        for part in CORRECTIONS:
            self.plan = self.improved(self.plan, self.search())
            for size, forecast in self.forecasts.items():
                forecast.play(self.plan[size], forecast.goals, part)
        if (first := self.improved(self.plan, self.search())) == self.baseline:
            return None
        results = {size: decided(self.test(first, size)) for size in first}
        for size, found in results.items():
            self.forecasts[size].learn(first[size], found)
        # A size that fails gets any other values that its test points to, and a new test.
        settled = [
            size
            for size, found in results.items()
            if all_met(found) or not all(each.is_precise for each in found)
        ]
        self.plan = self.improved(first, self.search(settled=settled))
        results |= {n: decided(self.test(self.plan, n)) for n in first if self.plan[n] != first[n]}
        return self.edition([each for found in results.values() for each in found])

    def test(self, plan: Plan, size: int, part: float = 1) -> list[Measurement]:
        """Other rules get other deals, so a test is fresh to whatever picked its rules."""
        forecast = self.forecasts[size]
        experiment = forecast.experiment.under(forecast.space.rules(plan[size]))
        return measure_goals(forecast.goals, experiment.longer(part))

    def edition(self, results: Sequence[Measurement]) -> Edition | None:
        """The rules of these tests, if they beat today's and do so without spoiling the game."""
        by_goal = {each.goal: each for each in results}
        by_size = {each.goal.size: each.experiment.rules for each in results}
        general = [
            each.key for each in self.search().dimensions if not each.name.startswith("players.")
        ]
        edition = Edition(
            for_the_box(self.today.rules, by_size, general),
            [by_goal[each.goal] for each in self.today.measurements],
        )
        duels = (each.experiment for each in edition.measurements if each.goal.name == "paths")
        return edition if edition.beats(self.today) and not any(map(flaw, duels)) else None
