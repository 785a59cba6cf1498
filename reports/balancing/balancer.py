"""From a designer's goals to editions that have been tested on fresh deals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from reports.balancing.goals import (
    MET,
    MISSED,
    SEAT_GAMES,
    Goal,
    Reading,
    all_met,
    gains,
    goals_with,
    longer,
    misfit,
    read_all,
)
from reports.balancing.search import SMALLEST, Search
from reports.balancing.space import Setting, Space
from reports.balancing.specification import Brief
from reports.experiments.editions import changed_keys
from reports.experiments.experiment import Cast, casts
from reports.experiments.fitness import unfit_sizes
from reports.experiments.measures import Measured, measure
from reports.experiments.seating import head_starts, starts_in, with_head_starts
from reports.experiments.study import EFFORTS, Study
from simulator.errors import InputError
from simulator.matches.statistics import Estimate
from simulator.rules.loading import with_name
from simulator.rules.rule_set import Rules

NAMES = ("Second edition", "Alternative 1", "Alternative 2")
ROUTES = ("the smallest change", "the closest fit", "another route")
TRIAL, GLANCE, SECOND_OPINION, SIDE_EFFECTS = 0.2, 0.25, 0.5, 2  # as parts of a test's games
CLOSE_CALL = 3  # times the games, for a goal that the test leaves undecided but within its range
LEVEL = 0.004  # seats this near to a fair share leave room for the luck of the test
HOPELESS = 0.5  # another route is not tested if it looks this much worse than the first
STEPS_ALONE = 3  # of the search for each side of a conflict


class Budget(NamedTuple):
    steps: int
    games: float  # in each match, as a multiple of those at quick

    def weight(self, study: Study) -> float:
        """Of a `Cast` that tests goals."""
        return self.games * EFFORTS["quick"].games / EFFORTS[study.effort].games


BUDGETS = {"quick": Budget(8, 1), "normal": Budget(12, 3), "deep": Budget(20, 12)}


class Edition(NamedTuple):
    rules: Rules
    route: str
    readings: list[Reading]
    other_level: list[Reading]
    measured: Measured

    @property
    def rank(self) -> tuple[int, int, float]:
        """Lower is better. Where an undecided goal lies is mostly luck, and does not count."""
        missed = [each for each in self.readings if each.verdict == MISSED]
        return len(missed), -len(goals_with(MET, self.readings)), misfit(missed)

    def beats(self, other: "Edition") -> bool:
        """By a clear gain on one goal, and by meeting more of them or coming nearer in all."""
        pairs = zip(self.readings, other.readings, strict=True)
        return any(gains(*pair) for pair in pairs) and (
            self.rank < other.rank or misfit(self.readings) < misfit(other.readings)
        )


class Conflict(NamedTuple):
    """Two goals, and how both fare under the rules that are best for each alone."""

    goals: tuple[Goal, Goal]
    rules: list[Rules]
    readings: list[list[Reading]]


@dataclass
class Outcome:
    today: Edition
    editions: list[Edition] = field(default_factory=list)  # the best first
    unfit: bool = False  # whether a probe beats the players under the best rules
    trials: int = 0
    unmoved: list[Goal] = field(default_factory=list)  # by any key that may vary
    out_of_reach: list[Reading] = field(default_factory=list)  # at best, heeding no other goal
    conflict: Conflict | None = None
    without: dict[str, list[Reading]] = field(default_factory=dict)  # each change of the best


def _other_level(tables: Mapping[int, Cast]) -> dict[int, Cast]:
    return {size: longer(cast.other, SECOND_OPINION) for size, cast in tables.items()}


class Workshop:
    def __init__(self, study: Study, brief: Brief) -> None:
        self.study, self.brief, self.budget = study, brief, BUDGETS[study.effort]
        # Trials have a study of their own: heuristics are tuned lightly, and no warning is kept.
        self._drafts = replace(study, effort="quick")
        self._test_games = self._foreseen = 0
        today = self._casts(study.rules, "today")
        self.goals = [goal.settled(today[goal.size]) for goal in brief.goals]
        others = _other_level(today)  # which has a score of its own to stay near
        self._other_goals = [goal.settled(others[goal.size]) for goal in brief.goals]

    def _casts(
        self, rules: Rules, deals: str, part: float = 1, study: Study | None = None
    ) -> dict[int, Cast]:
        study = study or self.study
        return casts(study, rules, deals=deals, weight=part * self.budget.weight(study))

    def _draft(self, goals: Sequence[Goal], rules: Rules, deals: str, part: float) -> list[Reading]:
        return read_all(goals, self._casts(rules, deals, part, self._drafts))

    def _foresee(self, tests: float) -> None:
        """Tells the progress bar of the work after the next, in tests of an edition."""
        games = round(tests * self._test_games)
        self.study.runner.progress(games - self._foreseen, 0)
        self._foreseen = games

    def balance(self) -> Outcome:
        outcome = Outcome(self._tested(self.study.rules, "today", "today"))
        told, self._test_games = len(self.study.warnings), self.study.runner.games
        if not all_met(outcome.today.readings):
            self._improve(outcome)
        best, *_ = *outcome.editions, outcome.today
        outcome.unfit = bool(unfit_sizes(casts(self.study, best.rules)))
        # Warnings about an edition rest on the games that found it, which a dry run lacks.
        self.study.doubts += self.study.warnings[told:]
        del self.study.warnings[told:]
        return outcome

    def _improve(self, outcome: Outcome) -> None:
        today = outcome.today
        self._foresee(len(ROUTES) + 2)
        # Head starts add to the score, so the search begins with them in place.
        start = self._levelled(today.rules, "today")
        searched = [goal for goal in self.goals if self.brief.is_searched(goal)]
        search = Search(
            Space(start, self.brief.levers, self.brief.lengths),
            self._draft(searched, start, "today", 1),
            lambda rules, deals: self._draft(searched, rules, deals, TRIAL),
            self.study.seed,
        )
        outcome.editions = self._editions(self._finalists(search, outcome), today)
        best, *_ = *outcome.editions, today
        missed = [r for r in best.readings if r.goal in search.goals and r.verdict == MISSED]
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
            self._foresee(len(ROUTES) + 1 - step / self.budget.steps)
            search.step()
        picks = [search.best(aim) for aim in search.aims()]
        misses = search.costs(np.array(picks), SMALLEST._replace(margin=0, thrift=0))
        if picks[2:] and misses[2] > misses[0] + HOPELESS:
            del picks[2]
        finalists: dict[str, Setting] = {}
        for route, pick in zip(ROUTES, picks, strict=False):
            if all(space.differ(pick, each) for each in finalists.values()):
                finalists[route] = pick
        self._foresee(len(finalists))
        return {route: self._finished(space, pick) for route, pick in finalists.items()}

    def _editions(self, finalists: Mapping[str, Rules], today: Edition) -> list[Edition]:
        """Those that beat today's rules, the best first."""
        better: list[Edition] = []
        for done, (route, rules) in enumerate(finalists.items(), 1):
            self._foresee(len(finalists) - done)
            if rules.values == today.rules.values:
                continue
            edition = self._tested(rules, route, "test")
            if better and edition.rank < better[0].rank:  # the test that picks it flatters it
                edition = self._tested(rules, route, "second test")
            if edition.beats(today):
                better = sorted([*better, edition], key=lambda each: each.rank)
        named = zip(better, NAMES, strict=False)
        return [each._replace(rules=with_name(each.rules, name)) for each, name in named]

    def _finished(self, space: Space, setting: Setting) -> Rules:
        if setting == space.home:
            return space.today
        return self._levelled(space.rules(setting), "head starts", 0.7)

    def _levelled(self, rules: Rules, deals: str, part: float = 1) -> Rules:
        if not (largest := self.brief.largest_head_start):
            return rules

        def are_level(edges: Sequence[Estimate]) -> bool:
            return all(abs(each.value) < LEVEL for each in edges)

        for size, cast in self._casts(rules, deals, part, self._drafts).items():
            ideal = head_starts(longer(cast, SEAT_GAMES), are_level)
            allowed = [int(min(each, largest)) for each in ideal]
            if starts_in(rules, size) not in (ideal, allowed):
                rules = with_head_starts(rules, allowed)
        return rules

    def _tested(self, rules: Rules, route: str, deals: str) -> Edition:
        # The shorter matches come first, so that the longer ones can extend them.
        measured = measure(self._casts(rules, deals, SIDE_EFFECTS))
        tables = self._casts(rules, deals)
        readings = read_all(self.goals, tables)
        if not misfit(readings):
            readings = [
                each
                if each.verdict == MET
                else each.goal.read(longer(tables[each.goal.size], CLOSE_CALL))
                for each in readings
            ]
        for each in readings:
            measured[each.goal.size] |= each.measures
        second_opinion = read_all(self._other_goals, _other_level(tables))
        return Edition(rules, route, readings, second_opinion, measured)

    def _explain(self, goal: Goal, search: Search, outcome: Outcome) -> None:
        """Can a missed goal be met alone? If so, which other goal pays for that?"""
        one = self._best_for(goal, search)
        if (alone := self._draft([goal], one, "alone", 1))[0].verdict == MISSED:
            outcome.out_of_reach = alone
        elif rival := search.rival_of(goal):
            ends = [one, self._best_for(rival, search)]
            first, second = (self._draft([goal, rival], each, "alone", 1) for each in ends)
            if second[1].verdict == MISSED:
                outcome.out_of_reach = second[1:]
            elif first[1].verdict == second[0].verdict == MISSED:
                outcome.conflict = Conflict((goal, rival), ends, [first, second])

    def _best_for(self, goal: Goal, search: Search) -> Rules:
        aim = SMALLEST._replace(only=[goal])
        for _ in self.study.runner.steps(STEPS_ALONE):
            search.play([search.best(aim)])
        return search.space.rules(search.best(aim))

    def _without(self, key: str, rules: Rules, today: Edition) -> list[Reading]:
        """The goals with one change taken back. A glance does, if it shows one lost."""
        rules = rules.changed({key: today.rules[key]})
        if rules.values == today.rules.values:
            return today.readings
        try:
            for size in self.study.sizes:
                rules.check(size)
        except InputError:
            return [Reading(goal, [Estimate(0, 0, 0)]) for goal in self.brief.lengths]
        goals = list(dict.fromkeys([*self.goals, *self.brief.lengths]))
        glance = self._draft(goals, rules, "without", GLANCE)
        return glance if goals_with(MISSED, glance) else self._draft(goals, rules, "without", 1)
