"""A designer's goals: how each is measured, and judged met or missed."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from reports.experiments.experiment import ALL_PATHS, Experiment
from reports.experiments.measures import MEASURES, measure_of, path_balance
from reports.experiments.seating import seat_edges
from simulator.matches.statistics import MARGIN, Estimate, Pooled, average

MET, UNDECIDED, MISSED = "met", "undecided", "missed"
CLEARLY = 0.5  # in tolerances: a smaller gain does not count as better
NEAR_TODAY = 0.1  # a score goal without a range keeps the score within this part of today's
DUEL_GAMES = {2: 3, 3: 1.4}  # where specialists win more of the games, their lead varies more


def _persons(experiment: Experiment) -> list[Estimate]:
    persons, *others = (measure_of(f"cost_of_ignoring_{path}").of(experiment) for path in ALL_PATHS)
    return [persons.minus(max(others)).adjusted_for(len(others))]


def _cards(experiment: Experiment) -> list[Estimate]:
    animal, city = (measure_of(f"{card}_card").of(experiment) for card in ("animal", "city"))
    return [animal.minus(city).times(1 / max(1, (animal.value + city.value) / 2))]


class Kind(NamedTuple):
    """Each of a goal's `parts` must lie within its range."""

    wish: str  # as it reads after "gives", with {} for the range
    title: str  # of the figure
    unit: str
    parts: Callable[[Experiment], list[Estimate]]
    games: float  # that decide the goal, as a multiple of an experiment's
    tolerance: float
    example: str = ""  # of a range, where the user gives one
    is_one_sided: bool = False  # else a fixed range is the tolerance on both sides of 0


def _range_of(name: str, wish: str, games: float, tolerance: float, example: str) -> Kind:
    title, unit, of, *_ = measure_of(name)
    return Kind(wish, title, unit, lambda each: [of(each)], games, tolerance, example)


KINDS = {
    "paths": Kind(
        "equal chances for animals and cities",
        "The herder's lead",
        "difference",
        lambda each: [path_balance(each)],
        1,
        MARGIN,
    ),
    "persons": Kind(
        "no more weight to persons than to animals or cities",
        "What ignoring persons costs, beyond ignoring animals or cities",
        "difference",
        _persons,
        4,
        MARGIN,
        is_one_sided=True,
    ),
    "cards": Kind(
        "equal worth for an animal and a city",
        "An animal's worth above a city's",
        "share",
        _cards,
        8,
        0.1,
    ),
    "seats": Kind(
        "a fair chance for every seat",
        "Edge of the least fair seat",
        "difference",
        lambda each: seat_edges(each.equals),
        4,
        MARGIN / 2,
    ),
    "score": _range_of("score", "a final score of {}", 1 / 4, 0.02, "160..260"),
    "rounds": _range_of("rounds", "{} rounds", 1, 1, "5..7"),
    "comebacks": _range_of("comebacks", "a comeback in {} games in 100", 1, 0.03, "45..60"),
    "skill": _range_of("skill", "{} wins in 100 for a careful player", 3, 0.03, "40..60"),
}
USUAL = ("paths", "seats", "score")
WORTH = "worth:"  # and a kind of card


def kind_of(name: str) -> Kind:
    card = name.removeprefix(WORTH)
    wish = f"a worth of {{}} points for one more {card}"
    return KINDS.get(name) or _range_of(f"{card}_card", wish, 5, 1, "5..8")


class Goal(NamedTuple):
    """At one table size."""

    name: str
    size: int
    low: float
    high: float
    follows_today: bool = False  # then `settled` gives the range

    @property
    def kind(self) -> Kind:
        return kind_of(self.name)

    @property
    def games(self) -> float:
        return DUEL_GAMES.get(self.size, 1) if self.name == "paths" else self.kind.games

    @property
    def tolerance(self) -> float:
        """The least miss that matters. For the score, it is a part of the range's lower end."""
        if self.name != "score":
            return self.kind.tolerance
        ends = [end for end in (self.low, self.high) if 0 < end < math.inf]
        return max(1, self.kind.tolerance * min(ends, default=0))

    def read(self, experiment: Experiment) -> "Measurement":
        """From the experiment's games as they are, which other figures may share."""
        return Measurement(self, self.kind.parts(experiment), experiment)

    def measure(self, experiment: Experiment) -> "Measurement":
        return self.read(experiment.longer(self.games))

    def outside(self, value: float) -> float:
        """How far a value lies beyond the range, in tolerances. Within it, that is negative."""
        return max(self.low - value, value - self.high) / self.tolerance


class Measurement(NamedTuple):
    """A goal's figures under one rule set."""

    goal: Goal
    parts: Sequence[Estimate]
    experiment: Experiment  # whose games they are from

    def settled(self) -> "Measurement":
        """Of today's rules. A goal that follows them keeps the score near, or else no worse."""
        goal, today = self.goal, self.figure
        if not goal.follows_today:
            return self
        if goal.name == "score":
            reach = max(1, NEAR_TODAY * abs(today.value))
            low, high = math.ceil(today.value - reach), math.floor(today.value + reach)
            return self._replace(goal=goal._replace(low=low, high=high))
        reach = max(goal.tolerance, max(-today.low, today.high) + CLEARLY * goal.tolerance)
        return self._replace(goal=goal._replace(low=-round(reach, 3), high=round(reach, 3)))

    @property
    def estimates(self) -> list[Estimate]:
        """Means over the networks or tunings in use, with intervals for sampling error alone.

        An interval that stood for all other networks too would not narrow with more games.
        """
        return [average(it.replicates) if isinstance(it, Pooled) else it for it in self.parts]

    @property
    def figure(self) -> Estimate:
        """The part whose interval reaches furthest out."""
        return max(self.estimates, key=lambda each: max(map(self.goal.outside, each[1:])))

    @property
    def measures(self) -> dict[str, Estimate]:
        """The measures that these games give, with the intervals by which the goal is judged."""
        if self.goal.name == "seats":
            fair = 1 / self.goal.size
            return {f"seat_{n}": edge.plus(fair) for n, edge in enumerate(self.estimates, 1)}
        if self.goal.name.startswith(WORTH):
            return {f"{self.goal.name.removeprefix(WORTH)}_card": self.figure}
        name = "path_balance" if self.goal.name == "paths" else self.goal.name
        return {name: self.figure} if name in MEASURES else {}

    @property
    def miss(self) -> float:
        return max(0, *(self.goal.outside(each.value) for each in self.estimates))

    @property
    def is_precise(self) -> bool:
        """Whether the games were enough for a few times as many to decide the goal."""
        return all(each.half_width < self.goal.tolerance for each in self.estimates)

    @property
    def verdict(self) -> str:
        low, high = self.goal.low, self.goal.high
        if all(low <= each.low and each.high <= high for each in self.estimates):
            return MET
        widened = (each.among(len(self.parts)) for each in self.estimates)
        return MISSED if any(each.high < low or high < each.low for each in widened) else UNDECIDED


def measure_goals(goals: Sequence[Goal], experiment: Experiment) -> list[Measurement]:
    """Those that are for the experiment's table size."""
    goals = [goal for goal in goals if goal.size == experiment.size]
    # The shorter matches come first, so that the longer ones can extend them.
    found = {goal: goal.measure(experiment) for goal in sorted(goals, key=lambda goal: goal.games)}
    return [found[goal] for goal in goals]


def goals_with(verdict: str, measurements: Iterable[Measurement]) -> list[Goal]:
    return [each.goal for each in measurements if each.verdict == verdict]


def all_met(measurements: Iterable[Measurement]) -> bool:
    return all(each.verdict == MET for each in measurements)


def gains(new: Measurement, old: Measurement) -> bool:
    """Whether a goal that was not met is met now, or lies clearly less far out."""
    before, after = (max(it.goal.outside(each.value) for each in it.estimates) for it in (old, new))
    luck = math.hypot(old.figure.half_width, new.figure.half_width) / old.goal.tolerance
    return old.verdict != MET and (new.verdict == MET or before - after > max(CLEARLY, luck))
