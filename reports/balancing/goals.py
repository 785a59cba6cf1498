"""A designer's goals: how each is parsed, measured, and judged met or missed."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from reports.experiments.experiment import ALL_PATHS, Experiment
from reports.experiments.measures import MEASURES, Measured, measure_of, path_balance
from reports.experiments.seating import seat_edges
from reports.text.numbers import with_players
from simulator.matches.statistics import MARGIN, Estimate, average

MET, UNDECIDED, MISSED = "met", "undecided", "missed"
CLEARLY = 0.5  # in tolerances: a smaller gain does not count as better
NEAR_TODAY = 0.1  # a score goal without a range keeps the score within this part of today's
SEAT_GAMES = 14  # times the usual games: an edge of 1 game in 100 takes many to measure

DUEL_GAMES = {2: 3, 3: 1.5}  # where specialists win more of the games, their lead varies more


def _paths(experiment: Experiment) -> list[Estimate]:
    return [path_balance(experiment.longer(5 * DUEL_GAMES.get(experiment.size, 1)))]


def _persons(experiment: Experiment) -> list[Estimate]:
    persons, *others = (experiment.cost(experiment.ignoring(path), 5) for path in ALL_PATHS)
    return [persons.minus(max(others)).adjusted_for(len(others))]


def _cards(experiment: Experiment) -> list[Estimate]:
    longer = experiment.longer(14)
    animal, city = longer.worth("animal").points, longer.worth("city").points
    return [animal.minus(city).times(1 / max(1, (animal.value + city.value) / 2))]


def _seats(experiment: Experiment) -> list[Estimate]:
    return seat_edges(experiment.longer(SEAT_GAMES).equals)


class Kind(NamedTuple):
    """`parts` plays enough games to decide the goal, and each part must lie within its range."""

    subject: str  # as it reads in a sentence
    title: str  # of the figure
    unit: str
    parts: Callable[[Experiment], list[Estimate]]
    tolerance: float
    ends: tuple[float, float] | str  # the range, or an example of one for the user to give


def _of_measure(name: str, subject: str, times: float, tolerance: float, example: str) -> Kind:
    """A range for a measure, which gets `times` the usual games."""
    title, unit, of, _ = measure_of(name)
    return Kind(subject, title, unit, lambda each: [of(each.longer(times))], tolerance, example)


def _around_0(reach: float) -> tuple[float, tuple[float, float]]:
    return reach, (-reach, reach)


KINDS = {
    "paths": Kind(
        "even paths", "Animals' lead over cities", "difference", _paths, *_around_0(MARGIN)
    ),
    "persons": Kind(
        "persons in their place",
        "Cost of ignoring persons, beyond that of the costlier path",
        "difference",
        _persons,
        MARGIN,
        (-math.inf, 0),
    ),
    "cards": Kind(
        "even cards", "An animal's worth above a city's", "share", _cards, *_around_0(0.1)
    ),
    "seats": Kind(
        "fair seats", "Edge of the least fair seat", "difference", _seats, *_around_0(MARGIN / 2)
    ),
    "score": _of_measure("score", "the score wanted", 1, 0.02, "160..260"),
    "rounds": _of_measure("rounds", "the length wanted", 1, 1, "5..7"),
    "comebacks": _of_measure("comebacks", "the comebacks wanted", 3, 0.03, "45..60"),
    "skill": _of_measure("skill", "the reward for skill wanted", 12, 0.03, "40..60"),
}
USUAL = ("paths", "seats", "score")
WORTH = "worth:"  # and a kind of card


def kind_of(name: str) -> Kind:
    card = name.removeprefix(WORTH)
    subject = f"the worth wanted for {card}"
    return KINDS.get(name) or _of_measure(f"{card}_card", subject, 15, 1, "5..8")


class Goal(NamedTuple):
    """At one table size. The ends of a score goal are NaN until today's score is known."""

    name: str
    size: int
    low: float
    high: float

    @property
    def kind(self) -> Kind:
        return kind_of(self.name)

    @property
    def tolerance(self) -> float:
        """The least miss that matters. For the score, it is a part of the range's lower end."""
        if self.name != "score":
            return self.kind.tolerance
        ends = [end for end in (self.low, self.high) if 0 < end < math.inf]
        return max(1, self.kind.tolerance * min(ends, default=0))

    def __str__(self) -> str:
        return f"{self.kind.subject} {with_players([self.size])}"

    def measure(self, experiment: Experiment) -> "Measurement":
        return Measurement(self, self.kind.parts(experiment))

    def settled(self, today: Experiment) -> "Goal":
        """With a range around today's score, if the user gave none."""
        if not math.isnan(self.low):
            return self
        middle = self.measure(today).figure.value
        reach = max(1, NEAR_TODAY * abs(middle))
        return self._replace(low=math.ceil(middle - reach), high=math.floor(middle + reach))

    def outside(self, value: float) -> float:
        """How far a value lies beyond the range, in tolerances. Within it, that is negative."""
        return max(self.low - value, value - self.high) / self.tolerance


class Measurement(NamedTuple):
    """A goal's figures under one rule set."""

    goal: Goal
    parts: Sequence[Estimate]

    @property
    def estimates(self) -> list[Estimate]:
        """Means over the networks or tunings in use, with intervals for sampling error alone.

        An interval that stood for all other networks too would not narrow with more games.
        """
        copies = (getattr(part, "copies", [part]) for part in self.parts)
        return list(map(average, copies))

    @property
    def worst(self) -> int:
        """The part whose interval reaches furthest out."""
        reach = [max(map(self.goal.outside, each[1:])) for each in self.estimates]
        return reach.index(max(reach))

    @property
    def figure(self) -> Estimate:
        return self.estimates[self.worst]

    @property
    def replicates(self) -> list["Measurement"]:
        """For each network, or each tuning."""
        copies = (getattr(part, "copies", [part]) for part in self.parts)
        return [Measurement(self.goal, parts) for parts in zip(*copies, strict=True)]

    def adjusted_for(self, count: int) -> "Measurement":
        return Measurement(self.goal, [each.adjusted_for(count) for each in self.parts])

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
    def gaps(self) -> list[Estimate]:
        """How far each part lies beyond the nearer end of the range, in tolerances."""
        low, high, tolerance = self.goal.low, self.goal.high, self.goal.tolerance
        return [
            (
                each.plus(-high) if each.value - high > low - each.value else each.short_of(low)
            ).times(1 / tolerance)
            for each in self.estimates
        ]

    @property
    def miss(self) -> float:
        return max(0, *(gap.value for gap in self.gaps))

    @property
    def verdict(self) -> str:
        low, high = self.goal.low, self.goal.high
        if all(low <= each.low and each.high <= high for each in self.estimates):
            return MET
        widened = (each.among(len(self.parts)) for each in self.estimates)
        return MISSED if any(each.high < low or high < each.low for each in widened) else UNDECIDED


def measure_goals(
    goals: Iterable[Goal], experiments: Mapping[int, Experiment]
) -> list[Measurement]:
    return [goal.measure(experiments[goal.size]) for goal in goals]


def with_goals(measured: Measured, measurements: Sequence[Measurement]) -> Measured:
    """A measure that is a goal's figure becomes that, so that a report gives it one way."""
    merged = {size: dict(row) for size, row in measured.items()}
    for each in measurements:
        merged[each.goal.size] |= each.measures
    return merged


def goals_with(verdict: str, measurements: Iterable[Measurement]) -> list[Goal]:
    return [each.goal for each in measurements if each.verdict == verdict]


def all_met(measurements: Iterable[Measurement]) -> bool:
    return all(each.verdict == MET for each in measurements)


def squared_miss(measurements: Iterable[Measurement]) -> float:
    return sum(each.miss**2 for each in measurements)


def is_better(one: Iterable[Measurement], other: Iterable[Measurement]) -> bool:
    """Whether every figure lies clearly less far out than the other's worst."""
    worst = max(gap for each in other for gap in each.gaps)
    gains = [worst.minus(gap) for each in one for gap in each.gaps]
    return all(gain.sign > 0 and gain.value > CLEARLY for gain in gains)


def gains(new: Measurement, old: Measurement) -> bool:
    """Whether a goal that was not met is met now, or clearly nearer."""
    return old.verdict != MET and (new.verdict == MET or is_better([new], [old]))
