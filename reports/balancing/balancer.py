"""Runs the search for a designer's goals, and tests the editions found on fresh deals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from reports.balancing.checks import Check, played_checks, worst_copy
from reports.balancing.goals import (
    MET,
    MISSED,
    SEAT_GAMES,
    Goal,
    Measurement,
    all_met,
    gains,
    goals_with,
    measure_goals,
    squared_miss,
    with_goals,
)
from reports.balancing.search import SMALLEST, Search
from reports.balancing.space import Setting, Space
from reports.balancing.specification import Specification
from reports.experiments.budgets import EFFORTS
from reports.experiments.editions import changed_keys
from reports.experiments.experiment import OTHER_LEVEL, Experiment, experiments_of
from reports.experiments.fitness import unfit_sizes
from reports.experiments.measures import Measured, measure
from reports.experiments.seating import head_starts, starts_in, with_head_starts
from reports.experiments.study import Study
from reports.text.numbers import PLAYERS
from simulator.errors import InputError
from simulator.matches.statistics import Estimate
from simulator.rules.loading import with_name
from simulator.rules.rule_set import Rules

NAMES = ("Second edition", "Alternative 1", "Alternative 2")
ROUTES = ("the smallest change", "the closest fit", "another route")
TRIAL, SHORT_RUN, SIDE_EFFECTS = 0.2, 0.25, 2  # as parts of a test's games
CLOSE_CALL = 3  # times the games, for a goal that the test leaves undecided but within its range
SEAT_TOLERANCE = 0.004  # seats this near to a fair share need no head start, and pass a noisy test
HOPELESS = 0.5  # another route is not tested if it looks this much worse than the first
STEPS_ALONE = 3  # of the search for each side of a conflict


class Budget(NamedTuple):
    steps: int
    games: float  # in each match, as a multiple of those at quick

    def weight(self, study: Study) -> float:
        """The weight of an experiment that tests goals."""
        return self.games * EFFORTS["quick"].games / EFFORTS[study.effort].games


BUDGETS = {"quick": Budget(8, 1), "normal": Budget(12, 3), "deep": Budget(20, 12)}


class Edition(NamedTuple):
    rules: Rules
    route: str
    measurements: list[Measurement]
    other_level: list[Measurement]
    measured: Measured

    @property
    def rank(self) -> tuple[int, int, float]:
        """Lower is better. An undecided goal's figure is mostly noise, and does not count."""
        missed = [each for each in self.measurements if each.verdict == MISSED]
        return len(missed), -len(goals_with(MET, self.measurements)), squared_miss(missed)

    def beats(self, other: "Edition") -> bool:
        """Whether it clearly gains on one goal, and has a better rank or a smaller total miss."""
        pairs = zip(self.measurements, other.measurements, strict=True)
        return any(gains(*pair) for pair in pairs) and (
            self.rank < other.rank
            or squared_miss(self.measurements) < squared_miss(other.measurements)
        )


class Conflict(NamedTuple):
    """Two goals, and how both fare under the rules that are best for each alone."""

    goals: tuple[Goal, Goal]
    rules: list[Rules]
    measurements: list[list[Measurement]]


@dataclass
class Outcome:
    today: Edition
    editions: list[Edition] = field(default_factory=list)  # the best first
    unfit: bool = False  # whether a probe beats the players under the best rules
    trials: int = 0
    unmoved: list[Goal] = field(default_factory=list)  # by any key that may vary
    out_of_reach: list[Measurement] = field(default_factory=list)  # missed even as the only goal
    conflict: Conflict | None = None
    without: dict[str, list[Measurement]] = field(default_factory=dict)  # by change taken back
    checks: list[Check] = field(default_factory=list)  # of the best

    @property
    def best(self) -> Edition:
        return self.editions[0] if self.editions else self.today


def _other_level(experiments: Mapping[int, Experiment]) -> dict[int, Experiment]:
    return {size: each.check for size, each in experiments.items()}


class Balancer:
    def __init__(self, study: Study, spec: Specification) -> None:
        self.study, self.spec, self.budget = study, spec, BUDGETS[study.effort]
        # Trials have a study of their own: heuristics are tuned lightly, and no warning is kept.
        self._trial_study = replace(study, effort="quick")
        self._test_games = self._expected = 0
        today = self._experiments(study.rules, "today")
        self.goals = [goal.settled(today[goal.size]) for goal in spec.goals]
        others = _other_level(today)  # a plain score goal has another range there
        self._other_goals = [goal.settled(others[goal.size]) for goal in spec.goals]

    def _experiments(
        self, rules: Rules, deals: str, part: float = 1, study: Study | None = None
    ) -> dict[int, Experiment]:
        study = study or self.study
        return experiments_of(study, rules, deals=deals, weight=part * self.budget.weight(study))

    def _measure(
        self, goals: Sequence[Goal], rules: Rules, deals: str, part: float
    ) -> list[Measurement]:
        return measure_goals(goals, self._experiments(rules, deals, part, self._trial_study))

    def _expect(self, tests: float) -> None:
        """Tells the progress bar how much work is to come, counted in tests of an edition."""
        games = round(tests * self._test_games)
        self.study.runner.progress(games - self._expected, 0)
        self._expected = games

    def balance(self) -> Outcome:
        outcome = Outcome(self._tested(self.study.rules, "today", "today"))
        self._test_games = self.study.runner.games
        if not all_met(outcome.today.measurements):
            self._improve(outcome)
        outcome.checks = self._checks(outcome.today, outcome.best)
        outcome.unfit = bool(unfit_sizes(experiments_of(self.study, outcome.best.rules)))
        return outcome

    def _improve(self, outcome: Outcome) -> None:
        today = outcome.today
        self._expect(len(ROUTES) + 2)
        # Head starts add to the score, so the search begins with them in place.
        start = self._with_head_starts(today.rules, "today")
        searched = [goal for goal in self.goals if self.spec.is_searched(goal)]
        search = Search(
            Space(start, self.spec.dimensions, self.spec.lengths),
            self._measure(searched, start, "today", 1),
            lambda rules, deals: self._measure(searched, rules, deals, TRIAL),
            self.study.seed,
        )
        outcome.editions = self._editions(self._finalists(search, outcome), today)
        best = outcome.best
        missed = [r for r in best.measurements if r.goal in search.goals and r.verdict == MISSED]
        if missed:
            self._explain(max(missed, key=lambda each: each.miss).goal, search, outcome)
        changed = changed_keys(today.rules, best.rules)
        outcome.without = {key: self._without(key, best.rules, today) for key in changed}
        outcome.trials = len(search.settings) - 1

    def _finalists(self, search: Search, outcome: Outcome) -> dict[str, Rules]:
        space = search.space
        if search.goals and search.is_needed():
            search.play(space.probes())
            outcome.unmoved = search.unmoved()
            search.goals = [goal for goal in search.goals if goal not in outcome.unmoved]
        if not search.is_needed():
            return {ROUTES[0]: space.today}
        for step in self.study.runner.steps(self.budget.steps if search.goals else 0):
            self._expect(len(ROUTES) + 1 - step / self.budget.steps)
            search.step()
        self._allow_for_head_starts(search)
        picks = [search.best(objective) for objective in search.objectives()]
        misses = search.costs(np.array(picks), SMALLEST._replace(margin=0, change_penalty=0))
        if picks[2:] and misses[2] > misses[0] + HOPELESS:
            del picks[2]
        finalists: dict[str, Setting] = {}
        for route, pick in zip(ROUTES, picks, strict=False):
            if all(space.differ(pick, each) for each in finalists.values()):
                finalists[route] = pick
        self._expect(len(finalists))
        return {route: self._finished(space, pick) for route, pick in finalists.items()}

    def _allow_for_head_starts(self, search: Search) -> None:
        """The trials had today's. An edition has its own, which add other points to the score."""
        for goal in (each for each in search.goals if each.name == "score"):
            both = self._finished(search.space, search.best(SMALLEST)), search.space.today
            new, old = (np.mean(starts_in(rules, goal.size)) for rules in both)
            search.offsets[goal] = float(new - old)

    def _editions(self, finalists: Mapping[str, Rules], today: Edition) -> list[Edition]:
        """Those that beat today's rules, the best first."""
        better: list[Edition] = []
        for done, (route, rules) in enumerate(finalists.items(), 1):
            self._expect(len(finalists) - done)
            if rules.values == today.rules.values:
                continue
            edition = self._tested(rules, route, "test")
            if better and edition.rank < better[0].rank:  # a retest removes the selection bias
                edition = self._tested(rules, route, "second test")
            if edition.beats(today):
                better = sorted([*better, edition], key=lambda each: each.rank)
        named = zip(better, NAMES, strict=False)
        return [each._replace(rules=with_name(each.rules, name)) for each, name in named]

    def _finished(self, space: Space, setting: Setting) -> Rules:
        if setting == space.baseline:
            return space.today
        return self._with_head_starts(space.rules(setting), "head starts", 0.7)

    def _with_head_starts(self, rules: Rules, deals: str, part: float = 1) -> Rules:
        if not (largest := self.spec.largest_head_start):
            return rules
        for size, experiment in self._experiments(rules, deals, part, self._trial_study).items():
            ideal = head_starts(experiment.longer(SEAT_GAMES), SEAT_TOLERANCE)
            allowed = [int(min(each, largest)) for each in ideal]
            if starts_in(rules, size) not in (ideal, allowed):
                rules = with_head_starts(rules, allowed)
        return rules

    def _tested(self, rules: Rules, route: str, deals: str) -> Edition:
        # The shorter matches come first, so that the longer ones can extend them.
        measured = measure(self._experiments(rules, deals, SIDE_EFFECTS))
        experiments = self._experiments(rules, deals)
        measurements = measure_goals(self.goals, experiments)
        if not squared_miss(measurements):
            measurements = [
                each
                if each.verdict == MET
                else each.goal.measure(experiments[each.goal.size].longer(CLOSE_CALL))
                for each in measurements
            ]
        second_opinion = measure_goals(self._other_goals, _other_level(experiments))
        return Edition(
            rules, route, measurements, second_opinion, with_goals(measured, measurements)
        )

    def _checks(self, today: Edition, best: Edition) -> list[Check]:
        experiments = self._experiments(today.rules, "checks", SHORT_RUN, self._trial_study)
        checks = [
            *played_checks(experiments, self.spec.goals, best.rules),
            Check(PLAYERS[OTHER_LEVEL[self.study.level]], today.other_level, best.other_level),
            *worst_copy(self.study.level, today.measurements, best.measurements),
        ]
        return sorted(checks, key=lambda each: each.is_reading)

    def _explain(self, goal: Goal, search: Search, outcome: Outcome) -> None:
        """Finds whether a missed goal is out of reach even alone, or conflicts with another."""
        one = self._best_for(goal, search)
        if (alone := self._measure([goal], one, "alone", 1))[0].verdict == MISSED:
            outcome.out_of_reach = alone
        elif rival := search.rival_of(goal):
            ends = [one, self._best_for(rival, search)]
            first, second = (self._measure([goal, rival], each, "alone", 1) for each in ends)
            if second[1].verdict == MISSED:
                outcome.out_of_reach = second[1:]
            elif first[1].verdict == second[0].verdict == MISSED:
                outcome.conflict = Conflict((goal, rival), ends, [first, second])

    def _best_for(self, goal: Goal, search: Search) -> Rules:
        objective = SMALLEST._replace(only=[goal])
        for _ in self.study.runner.steps(STEPS_ALONE):
            search.play([search.best(objective)])
        return search.space.rules(search.best(objective))

    def _without(self, key: str, rules: Rules, today: Edition) -> list[Measurement]:
        """The goals with one change taken back. A short run suffices if it shows a miss."""
        rules = rules.changed({key: today.rules[key]})
        if rules.values == today.rules.values:
            return today.measurements
        try:
            for size in self.study.sizes:
                rules.check(size)
        except InputError:
            return [Measurement(goal, [Estimate(0, 0, 0)]) for goal in self.spec.lengths]
        goals = list(dict.fromkeys([*self.goals, *self.spec.lengths]))
        short = self._measure(goals, rules, "without", SHORT_RUN)
        return short if goals_with(MISSED, short) else self._measure(goals, rules, "without", 1)
