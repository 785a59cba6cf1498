"""What persons are worth: the sum of their values times their number, within the house's limits."""

from typing import NamedTuple

from simulator.toolkit import View, four
from strategies.heuristic.notes import Four

NO_LIMIT = 1e9


class Persons(NamedTuple):
    """Those in each row. Face-down cards make for fractions."""

    number: Four
    values: Four  # summed


def limits(view: View) -> tuple[float, float]:
    """How many times a take's persons count at most, and the most that they score."""
    return float(view.rules.person_multiplier or NO_LIMIT), float(view.rules.person_cap or NO_LIMIT)


def persons_worth(view: View, persons: Persons) -> Four:
    most_times, cap = limits(view)
    points = four.smaller(persons.number, most_times) * persons.values
    return four.smaller(points, cap) * float(view.params.persons)


def one_more(view: View, persons: Persons, value: Four, itself: int) -> Four:
    """What one more person adds: the others count once more, and it counts once for each person.

    With `itself` at 0, only what it adds beyond the value that it would have in an empty row.
    """
    most_times, cap = limits(view)
    once_more = between_0_and_1(most_times - persons.number)
    times = four.smaller(persons.number, most_times - 1) + itself
    room = four.larger(cap - four.smaller(persons.number, most_times) * persons.values, 0)
    gain = four.smaller(persons.values * once_more + times * value, room)
    return gain * float(view.params.persons)


def between_0_and_1(values: Four) -> Four:
    return four.smaller(four.larger(values, 0), 1)
